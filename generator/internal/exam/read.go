package exam

import (
	"context"
	"fmt"
	"slices"

	"precook/generator/check"
	"precook/generator/internal/roles"
	"precook/generator/internal/source"
	"precook/generator/internal/spool"
)

// A loader puts lines into the spool.
type loader struct {
	*Exam
	numberer
	report    *check.Report
	bands     []bander
	unsettled []int
	// subject is the column that tells one row of a candidate from another.
	subject int
	record  []byte
}

func (e *Exam) newLoader(report *check.Report) *loader {
	d := &loader{Exam: e, numberer: numberer{exam: e}, report: report, unsettled: e.Plan.Unsettled()}
	d.subject = e.Plan.First(roles.SubjectCode)
	if d.subject == roles.None {
		d.subject = e.Plan.First(roles.SubjectName)
	}
	for _, band := range e.Plan.Bands {
		d.bands = append(d.bands, newBander(band))
	}
	return d
}

// keeps reports whether records hold a column. The register number has a place
// of its own there.
func (e *Exam) keeps(col int) bool {
	role := e.Plan.Columns[col].Role
	return role != roles.HeldBack && role != roles.Number || col == e.Plan.Secret || col == e.Plan.Withheld ||
		slices.ContainsFunc(e.joins, func(j *join) bool { return slices.Contains(j.on, col) }) ||
		slices.ContainsFunc(e.Plan.Bands, func(band roles.Band) bool { return band.From == col })
}

func (e *Exam) readResults(ctx context.Context) error {
	for col := range e.Plan.Columns {
		if e.keeps(col) {
			e.kept = append(e.kept, col)
		}
	}
	for {
		report := new(check.Report)
		again, err := e.readOnce(ctx, report)
		if again && err == nil {
			e.spool.Close()
			e.Keys, e.spool = new(spool.Keys), new(spool.Spool)
			continue
		}
		errors, warnings := report.Problems()
		for _, problem := range errors {
			e.Report.Fail(problem)
		}
		for _, problem := range warnings {
			e.Report.Warn(problem)
		}
		return err
	}
}

// readOnce reports whether it found merged cells that it should have filled.
func (e *Exam) readOnce(ctx context.Context, report *check.Report) (again bool, err error) {
	e.subjectKeys = new(spool.Keys)
	d := e.newLoader(report)
	rows := 0
	for i, t := range e.chosen {
		t.tally = check.Tally{}
		s := e.scannerFor(t, report)
		s.progress = func(fraction float32) {
			e.Progress(rows+t.tally.Read, (float64(i)+float64(fraction))/float64(len(e.chosen)))
		}
		d.needsDigits = s.keysDigits && s.key != roles.None && slices.Contains(e.Plan.Number, t.columns[s.key])
		layout, err := s.run(ctx, d.addResult)
		if err != nil {
			return false, err
		}
		again, rows = t.learnMerges(layout) || again, rows+t.tally.Read
	}
	if again {
		return true, nil
	}
	return false, d.finishJoins()
}

func (e *Exam) scannerFor(t *table, report *check.Report) *scanner {
	key := e.Plan.Number
	if len(e.joins) > 0 && !slices.ContainsFunc(key, func(col int) bool { return slices.Contains(t.columns, col) }) {
		key = e.joins[0].on
	}
	return e.newScanner(t, len(e.Plan.Columns), key, e.Plan.First(roles.Name), report)
}

func (d *loader) addResult(l *line) error {
	if problem := d.prepare(l); problem != nil {
		return d.refuse(l, problem)
	}
	if d.Limit > 0 && d.Keys.Len() >= d.Limit {
		if _, known := d.Keys.Find(d.key); !known {
			l.table.skip(skipPastLimit, 1)
			if d.Plan.Long() {
				return nil // a candidate's other subjects may be anywhere
			}
			return source.ErrStop
		}
	}
	candidate, isNew := d.Keys.Add(d.key)
	if isNew {
		l.table.tally.Published++
	} else if d.subject != roles.None {
		l.table.tally.Merged++
	} else {
		l.table.skip(skipError, 1) // a Reader names both rows
	}
	return d.store(candidate, l)
}

func (d *loader) refuse(l *line, problem *check.Problem) error {
	l.table.skip(skipError, 1)
	d.report.Fail(*problem)
	return nil
}

// prepare joins the line, finds its number and derives its bands.
func (d *loader) prepare(l *line) *check.Problem {
	for _, j := range d.joins {
		if problem := j.apply(l); problem != nil {
			return problem
		}
	}
	for _, note := range l.notes {
		if isUncomputed(note) && (d.keeps(note.Col) || slices.Contains(d.Plan.Number, note.Col)) {
			return new(uncomputed(d.placeOf(l, note.Col), d.Plan.Columns[note.Col].Name+" is"))
		}
	}
	if problem := d.read(l); problem != nil {
		return problem
	}
	for i := range d.bands {
		d.derive(&d.bands[i], l)
	}
	for _, col := range d.unsettled {
		d.Plan.Columns[col].Observe(l.cells[col])
	}
	return nil
}

func (d *loader) store(candidate int, l *line) error {
	subject := 0
	if d.subject != roles.None {
		d.key = appendFolded(d.key[:0], l.cells[d.subject])
		subject, _ = d.subjectKeys.Add(d.key)
	}
	d.record = appendRecord(d.record[:0], l, subject, d.number, d.kept)
	return d.spool.Add(candidate, d.record)
}

// appendFolded leaves out spaces and ASCII letter case.
func appendFolded(dst, text []byte) []byte {
	for _, c := range text {
		if 'a' <= c && c <= 'z' {
			c -= 'a' - 'A'
		}
		if c != ' ' {
			dst = append(dst, c)
		}
	}
	return dst
}

// placeOf locates a line's cell, in the joined table if it came from one.
func (e *Exam) placeOf(l *line, col int) check.Place {
	return e.locate(l.table, l.row, col, func(col int) []byte { return l.cells[col] })
}

func (e *Exam) locate(t *table, row, col int, cellAt func(col int) []byte) check.Place {
	if j := e.joinOf(col); j != nil && !slices.Contains(t.columns, col) {
		if match, found := j.keys.Find(j.appendKey(nil, cellAt)); found {
			return j.table.place(int(j.rows[match]), col)
		}
	}
	return t.place(row, col)
}

func (e *Exam) nameOf(l *line) string {
	if name := e.Plan.First(roles.Name); name != roles.None && len(l.cells[name]) > 0 {
		return fmt.Sprintf("%.60q", l.cells[name])
	}
	return ""
}
