package roles

import (
	"fmt"
	"slices"

	"precook/generator/check"
	"precook/generator/internal/grid"
	"precook/generator/internal/vocab"
)

// Why a column is held back.
const (
	whyHidden       = "hidden"
	whyPrivate      = "private"
	whyEmpty        = "empty"
	whyUnrecognised = "not recognised"
	whyNotAResult   = "not a result"
	whyNotListed    = "not listed in the config"
	whySecret       = "the secret"
)

// meaningOf reads a header of two levels as a whole where it can.
func meaningOf(h grid.Header) (meaning vocab.Meaning, exact bool) {
	if h.Unnamed {
		return vocab.Unknown, false
	}
	whole, exact := vocab.OfHeader(h.Name)
	if h.Group == "" || exact {
		return whole, exact
	}
	group, groupExact := vocab.OfHeader(h.Group)
	leaf, leafExact := vocab.OfHeader(h.Leaf)
	switch overPart := leafExact && leaf == vocab.Part && !groupExact; {
	case !overPart && (whole == vocab.Private || whole == vocab.Maximum || whole == vocab.Bookkeeping):
		return whole, groupExact && group == whole || leafExact && leaf == whole
	case groupExact && (group == vocab.Total || group == vocab.Average || group == vocab.Result):
		return group, false
	case group != vocab.Subject && leafExact && (detailRoles[leaf] != HeldBack || leaf == vocab.Number || leaf == vocab.Name):
		return leaf, true
	}
	return vocab.Subject, false
}

// Canonical is the same for headers that differ only in spelling, and for those
// that name something a table has one of, such as "Reg No" and "Register Number".
func Canonical(h grid.Header) string {
	single := []vocab.Meaning{vocab.Number, vocab.Name, vocab.School, vocab.Total, vocab.Result}
	if meaning, exact := meaningOf(h); exact && slices.Contains(single, meaning) {
		return string(meaning)
	}
	return vocab.Fold(h.Name)
}

var detailRoles = map[vocab.Meaning]Role{
	vocab.School: School, vocab.SchoolCode: SchoolCode, vocab.District: District, vocab.Stream: Stream, vocab.Course: Stream,
}

// guess gives a role to each column that is recognised.
func (a *assigner) guess() {
	var open []int
	for i := range a.Columns {
		switch c := &a.Columns[i]; {
		case c.Role != HeldBack || c.Why != "" || c.Virtual:
		case c.Hidden:
			c.hold(whyHidden)
		default:
			open = append(open, i)
		}
	}
	// The roles that a table has one of go first, each to its best column.
	a.guessLong(open)
	a.guessName(a.stillOpen(open))
	a.guessResult(a.stillOpen(open))
	a.guessTotal(a.stillOpen(open))
	for _, i := range a.stillOpen(open) {
		a.guessOther(&a.Columns[i])
	}
	if marks := a.With(Subject, Total); len(marks) == 1 && a.meaning(marks, vocab.Mark) != nil {
		a.Columns[marks[0]].Role = Total // a lone "Marks" is for the whole exam
	}
	if code := a.First(SchoolCode); code != None && a.First(School) == None {
		a.Columns[code].Role = School
	}
}

func (a *assigner) stillOpen(columns []int) []int {
	return slices.DeleteFunc(slices.Clone(columns), func(i int) bool { return a.Columns[i].Role != HeldBack })
}

// meaning lists the columns that exactly mean one of those things, in the
// order of the meanings.
func (a *assigner) meaning(columns []int, meanings ...vocab.Meaning) []int {
	var found []int
	for _, wanted := range meanings {
		for _, i := range columns {
			if meaning, exact := meaningOf(a.Columns[i].Header); exact && meaning == wanted {
				found = append(found, i)
			}
		}
	}
	return found
}

// giveFirst gives the role to the first column, and shows the rest as details.
func (a *assigner) giveFirst(role Role, columns []int) {
	for _, i := range columns {
		if a.First(role) == None {
			a.Columns[i].Role = role
		} else if a.Columns[i].Role == HeldBack {
			a.Columns[i].Role = Detail
		}
	}
}

func (a *assigner) guessName(open []int) {
	full := slices.DeleteFunc(a.meaning(open, vocab.Name), func(i int) bool { return a.Columns[i].share(isNumeric) > 0.5 })
	given, family := a.meaning(open, vocab.GivenName), a.meaning(open, vocab.FamilyName)
	switch {
	case len(full) == 0:
		full = slices.Concat(given, family)
	case len(given) > 0 && len(family) == 0, len(family) > 0 && len(given) == 0:
		full = slices.Concat(full[:1], given, family) // "Nom" beside "Prénom" is half of the name
	default:
		a.giveFirst(Name, full)
		return
	}
	for _, i := range full {
		a.Columns[i].Role = Name
	}
}

