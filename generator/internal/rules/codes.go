package rules

import (
	"precook/generator/check"
	"precook/generator/internal/cell"
	"precook/generator/internal/exam"
	"precook/generator/internal/vocab"
)

// A code is rare when at most one mark in so many has it, or only a few do.
// Each use is remembered until there are too many for any exam.
const (
	rareCodeOneIn = 1000
	rareCodeFew   = 2
	rareCodeMost  = 2000
)

type codeUse struct {
	count    int
	problems []check.Problem
}

// isCode is also true of a number that the legend lists, such as 999 for absent.
func (c *Checker) isCode(text string) bool {
	_, listed := c.config.Legend[text]
	return listed
}

func listsGrades(legend map[string]string) bool {
	grades := 0
	for code := range legend {
		if cell.IsGrade(code) && vocab.OfValue(code) == vocab.Unknown {
			grades++
		}
	}
	return grades >= 3
}

// isOnScale is true of a grade among grades of its kind, however few earn it,
// and of any word in a column of words too short to say what is rare.
func (w *Worker) isOnScale(m *mark) bool {
	switch s := m.series; {
	case m.word.grade && w.gradesListed:
		return false
	case s == nil:
		return m.word.grade
	case m.word.grade && s.isGraded():
		return !m.word.doubleGrade || s.hasDoubleGrades()
	default:
		return s.words > s.grades+len(s.values) && s.words < ampleMarks
	}
}

// checkWord takes a mark that is not a number, though it may hold one: 350*.
func (w *Worker) checkWord(e *exam.Entry, m *mark) {
	if m.word.number > 0 && m.max != "" {
		if most, _, _ := cell.ParseDecimal(m.max); m.word.number > most {
			w.report.Fail(overMaximum(e, m.field(), m.label(), m.max))
			return
		}
	}
	if !m.word.explained {
		w.checkCode(e, m)
	}
}

// checkCode takes a mark that is not a number, and that nothing explains.
func (w *Worker) checkCode(e *exam.Entry, m *mark) {
	if m.word.longNumber {
		w.report.Warn(problem(e, m.field(), "mark-out-of-range", "check that the cell is in the right column: it will be published",
			"%s of %s is %.40q, which has too many digits for a mark", m.label(), e.Number, m.text))
		return
	}
	if !m.word.grade && !w.checkText(e, m.field(), m.label(), m.text) || w.isOnScale(m) {
		return
	}
	use := w.codes[m.word.code]
	if use == nil {
		use = new(codeUse)
		w.codes[m.word.code] = use
	}
	if use.count++; use.count <= rareCodeMost {
		use.problems = append(use.problems, problem(e, m.field(), "rare-code", "correct it, or explain it to students under [legend] in precook.toml",
			"%s of %s is %.40q, which is rare and is not in the legend", m.label(), e.Number, m.text))
	}
}

func (c *Checker) reportRareCodes() {
	marks, counts := 0, map[string]int{}
	for _, w := range c.workers {
		marks += w.marksSeen
		for code, use := range w.codes {
			counts[code] += use.count
		}
	}
	rare := min(rareCodeMost, max(rareCodeFew, marks/rareCodeOneIn))
	for _, w := range c.workers {
		for code, use := range w.codes {
			for i := 0; counts[code] <= rare && i < len(use.problems); i++ {
				c.report.Warn(use.problems[i])
			}
		}
	}
}
