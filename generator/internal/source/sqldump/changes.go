package sqldump

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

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

// noteChange spoils the tables whose rows a statement would change. One that
// clears a table before its first row, as many tools write, changes nothing.
func (s *survey) noteChange(st statement) {
	verb, rest := st[0], st[1:]
	if i := slices.IndexFunc(st, func(t token) bool { return t.isAny(changingVerbs...) }); verb.is("WITH") && i > 0 {
		verb = st[i]
	}
	change := func() *fault {
		return unsupported(verb.offset, "this %s would change the table's rows", strings.ToUpper(string(verb.text)))
	}
	switch {
	case st[0].is("WITH") && !verb.is("WITH"):
		for _, t := range s.mentionedIn(rest) {
			t.spoil(change())
		}
	case verb.isAny("UPDATE", "DELETE", "TRUNCATE", "RENAME") && !rest.at(0).is("STATISTICS"):
		for _, t := range s.changedBy(rest) {
			if len(t.spans) > 0 {
				t.spoil(change())
			}
		}
	case verb.isAny("MERGE", "INSERT", "BULK"):
		s.target(verb.offset, &rest).spoil(change())
	case verb.isAny("LOAD", "SELECT") && rest.find("INTO") >= 0:
		if rest = rest[rest.find("INTO")+1:]; rest.skip("TABLE") || s.dialect != mysql {
			s.table(verb.offset, s.name(&rest)).spoil(change())
		}
	case verb.is("ROLLBACK") && s.dialect != sqlServer:
		s.fail(damaged(verb.offset, "the script undoes itself with ROLLBACK, which a dump does when it has met errors"))
	case verb.isAny("CALL", "EXEC", "EXECUTE", "DO"):
		s.doubtProcedure(verb.offset, rest)
	case s.startsBareCall(verb):
		s.doubtProcedure(verb.offset, st)
	}
}

// startsBareCall knows SQL Server's own procedures, which scripts call without EXEC.
func (s *survey) startsBareCall(first token) bool {
	return s.dialect == sqlServer && (first.is("SYS") || bytes.HasPrefix(first.text, []byte("sp_")))
}

// changedBy gives the statement's target. Where joins and aliases leave that in
// doubt, it gives every table that is mentioned.
func (s *survey) changedBy(st statement) []*table {
	st.skipAny("FROM", "TABLE", "ONLY", "LOW_PRIORITY", "IGNORE", "QUICK", "OR", "REPLACE")
	rest := st
	if n := s.name(&rest); len(rest) == 0 || rest[0].is("WHERE") || rest[0].is("SET") && rest.find("FROM") < 0 {
		if t := s.catalog.find(n); t != nil {
			return []*table{t}
		}
		return nil
	}
	return s.mentionedIn(st)
}

func (s *survey) mentionedIn(st statement) (tables []*table) {
	for len(st) > 0 {
		if st[0].kind != word && st[0].kind != quotedName {
			st = st[1:]
		} else if t := s.catalog.find(s.name(&st)); t != nil {
			tables = append(tables, t)
		}
	}
	return tables
}

// doubtProcedure warns, once, of code that runs when there are rows to change.
func (s *survey) doubtProcedure(offset int64, st statement) {
	procedure := strings.ToLower(s.name(&st).table)
	builtIn := procedure == "setval" || // of a MariaDB sequence
		strings.HasPrefix(procedure, "sp_") && procedure != "sp_executesql" && procedure != "sp_rename"
	if builtIn || len(s.doubts) > 0 || !slices.ContainsFunc(s.catalog.tables, func(t *table) bool { return len(t.spans) > 0 }) {
		return
	}
	if i := slices.IndexFunc(st, func(t token) bool { return t.kind == quotedText }); i >= 0 && defines.Match(st[i].text) {
		return
	}
	s.doubts = append(s.doubts, unsupported(offset, "the script runs a procedure here; if that changes any rows, they are read as they were before it"))
}

var defines = regexp.MustCompile(`(?i)^` + sqlComments + `(CREATE|ALTER)\s`)