func (a *assigner) guessResult(open []int) {
	worded := slices.DeleteFunc(slices.Clone(open), func(i int) bool {
		c := &a.Columns[i]
		return c.share(isNumeric) > 0.8 || c.holdsPackedMarks()
	})
	var verdicts []int
	for _, i := range worded {
		c := &a.Columns[i]
		meaning, _ := meaningOf(c.Header)
		open := []vocab.Meaning{vocab.Result, vocab.Status, vocab.Unknown, vocab.Bookkeeping}
		if slices.Contains(open, meaning) && c.share(isVerdict) >= 0.6 && c.share(isAbsence) < 1 && !c.Unnamed {
			verdicts = append(verdicts, i)
		}
	}
	mentions := a.meaning(worded, vocab.Mention)
	if !a.Long() {
		mentions = append(mentions, a.meaning(worded, vocab.Grade)...)
	}
	named := a.meaning(worded, vocab.Result)
	if best := slices.Concat(named, verdicts, mentions, a.meaning(worded, vocab.Status)); len(best) > 0 && a.First(Result) == None {
		a.Columns[best[0]].Role = Result
	}
	a.giveFirst(Result, slices.Concat(named, mentions))
}

func isAbsence(text string) bool {
	return vocab.OfValue(text) == vocab.Absent
}

func (a *assigner) guessTotal(open []int) {
	totals := a.meaning(open, vocab.Total, vocab.Average)
	for _, i := range open {
		c := &a.Columns[i]
		meaning, exact := meaningOf(c.Header)
		partly := !exact && (meaning == vocab.Total || meaning == vocab.Average)
		if (partly || exact && meaning == vocab.Result) && c.share(isNumeric) >= 0.5 {
			totals = append(totals, i)
		}
	}
	a.giveFirst(Total, totals)
}

func (a *assigner) guessOther(c *Column) {
	meaning, exact := meaningOf(c.Header)
	switch role := detailRoles[meaning]; {
	case exact && role != HeldBack:
		c.Role = role
		if role == SchoolCode && len(a.With(role)) > 1 {
			c.hold(whyNotAResult)
		} else if len(a.With(role)) > 1 {
			c.Role = Detail
		}
	case meaning == vocab.Private || meaning == vocab.PrivateAlone:
		a.holdDespiteContent(c, whyPrivate, exact)
	case meaning == vocab.Bookkeeping || meaning == vocab.Period || meaning == vocab.Maximum:
		a.holdDespiteContent(c, whyNotAResult, exact)
	case meaning == vocab.Serial:
		c.hold(whyNotAResult)
	case len(c.Values) == 0:
		c.Role = Undecided
	default:
		a.guessMarks(c)
	}
}

// holdDespiteContent speaks up when one word of a longer header is all that
// keeps marks from being published, as in "Community Medicine".
func (a *assigner) holdDespiteContent(c *Column, why string, exact bool) {
	c.hold(why)
	if !exact && c.holdsMarks() && !c.mimicsMarks() {
		a.warnOfMarks(c, "its header suggests something else")
	}
}

func (a *assigner) warnOfMarks(c *Column, reason string) {
	a.report.Warn(check.Problem{
		Code: "marks-held-back", At: a.at,
		Text: fmt.Sprintf("%q looks like marks, but is held back because %s", c.Name, reason),
		Hint: "if it is a subject, run precook init and move it to subjects in precook.toml",
	})
}

// guessMarks decides about a column that has values and no other role.
func (a *assigner) guessMarks(c *Column) {
	meaning, exact := meaningOf(c.Header)
	markWord := slices.Contains([]vocab.Meaning{vocab.Subject, vocab.Mark, vocab.Grade, vocab.Part}, meaning)
	switch {
	case c.Unnamed:
		c.hold(whyUnrecognised)
		if c.holdsMarks() && !c.mimicsMarks() {
			a.warnOfMarks(c, "it has no header")
		}
	case !a.Long() && c.holdsPackedMarks():
		c.Role = Packed
	case markWord && c.holdsMarks(), meaning == vocab.Subject && exact,
		meaning == vocab.Unknown && c.holdsMarks() && !c.mimicsMarks():
		c.Role = Subject
		if a.Long() {
			c.Role = Part
		}
	case meaning == vocab.Subject && c.share(isShort) >= 0.8:
		c.Role = Subject
	default:
		c.hold(whyUnrecognised)
	}
}

func isShort(text string) bool {
	return len([]rune(text)) <= 4 || isVerdict(text)
}

// Settle decides about the columns that were blank at first, now that their
// Values come from the whole table.
func (p *Plan) Settle(at check.Place, report *check.Report) {
	a := &assigner{Plan: p, at: at, report: report}
	for _, i := range p.With(Undecided) {
		if c := &p.Columns[i]; len(c.Values) == 0 {
			c.hold(whyEmpty)
		} else {
			a.guessMarks(c)
		}
	}
}
