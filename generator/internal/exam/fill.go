package exam

import (
	"slices"
	"strings"
	"unicode"

	"precook/generator/internal/cell"
	"precook/generator/internal/result"
	"precook/generator/internal/roles"
)

// A layout is a plan arranged for filling in one candidate after another.
type layout struct {
	school, schoolCode, district, stream, total, result int
	subjectName, subjectCode, mark                      int
	names, details, partColumns                         []int
	// personal are the columns that all of a candidate's rows must agree in.
	personal []int
	subjects []subjectColumns
}

// subjectColumns are one subject's mark and parts, or a column of packed marks.
type subjectColumns struct {
	label  string
	mark   int
	parts  []int
	packed bool
	// namedBy is the column that has the label, row by row, or nil.
	namedBy *int
}

func newLayout(p *roles.Plan) layout {
	l := layout{
		school: p.First(roles.School), schoolCode: p.First(roles.SchoolCode), district: p.First(roles.District), stream: p.First(roles.Stream),
		total: p.First(roles.Total), result: p.First(roles.Result),
		subjectName: p.First(roles.SubjectName), subjectCode: p.First(roles.SubjectCode), mark: p.First(roles.Mark),
		names: p.With(roles.Name), details: p.With(roles.School, roles.District, roles.Stream, roles.Detail), partColumns: p.With(roles.Part),
	}
	l.personal = slices.Concat(l.names, l.details, p.With(roles.Total, roles.Result))
	if p.Secret != roles.None {
		l.personal = append(l.personal, p.Secret)
	}
	for _, col := range p.With(roles.Subject, roles.Packed) {
		c := &p.Columns[col]
		at := slices.IndexFunc(l.subjects, func(s subjectColumns) bool {
			return s.label == c.Label && !s.packed && (c.Part != "" || s.mark == roles.None)
		})
		if at < 0 || c.Role == roles.Packed {
			at, l.subjects = len(l.subjects), append(l.subjects, subjectColumns{label: c.Label, mark: roles.None, packed: c.Role == roles.Packed, namedBy: c.NamedBy})
		}
		if c.Part == "" {
			l.subjects[at].mark = col
		} else {
			l.subjects[at].parts = append(l.subjects[at].parts, col)
		}
	}
	return l
}

// valueIn returns the first value that the rows have in a column, which may be roles.None.
func valueIn(rows []*row, col int) string {
	if col != roles.None {
		for _, x := range rows {
			if text := x.cells[col]; text != "" {
				return text
			}
		}
	}
	return ""
}

func (r *Reader) nameIn(rows ...*row) string {
	name := ""
	for _, col := range r.names {
		if part := valueIn(rows, col); name == "" {
			name = part
		} else if part != "" {
			name += " " + part
		}
	}
	return name
}

func (r *Reader) fillPerson(rows []*row) {
	e := &r.entry
	e.Name, e.Secret = r.nameIn(rows...), valueIn(rows, r.Plan.Secret)
	e.School, e.SchoolCode = valueIn(rows, r.school), valueIn(rows, r.schoolCode)
	e.District, e.Stream = valueIn(rows, r.district), valueIn(rows, r.stream)
}

func (r *Reader) fillResult(rows []*row) {
	e := &r.entry
	e.Total, e.Result = valueIn(rows, r.total), valueIn(rows, r.result)
	for _, col := range r.details {
		if value := valueIn(rows, col); value != "" {
			e.Details = append(e.Details, result.Detail{Label: r.Plan.Columns[col].Label, Value: value})
		}
	}
	r.parts = r.parts[:0]
	for _, x := range rows {
		if r.subjectName != roles.None {
			r.addSubjectOfRow(x)
		}
		for i := range r.subjects {
			if s := &r.subjects[i]; s.packed {
				r.addPacked(x, s)
			} else if s.namedBy != nil {
				r.addNamedSubject(x, s)
			} else if s.parts != nil {
				r.addSubjectWithParts(x, s)
			} else if mark := x.cells[s.mark]; mark != "" {
				// Filled in place: this runs for every mark of every pass.
				e.Subjects = append(e.Subjects, result.Subject{})
				subject := &e.Subjects[len(e.Subjects)-1]
				subject.Name, subject.Mark, subject.Max = s.label, mark, r.maxima.byColumn[s.mark]
			}
		}
	}
	if len(r.Config.Legend) > 0 {
		r.fillLegend()
	}
}

func (r *Reader) addSubjectWithParts(x *row, s *subjectColumns) {
	subject := result.Subject{Name: s.label}
	if s.mark != roles.None && x.cells[s.mark] != "" {
		subject.Mark, subject.Max = x.cells[s.mark], r.maxima.byColumn[s.mark]
	}
	start := len(r.parts)
	for _, col := range s.parts {
		if mark := x.cells[col]; mark != "" {
			r.parts = append(r.parts, result.Part{Name: r.Plan.Columns[col].Part, Mark: mark, Max: r.maxima.byColumn[col]})
		}
	}
	r.keep(&subject, start)
}

