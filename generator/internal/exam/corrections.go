package exam

import (
	"context"
	"fmt"
	"slices"

	"precook/generator/check"
	"precook/generator/internal/roles"
)

// readCorrections spools each corrected row after its candidate's own.
func (e *Exam) readCorrections(ctx context.Context) error {
	for i := range e.Config.Corrections {
		conf := &e.Config.Corrections[i]
		t, err := e.namedTable(ctx, fmt.Sprint("corrections.", i), conf.File, conf.Table, e.numberHeaders())
		if err != nil {
			return err
		}
		t.corrections = conf
		d := e.newLoader(e.Report)
		if err := d.matchCorrections(t); err != nil {
			return err
		}
		if err := t.findMerges(ctx); err != nil {
			return err
		}
		if _, err := e.scannerFor(t, e.Report).run(ctx, d.addCorrection); err != nil {
			return err
		}
	}
	return nil
}

func (e *Exam) numberHeaders() (names []string) {
	for _, col := range e.Plan.Number {
		names = append(names, e.Plan.Columns[col].Name)
	}
	return names
}

func (d *loader) matchCorrections(t *table) error {
	t.matchColumns(d.columns)
	for own, col := range t.columns {
		switch h := t.head.Headers[own]; {
		case col != roles.None && slices.Contains(t.hidden, own):
			t.columns[own] = roles.None
			d.Report.Warn(check.Problem{
				Code: "correction-column", At: t.at,
				Text: fmt.Sprintf("column %q is hidden, so it corrects nothing", h.Name), Hint: "if it has corrections, unhide it",
			})
		case col == roles.None && !h.Unnamed:
			d.Report.Warn(check.Problem{
				Code: "correction-column", At: t.at,
				Text: fmt.Sprintf("column %q is not in the results, so it corrects nothing", h.Name), Hint: roles.Suggest(d.columns, h.Name),
			})
		}
	}
	for _, col := range append(slices.Clone(d.Plan.Number), d.subject) {
		if col != roles.None && !d.Plan.Columns[col].Virtual && !d.reaches(t, col, nil) {
			return &check.Problem{
				Code: "missing-column", At: t.at,
				Text: fmt.Sprintf("the corrections need a header row with the column %q", d.Plan.Columns[col].Name),
				Hint: "give them the same headers as the results",
			}
		}
	}
	return nil
}

// reaches reports whether a table gives a column its value: itself, through a
// band, or through a join other than those to leave out.
func (e *Exam) reaches(t *table, col int, leaveOut func(*join) bool) bool {
	if slices.Contains(t.columns, col) {
		return true
	}
	for _, band := range e.Plan.Bands {
		if band.To == col {
			return e.reaches(t, band.From, leaveOut)
		}
	}
	j := e.joinOf(col)
	return j != nil && (leaveOut == nil || !leaveOut(j)) &&
		!slices.ContainsFunc(j.on, func(on int) bool { return !e.reaches(t, on, leaveOut) })
}

func (d *loader) addCorrection(l *line) error {
	if problem := d.prepare(l); problem != nil {
		return d.refuse(l, problem)
	}
	candidate, found := d.Keys.Find(d.key)
	switch {
	case found:
		l.table.tally.Merged++
		return d.store(candidate, l)
	case d.Limit > 0:
		l.table.skip(skipPastLimit, 1)
		return nil
	}
	return d.refuse(l, new(d.notInResults("corrected", l.table.place(l.row, d.Plan.Number[0]), string(d.number))))
}

func (e *Exam) notInResults(what string, at check.Place, number string) check.Problem {
	hint := "correct the number; Excel may have dropped its leading zeros"
	if len(e.Plan.Number) > 1 {
		hint = "correct the number, and give each of its parts a column: " + roles.QuoteAll(e.numberHeaders())
	} else if what == "withheld" {
		hint += fmt.Sprintf(". Write no ranges; a list with titles or other columns needs the header %q", e.numberHeaders()[0])
	}
	return check.Problem{
		Code: "unknown-" + what + "-number", At: at, Number: number, Value: number,
		Text: fmt.Sprintf("the %s number %s is not in the results", what, number),
		Hint: hint,
	}
}
