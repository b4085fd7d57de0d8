package rules

import (
	"fmt"
	"slices"
	"strings"

	"precook/generator/check"
	"precook/generator/internal/exam"
	"precook/generator/internal/result"
)

// A smaller school may lack a subject by chance.
const smallestSchool = 3

type schoolKey struct{ stream, code, name, district string }

// A schoolTally counts one school's candidates of one stream.
type schoolTally struct {
	schoolKey
	group   *stream
	sitting int
	// marked counts, for each of the stream's common subjects, those with a mark other than zero.
	marked []int
	// first is the candidate who comes first, and cells are that row's subjects.
	first  int
	number string
	cells  []check.Place
}

func (w *Worker) countForSchool(e *exam.Entry, marks []mark) {
	key := schoolKey{e.Stream, e.SchoolCode, e.School, e.District}
	if key.code == "" && key.name == "" || len(marks) == 0 {
		return
	}
	school := w.lastSchool
	if school == nil || school.schoolKey != key {
		if school = w.schools[key]; school == nil {
			school = w.newSchool(e)
		}
		w.lastSchool = school
	}
	if school.group == nil {
		return
	}
	school.sitting++
	next := 0
	for i, s := range school.group.common {
		at := next
		if at >= len(marks) || marks[at].series != s {
			at = slices.IndexFunc(marks, func(m mark) bool { return m.series == s })
		}
		if at >= 0 && (!marks[at].numeric || marks[at].value != 0) {
			school.marked[i]++
		} else if school.cells[i].Row == 0 {
			school.cells[i] = e.Where(result.Field{Kind: result.SubjectField, Label: s.subject})
		}
		next = at + 1
	}
}

// newSchool is given a school's first candidate, since a worker's batches rise.
func (w *Worker) newSchool(e *exam.Entry) *schoolTally {
	key := schoolKey{strings.Clone(e.Stream), strings.Clone(e.SchoolCode), strings.Clone(e.School), strings.Clone(e.District)}
	school := &schoolTally{schoolKey: key, group: w.norms.streams[e.Stream], first: e.Index, number: strings.Clone(e.Number)}
	if school.group != nil {
		school.marked, school.cells = make([]int, len(school.group.common)), make([]check.Place, len(school.group.common))
	}
	w.schools[key] = school
	return school
}

func (c *Checker) reportSchools() {
	merged := map[schoolKey]*schoolTally{}
	for _, w := range c.workers {
		for key, school := range w.schools {
			merged[key] = school.merge(merged[key])
		}
	}
	byStream := map[*stream][]*schoolTally{}
	for _, school := range merged {
		if school.group != nil {
			byStream[school.group] = append(byStream[school.group], school)
		}
	}
	for group, schools := range byStream {
		for i, s := range group.common {
			c.reportSubject(schools, i, s.subject)
		}
	}
}

func (s *schoolTally) merge(other *schoolTally) *schoolTally {
	if other == nil {
		return s
	}
	if other.first < s.first {
		s, other = other, s
	}
	s.sitting += other.sitting
	for i := range s.marked {
		s.marked[i] += other.marked[i]
	}
	return s
}

// reportSubject warns of schools with no mark at all in a subject that nearly
// everyone has in most other schools.
func (c *Checker) reportSubject(schools []*schoolTally, i int, subject string) {
	var without []*schoolTally
	marked, sitting := 0, 0
	for _, school := range schools {
		if school.marked[i] > 0 {
			marked, sitting = marked+school.marked[i], sitting+school.sitting
		} else if school.sitting >= smallestSchool {
			without = append(without, school)
		}
	}
	if !nearlyAll(marked, sitting, 10) || len(without) > max(1, len(schools)/4) {
		return
	}
	for _, school := range without {
		name := strings.TrimSpace(school.code + " " + school.name)
		who := fmt.Sprintf("all %d candidates of %s", school.sitting, name)
		if school.stream != "" {
			who += " in " + school.stream
		}
		c.report.Warn(check.Problem{
			Code: "school-without-subject", At: school.cells[i], Number: school.number, Value: name,
			Text: fmt.Sprintf("%s is blank or zero for %s, starting with %s", subject, who, school.number),
			Hint: "check that this school's marks were entered",
		})
	}
}
