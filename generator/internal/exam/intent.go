package exam

import (
	"slices"

	"precook/generator/internal/config"
	"precook/generator/internal/roles"
)

// checkAgreement is for one row a subject, where the last total would win.
func (r *Reader) checkAgreement(c *row, earlier []*row) {
	for _, x := range earlier {
		for _, col := range r.personal {
			if a, b := x.cells[col], c.cells[col]; x.table == c.table && a != "" && b != "" && !sameText(a, b) && r.reaches(c.table, col, r.listsCandidates) {
				r.fail(c, col, "rows-disagree", "correct one of them", "%s of %s is %s here, and %s on row %d",
					r.Plan.Columns[col].Name, c.number, r.shown(col, b), r.shown(col, a), x.line)
				return
			}
		}
	}
}

// checkIntent warns of a correction of marks that also does what its writer
// may not have seen: it is another person's, or it ends a withholding.
func (r *Reader) checkIntent(c *row, rows []*row) {
	if r.report == nil || !r.changesMarks(c, rows) {
		return
	}
	if name, old := r.nameIn(c), r.nameIn(rows...); areOtherPeople(name, old) {
		r.warn(c, roles.None, "other-name", "check the number: if it is mistyped, the wrong result is corrected",
			"the corrected number %s is %.60q here, and %.60q in the results", c.number, name, old)
	}
	col := r.Plan.Withheld
	if col == roles.None || r.Plan.Columns[col].Role == roles.Result || !slices.Contains(c.table.columns, col) || r.withheld[r.entry.Key] {
		return
	}
	holds := func(x *row) bool { return r.withholdingOf(x.cells[col]) == withholds }
	replaces := !isBlankOrDash(c.cells[col], valueIn(rows, col)) || c.table.corrections.Blank == config.ClearBlank
	if replaces && !holds(c) && slices.ContainsFunc(rows, holds) {
		r.warn(c, col, "correction-releases", "if the result is still withheld, say so in this cell, or delete the column",
			"%s was withheld, and this correction of marks also publishes the result", c.number)
	}
}

func (r *Reader) changesMarks(c *row, rows []*row) bool {
	return slices.ContainsFunc(r.Plan.With(roles.Subject, roles.Packed, roles.Mark, roles.Part, roles.Total, roles.Result), func(col int) bool {
		return c.cells[col] != "" && !slices.ContainsFunc(rows, func(x *row) bool { return x.subject == c.subject && x.cells[col] == c.cells[col] })
	})
}
