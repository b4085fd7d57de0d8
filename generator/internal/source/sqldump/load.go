package sqldump

import (
	"bytes"
	"slices"

	"precook/generator/internal/source"
)

// A load is one way in which a script puts rows into a table.
type load struct {
	table    *table
	settings settings
	header   []byte // from INSERT to VALUES, as written; nil for COPY
	columns  []int  // where each value goes; nil when the table's columns are unknown
}

// A span is a stretch of the script with nothing but one load and filler. It
// starts after the first header.
type span struct {
	start, end int64
	load       *load
}

// newLoad works out which column each value of a row belongs to.
func (s *survey) newLoad(offset int64, t *table, names []statement) *load {
	l := &load{table: t, settings: s.settings}
	switch {
	case len(names) == 0 && t.namedByRows:
		t.spoil(unsupported(offset, "these rows do not name their columns, as earlier rows do, and there is no CREATE TABLE"))
	case len(names) > 0 && len(t.columns) == 0:
		t.namedByRows = true
		if len(t.spans) > 0 {
			t.spoil(unsupported(offset, "these rows name their columns, but earlier rows do not and there is no CREATE TABLE"))
		}
	}
	for _, n := range names {
		l.columns = append(l.columns, t.columnIndex(s.decodeName(n.at(0).text)))
	}
	for i := 0; names == nil && i < len(t.columns); i++ {
		c := t.columns[i]
		if leftOut := c.generated && (s.dialect == sqlite || s.dialect == sqlServer) || c.identity; !leftOut {
			l.columns = append(l.columns, i)
		}
	}
	if len(t.columns) > source.MaxColumns {
		s.fail(overLimit(offset, source.MaxColumns, "columns"))
	}
	t.view = false
	return l
}

// keepLoad gives the table's last load if that is the same, so that a script
// with a COMMIT after every row does not keep a load for each.
func (s *survey) keepLoad(offset int64, l *load) *load {
	if spans := l.table.spans; len(spans) > 0 {
		last := spans[len(spans)-1].load
		if last.settings == l.settings && bytes.Equal(last.header, l.header) && slices.Equal(last.columns, l.columns) {
			return last
		}
	}
	s.countColumns(offset, len(l.columns))
	return l
}
