package exam

import (
	"cmp"
	"slices"

	"precook/generator/check"
	"precook/generator/internal/result"
	"precook/generator/internal/roles"
)

// An Entry is one candidate, with what is known of them and not published.
// It and its strings are valid only during the call that it is passed to.
type Entry struct {
	result.Candidate
	// Index is the candidate's number in Exam.Keys.
	Index                                int
	School, SchoolCode, District, Stream string
	Secret                               string

	reader *Reader
	rows   []*row
}

// Where locates one of the candidate's values in the input, or the cell where
// a blank one would be.
func (e *Entry) Where(field result.Field) check.Place {
	r := e.reader
	col := slices.IndexFunc(r.Plan.Columns, func(c roles.Column) bool {
		own, published := fieldOf(&c)
		if c.NamedBy != nil {
			own.Label = valueIn(e.rows, *c.NamedBy)
		}
		return published && own == field
	})
	if col != roles.None || field.Kind != result.SubjectField {
		return e.whereColumn(col)
	}
	if r.subjectName == roles.None {
		return e.whereColumn(r.Plan.First(roles.Packed))
	}
	col = r.mark
	if part := slices.IndexFunc(r.partColumns, func(col int) bool { return r.Plan.Columns[col].Label == field.Part }); part >= 0 {
		col = r.partColumns[part]
	}
	for _, x := range e.rows {
		if r.subjectOf(x) == field.Label {
			return r.placeIn(x, col)
		}
	}
	return e.whereColumn(roles.None)
}

// WhereSecret locates the candidate's secret.
func (e *Entry) WhereSecret() check.Place {
	return e.whereColumn(e.reader.Plan.Secret)
}

func (e *Entry) whereColumn(col int) check.Place {
	filled := slices.IndexFunc(e.rows, func(x *row) bool { return col != roles.None && x.cells[col] != "" })
	return e.reader.placeIn(e.rows[max(0, filled)], col)
}

// LeaveOut accounts for the candidate's rows as skipped after all. It is for
// one goroutine at a time.
func (e *Entry) LeaveOut(reason string) {
	// The row that began the result is the one that was read first.
	first := slices.MinFunc(e.rows, func(a, b *row) int { return cmp.Or(a.table.id-b.table.id, a.line-b.line) })
	for _, x := range e.rows {
		if x == first {
			x.table.tally.Published--
		} else {
			x.table.tally.Merged--
		}
		x.table.skip(reason, 1)
	}
}
