package sqldump

import (
	"slices"

	"precook/generator/internal/source"
)

func (s *survey) create(offset int64, st statement) {
	i := st.find("TABLE", "VIEW", "PROCEDURE", "PROC", "FUNCTION", "TRIGGER", "TYPE", "PUBLICATION", "AS", "ON", "FOR")
	if !st.at(i).isAny("TABLE", "VIEW") {
		return
	}
	replaces := st.at(1).is("REPLACE") // CREATE OR REPLACE
	isView, st := st[i].is("VIEW"), st[i+1:]
	st.skip("IF", "NOT", "EXISTS")
	n := s.name(&st)
	t := s.catalog.find(n)
	if t == nil || t.name.table != n.table && s.dialect != sqlServer && s.dialect != sqlite || t.name.schema != n.schema {
		t = s.addTable(offset, n)
	}
	switch {
	case isView:
		t.view = len(t.spans) == 0
	case replaces && len(t.spans) > 0:
		t.spoil(unsupported(offset, "this CREATE OR REPLACE TABLE removes the rows that came before it"))
	default:
		s.define(offset, t, st)
	}
}

func (s *survey) define(offset int64, t *table, st statement) {
	if st.skip("PARTITION", "OF") {
		t.joinTo(s.table(offset, s.name(&st)))
		return
	}
	definitions, _ := st.bracketed()
	if s.dialect != sqlServer && st.find("AS", "SELECT") >= 0 {
		t.spoil(unsupported(offset, "this CREATE TABLE works out its rows with a query"))
	}
	var columns []column
	for _, def := range definitions {
		if c, ok := s.parseColumn(def); ok {
			columns = append(columns, c)
		}
	}
	columns = merged(s.inherited(offset, st), columns)
	t.namedByRows = false
	if len(t.spans) > 0 {
		if !slices.EqualFunc(columns, t.columns, func(a, b column) bool { return a.name == b.name }) {
			t.spoil(unsupported(offset, "the table is created again here, with other columns"))
		}
		return
	}
	t.columns, t.byName, t.view = nil, nil, false
	s.addColumns(offset, t, columns...)
}

// inherited gives the columns that "INHERITS (a, b)" or "LIKE other" brings.
func (s *survey) inherited(offset int64, st statement) (columns []column) {
	var parents []statement
	if st.skip("LIKE") {
		parents = []statement{st}
	} else if st.skip("INHERITS") {
		parents, _ = st.bracketed()
	}
	for _, name := range parents {
		if parent := s.catalog.find(s.name(&name)); parent != nil {
			s.countColumns(offset, len(columns)+len(parent.columns))
			columns = merged(columns, parent.columns)
		}
		if s.err != nil {
			break
		}
	}
	return columns
}

// merged lets an added column take the place of an earlier one of its name, as
// PostgreSQL does for a table that inherits.
func merged(columns, added []column) []column {
	places := map[string]int{}
	for i, c := range columns {
		places[c.name] = i
	}
	for _, c := range added {
		if i, ok := places[c.name]; ok {
			columns[i] = c
		} else {
			columns = append(columns, c)
		}
	}
	return columns
}

func (s *survey) addColumns(offset int64, t *table, columns ...column) {
	if len(t.columns)+len(columns) > source.MaxColumns {
		s.fail(overLimit(offset, source.MaxColumns, "columns"))
		return
	}
	s.countColumns(offset, len(columns))
	for _, c := range columns {
		t.add(c)
	}
}

// countColumns bounds the survey's memory, as a few words can stand for all the
// columns of a wide table.
func (s *survey) countColumns(offset int64, n int) {
	const most = 1_000_000
	if s.catalog.columns += n; s.catalog.columns > most {
		s.fail(overLimit(offset, most, "columns in all its tables and kinds of INSERT"))
	}
}

// joinTo sends a partition's rows to the whole table, where a reader expects them.
func (t *table) joinTo(whole *table) {
	if t != whole && len(t.spans) == 0 {
		t.partOf, t.unlisted = whole, true
	}
}

func (s *survey) alter(offset int64, st statement) {
	st.skip("IF", "EXISTS")
	st.skip("ONLY")
	t := s.catalog.find(s.name(&st))
	if t == nil {
		return
	}
	for _, action := range st.split() {
		switch {
		case action.skip("ATTACH", "PARTITION"):
			s.table(offset, s.name(&action)).joinTo(t)
		case action.at(0).isAny("ADD", "MODIFY") && action.find("FIRST", "AFTER") >= 0:
			t.spoil(unsupported(offset, "this ALTER TABLE changes the order of the table's columns"))
		case action.skip("ADD"):
			action.skip("COLUMN")
			action.skip("IF", "NOT", "EXISTS")
			if c, ok := s.parseColumn(action); ok && len(t.columns) > 0 {
				s.addColumns(offset, t, c)
			}
		case action.at(0).isAny("DROP", "RENAME", "CHANGE", "TRUNCATE") &&
			!action.at(1).isAny("CONSTRAINT", "PRIMARY", "FOREIGN", "INDEX", "KEY", "CHECK"):
			t.spoil(unsupported(offset, "this ALTER TABLE renames or removes a part of the table"))
		case action.at(0).is("ALTER") && action.find("USING") >= 0 && len(t.spans) > 0:
			t.spoil(unsupported(offset, "this ALTER TABLE works out a column's values anew"))
		}
	}
}

func (s *survey) drop(offset int64, st statement) {
	st.skip("IF", "EXISTS")
	for _, part := range st.split() {
		n := s.name(&part)
		switch t := s.catalog.find(n); {
		case t == nil, t.name.table != n.table && (s.dialect == mysql || s.dialect == postgres):
		case len(t.spans) > 0:
			t.spoil(unsupported(offset, "this DROP TABLE removes the rows that came before it"))
		default:
			s.catalog.remove(t)
		}
	}
}
