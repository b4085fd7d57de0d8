package rules

import (
	"strings"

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
	isGrade, explained bool
	count              int
	problems           []check.Problem
}

// checkCode takes a mark that is not a number.
func (w *Worker) checkCode(e *exam.Entry, m *mark) {
	graded := m.series != nil && m.series.isGraded()
	use := w.codes[m.text]
	if use == nil {
		use = &codeUse{isGrade: cell.IsGrade(m.text)}
		_, listed := w.config.Legend[m.text]
		use.explained = listed || w.meaning(m.text) != vocab.Unknown || strings.Trim(m.text, "-–—.") == ""
		w.codes[strings.Clone(m.text)] = use
	}
	if use.explained || use.isGrade && (graded || m.series == nil) || !w.checkText(e, m.field(), m.label(), m.text) {
		return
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