func (r *Reader) addNamedSubject(x *row, s *subjectColumns) {
	before, name := r.entry.Subjects, x.cells[*s.namedBy]
	if r.addSubjectWithParts(x, s); len(r.entry.Subjects) == len(before) {
		return
	}
	subject := &r.entry.Subjects[len(before)]
	if subject.Name = name; subject.Mark != "" {
		subject.Max = r.maximumOf(name, s.mark)
	}
	if name == "" {
		r.fail(x, *s.namedBy, "missing-subject", "fill in the subject", "%s has marks for %s, which is empty", x.number, s.label)
	} else if r.report != nil && slices.ContainsFunc(before, func(other result.Subject) bool { return other.Name == name }) {
		r.fail(x, *s.namedBy, "duplicate-subject", "keep the right mark", "%s has %s twice", x.number, name)
	}
}

// keep adds a subject that has a mark, or parts from start on.
func (r *Reader) keep(subject *result.Subject, start int) {
	if len(r.parts) > start {
		subject.Parts = r.parts[start:len(r.parts):len(r.parts)]
	} else if subject.Mark == "" {
		return
	}
	r.entry.Subjects = append(r.entry.Subjects, *subject)
}

func (r *Reader) subjectOf(x *row) string {
	if name := x.cells[r.subjectName]; name != "" || r.subjectCode == roles.None {
		return name
	}
	return x.cells[r.subjectCode]
}

func (r *Reader) addSubjectOfRow(x *row) {
	subject := result.Subject{Name: r.subjectOf(x)}
	if r.mark != roles.None && x.cells[r.mark] != "" {
		subject.Mark, subject.Max = x.cells[r.mark], r.maximumOf(subject.Name, r.mark)
	}
	start := len(r.parts)
	for _, col := range r.partColumns {
		if mark := x.cells[col]; mark != "" {
			r.parts = append(r.parts, result.Part{Name: r.Plan.Columns[col].Label, Mark: mark, Max: r.maximumOf(subject.Name, col)})
		}
	}
	if subject.Name == "" && (subject.Mark != "" || len(r.parts) > start) {
		r.fail(x, r.subjectName, "missing-subject", "fill in the subject", "this row of %s has marks but no subject", x.number)
	}
	r.keep(&subject, start)
}

// addPacked publishes a cell that it cannot take apart as it stands.
func (r *Reader) addPacked(x *row, s *subjectColumns) {
	text := x.cells[s.mark]
	var ok bool
	if r.pairs, ok = cell.AppendPacked(r.pairs[:0], text); !ok && text != "" {
		r.pairs = append(r.pairs, cell.Pair{Subject: s.label, Mark: text})
		if cell.HasDigit(text) || strings.ContainsAny(text, ":='") {
			r.warn(x, s.mark, "packed-marks", "it is published as it stands; write it like the others, as Subject: mark",
				"the marks of %s could not be split into subjects: %.80q", x.number, text)
		}
	}
	for i, pair := range r.pairs {
		if r.report != nil && slices.ContainsFunc(r.pairs[:i], func(p cell.Pair) bool { return p.Subject == pair.Subject }) {
			r.fail(x, s.mark, "duplicate-subject", "keep the right mark", "%s has %s twice", x.number, pair.Subject)
		}
		r.entry.Subjects = append(r.entry.Subjects, result.Subject{Name: pair.Subject, Mark: pair.Mark, Max: r.maximumOf(pair.Subject, s.mark)})
	}
}

func (r *Reader) fillLegend() {
	e := &r.entry
	explain := func(code string) {
		meaning, listed := r.Config.Legend[code]
		if listed && !slices.ContainsFunc(e.Legend, func(d result.Detail) bool { return d.Label == code }) {
			e.Legend = append(e.Legend, result.Detail{Label: code, Value: meaning})
		}
	}
	explainMark := func(mark string) {
		explain(mark)
		if _, code := SplitCode(mark); code != "" {
			explain(code)
		}
	}
	explain(e.Result)
	for _, detail := range e.Details {
		explain(detail.Value)
	}
	for i := range e.Subjects {
		explainMark(e.Subjects[i].Mark)
		for _, part := range e.Subjects[i].Parts {
			explainMark(part.Mark)
		}
	}
	explainMark(e.Total)
}

// SplitCode parts a mark such as 29* or #29 into its number and its code. For
// any other text, both are empty.
func SplitCode(mark string) (number, code string) {
	if mark == "" || len(mark) <= 2 && mark[0]-'0' <= 9 && mark[len(mark)-1]-'0' <= 9 {
		return "", "" // nearly every mark
	}
	number = strings.TrimFunc(mark, func(r rune) bool { return !unicode.IsDigit(r) })
	if number == "" || number == mark || !cell.IsNumeric(number) || cell.IsNumeric(mark) || cell.IsGrade(mark) {
		return "", ""
	}
	return number, strings.TrimSpace(strings.Replace(mark, number, "", 1))
}
