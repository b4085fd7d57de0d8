package rules

import (
	"slices"
	"strings"

	"precook/generator/internal/cell"
	"precook/generator/internal/exam"
	"precook/generator/internal/result"
	"precook/generator/internal/vocab"
)

// checkAbsentee lets an absentee have zeros and failing grades.
func (w *Worker) checkAbsentee(e *exam.Entry, marks []mark) {
	const hint = "check whether this candidate sat the exam"
	for i := range marks {
		m := &marks[i]
		passingGrade := cell.IsGrade(m.text) && w.meaning(m.text) != vocab.Absent && !strings.ContainsAny(m.text, "EFUefu")
		if m.value > 0 || passingGrade {
			w.report.Warn(problem(e, m.field(), "absent-with-marks", hint, "the result of %s is %s, but %s is %s", e.Number, e.Result, m.label(), m.text))
			return
		}
	}
	if total, _, _ := cell.ParseDecimal(e.Total); total > 0 {
		w.report.Warn(problem(e, totalField, "absent-with-marks", hint, "the result of %s is %s, but the total is %s", e.Number, e.Result, e.Total))
	}
}

func (w *Worker) checkPass(e *exam.Entry, marks []mark) {
	for i := range marks {
		// AB is also a grade, between A and B.
		if m := &marks[i]; !m.numeric && w.meaning(m.text) == vocab.Absent && !(m.text == "AB" && m.series != nil && m.series.abIsGrade) {
			w.report.Warn(problem(e, m.field(), "passed-while-absent", "check the result and that mark",
				"the result of %s is %s, but %s is %s", e.Number, e.Result, m.label(), m.text))
			break
		}
	}
	// With the usual number of subjects, another was taken in its place.
	group := w.norms.streams[e.Stream]
	if group == nil || len(e.Subjects) >= group.usualCount {
		return
	}
	var blank []string
	for _, s := range group.required {
		if !slices.ContainsFunc(marks, func(m mark) bool { return m.series == s }) {
			blank = append(blank, s.subject)
		}
	}
	if blank != nil {
		w.report.Warn(problem(e, result.Field{Kind: result.SubjectField, Label: blank[0]}, "passed-with-blank", "fill in the mark, or withhold this result",
			"the result of %s is %s, with no mark for %s, which nearly everyone has", e.Number, e.Result, strings.Join(blank, ", ")))
	}
}
