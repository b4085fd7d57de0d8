package exam

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"precook/generator/check"
	"precook/generator/internal/cell"
	"precook/generator/internal/result"
	"precook/generator/internal/roles"
	"precook/generator/internal/spool"
)

// A Reader remembers answers for at most this many different texts.
const maxCached = 10_000

// A Reader puts candidates together, on one goroutine.
type Reader struct {
	*Exam
	layout
	spool  *spool.Reader
	report *check.Report
	entry  Entry

	rows, rowPool []*row
	parts         []result.Part
	pairs         []cell.Pair
	withholding   map[string]withholding
	knownMaxima   map[subjectColumn]string
}

// NewReader returns a Reader that tells the report, unless that is nil, of
// rows that contradict each other.
func (e *Exam) NewReader(report *check.Report) *Reader {
	return &Reader{
		Exam: e, layout: newLayout(e.Plan), spool: e.spool.NewReader(), report: report,
		withholding: map[string]withholding{}, knownMaxima: map[subjectColumn]string{},
	}
}

// Each visits the candidates of one batch, in the order of their first rows.
func (r *Reader) Each(batch int, visit func(*Entry) error) error {
	candidates, err := r.spool.Batch(batch)
	if err != nil {
		return err
	}
	for i, records := range candidates {
		r.assemble(batch*spool.BatchSize+i, records)
		if err := visit(&r.entry); err != nil {
			return err
		}
	}
	return nil
}

func (r *Reader) assemble(index int, records []string) {
	e := &r.entry
	*e = Entry{Index: index, reader: r, Candidate: result.Candidate{
		Key: r.Keys.At(index), Status: result.Published, Details: e.Details[:0], Subjects: e.Subjects[:0], Legend: e.Legend[:0],
	}}
	rows := r.decode(records)
	e.Number = rows[0].number
	if len(rows) > 1 {
		rows = r.correct(rows)
	}
	whole := true
	if len(rows) > 1 {
		rows, whole = r.reconcile(rows)
	}
	e.rows = rows
	r.fillPerson(rows)
	if r.isWithheld(rows) {
		e.Status, e.Revised = result.Withheld, ""
	} else if whole && !r.NamesOnly {
		r.fillResult(rows)
		r.warnIfMeantWithheld(rows[0])
		r.warnIfOnlyJoined(rows[0])
	}
}

// reconcile checks a candidate's several rows against each other, and puts
// their subjects in the order in which the file first has them. Rows that may
// be two people's make no whole result, and the rules would only mislead.
func (r *Reader) reconcile(rows []*row) (_ []*row, whole bool) {
	if r.subjectName == roles.None {
		for _, other := range rows[1:] {
			r.duplicate(rows[0], other)
		}
		return rows[:1], true
	}
	if r.report != nil && !r.onePerson(rows) {
		return rows[:1], false
	}
	slices.SortStableFunc(rows, func(a, b *row) int { return cmp.Compare(a.subject, b.subject) })
	for i := 1; i < len(rows); i++ {
		if before, x := rows[i-1], rows[i]; x.subject == before.subject {
			r.fail(x, roles.None, "duplicate-subject", "keep the right row; to publish a correction, use [[corrections]] in precook.toml",
				"%s has %s also on %s", x.number, x.cells[r.subjectName], relativePlace(before, x))
		}
	}
	return rows, true
}

func (r *Reader) onePerson(rows []*row) bool {
	for _, col := range r.personal {
		first, other := firstAndOther(rows, col)
		switch {
		case other == nil:
			continue
		case r.Plan.Columns[col].Role == roles.Name:
			r.duplicate(first, other)
		default:
			r.fail(other, col, "rows-disagree", "correct one of them; if this column belongs to each subject, list it under parts in precook.toml",
				"%s of %s is %s here, and %s on %s", r.Plan.Columns[col].Name, other.number,
				r.shown(col, other.cells[col]), r.shown(col, first.cells[col]), relativePlace(first, other))
		}
		return false
	}
	return true
}

// firstAndOther returns the first row with a value in the column, and one with
// a different value if there is any.
func firstAndOther(rows []*row, col int) (first, other *row) {
	for _, x := range rows {
		switch text := x.cells[col]; {
		case text == "" || x.table.corrections != nil:
		case first == nil:
			first = x
		case text != first.cells[col] && !sameText(text, first.cells[col]):
			return first, x
		}
	}
	return first, nil
}

func sameText(a, b string) bool {
	return strings.EqualFold(strings.Join(strings.Fields(a), " "), strings.Join(strings.Fields(b), " "))
}

func (r *Reader) duplicate(first, other *row) {
	if r.report == nil || r.NamesOnly && (r.nameIn(other) == "" || strings.EqualFold(r.nameIn(first), r.nameIn(other))) {
		return
	}
	text := fmt.Sprintf("register number %s is also on %s", other.number, relativePlace(first, other))
	if first.number != other.number {
		text += ", written as " + first.number
	}
	if a, b := r.nameIn(first), r.nameIn(other); a != b {
		text += fmt.Sprintf(" (%.60q there, %.60q here)", a, b)
	}
	hint := "each candidate needs a number of their own: correct one, or delete a row that is repeated"
	if first.table != other.table {
		hint += `. If numbers repeat from table to table, make them compound in precook.toml: number = ["<sheet name>", "` +
			r.Plan.Columns[r.Plan.Number[0]].Name + `"]`
	}
	r.fail(other, roles.None, "duplicate-number", hint, "%s", text)
}

// relativePlace says where a row is to somebody who is looking at another.
func relativePlace(x, from *row) string {
	if x.table == from.table {
		return fmt.Sprint("row ", x.line)
	}
	return x.table.place(x.line, roles.None).String()
}

// shown quotes a cell for a message, unless it is a secret.
func (r *Reader) shown(col int, text string) string {
	if col == r.Plan.Secret {
		return "a secret"
	}
	return fmt.Sprintf("%.60q", text)
}

func (r *Reader) problem(x *row, col int, code, hint, format string, args ...any) check.Problem {
	problem := check.Problem{Code: code, At: r.placeIn(x, col), Number: strings.Clone(x.number), Text: fmt.Sprintf(format, args...), Hint: hint}
	if col == roles.None {
		problem.Value = problem.Number
	} else if col != r.Plan.Secret {
		problem.Value = strings.Clone(x.cells[col])
	}
	return problem
}

func (r *Reader) fail(x *row, col int, code, hint, format string, args ...any) {
	if r.report != nil {
		r.report.Fail(r.problem(x, col, code, hint, format, args...))
	}
}

func (r *Reader) warn(x *row, col int, code, hint, format string, args ...any) {
	if r.report != nil {
		r.report.Warn(r.problem(x, col, code, hint, format, args...))
	}
}

func (r *Reader) placeIn(x *row, col int) check.Place {
	if correction := x.corrected[col]; correction != nil {
		x = correction
	}
	return r.locate(x.table, x.line, col, func(col int) []byte { return []byte(x.cells[col]) })
}
