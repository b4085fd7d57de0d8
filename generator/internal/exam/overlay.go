package exam

import (
	"slices"

	"precook/generator/internal/config"
	"precook/generator/internal/roles"
)

// correct lays a candidate's corrections over the other rows, and returns those.
func (r *Reader) correct(rows []*row) []*row {
	first := slices.IndexFunc(rows, func(x *row) bool { return x.table.corrections != nil })
	if first < 0 {
		return rows
	}
	corrections, rows := slices.Clone(rows[first:]), rows[:first]
	for i, c := range corrections {
		same := func(x *row) bool { return x.subject == c.subject }
		if twin := slices.IndexFunc(corrections[:i], func(x *row) bool { return same(x) && x.table == c.table }); twin >= 0 {
			r.fail(c, roles.None, "duplicate-correction", "keep one of the two", "%s is also corrected on row %d", c.number, corrections[twin].line)
			continue
		}
		changed := !slices.ContainsFunc(rows, same)
		if changed {
			r.warn(c, roles.None, "correction-adds-subject", "check the subject's spelling", "this adds a subject that %s did not have", c.number)
			rows = append(rows, c)
		}
		for _, original := range rows {
			changed = r.overlay(original, c, same(original)) || changed
		}
		if changed {
			r.entry.Revised = max(r.entry.Revised, c.table.corrections.Date.String())
		} else {
			r.warn(c, roles.None, "correction-changes-nothing", "check the row, or remove it", "this correction of %s changes nothing", c.number)
		}
	}
	return rows
}

func (r *Reader) overlay(original, correction *row, sameSubject bool) (changed bool) {
	for _, col := range r.kept {
		text, old := correction.cells[col], original.cells[col]
		if text == old || !r.mayCorrect(col, sameSubject) || !r.reaches(correction.table, col, r.listsCandidates) {
			continue
		}
		if text == "" && !r.clears(correction, col, old) {
			continue
		}
		if original.corrected == nil {
			original.corrected = map[int]*row{}
		}
		original.cells[col], original.corrected[col] = text, correction
		changed = true
	}
	return changed
}

// mayCorrect spares the column that rows are matched by, and lets a correction
// change a row of another subject only in the candidate's own columns.
func (r *Reader) mayCorrect(col int, sameSubject bool) bool {
	switch r.Plan.Columns[col].Role {
	case roles.SubjectCode:
		return false
	case roles.SubjectName:
		return sameSubject && r.subjectCode != roles.None
	case roles.Mark, roles.Part:
		return sameSubject
	case roles.HeldBack:
		return sameSubject || col == r.Plan.Secret || col == r.Plan.Withheld
	}
	return true
}

// clears decides whether a blank in a correction removes the old value. Some
// clerks copy whole rows and some fill in only what changed, so they must say.
func (r *Reader) clears(correction *row, col int, old string) bool {
	for _, band := range r.Plan.Bands {
		if band.To == col {
			return correction.cells[band.From] != "" || correction.table.corrections.Blank == config.ClearBlank
		}
	}
	if correction.table.corrections.Blank == "" {
		r.fail(correction, col, "correction-blank", `say what a blank means: add blank = "keep" or blank = "clear" to these [[corrections]]`,
			"%s of %s is blank here, and %s in the results", r.Plan.Columns[col].Name, correction.number, r.shown(col, old))
	}
	return correction.table.corrections.Blank == config.ClearBlank
}
