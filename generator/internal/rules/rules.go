// Package rules looks for results that are wrong or unlikely. It learns what
// is usual from a sample, so it needs no config, and then checks everybody.
package rules

import (
	"fmt"
	"slices"
	"strings"

	"precook/generator/check"
	"precook/generator/internal/cell"
	"precook/generator/internal/config"
	"precook/generator/internal/exam"
	"precook/generator/internal/result"
	"precook/generator/internal/vocab"
)

// A Checker checks one exam. Call Learn for a sample, then NewWorker for each
// goroutine that checks candidates, and Finish when all are done.
type Checker struct {
	config   *config.Config
	report   *check.Report
	totalMax string

	norms   norms
	workers []*Worker
}

// New returns a Checker. totalMax is the total's configured maximum, or empty.
func New(conf *config.Config, totalMax string, report *check.Report) *Checker {
	return &Checker{config: conf, report: report, totalMax: totalMax, norms: newNorms()}
}

// A Worker checks candidates on one goroutine.
type Worker struct {
	*Checker
	marks    marksReader
	meanings map[string]vocab.Meaning

	withheld, marksSeen int
	codes               map[string]*codeUse
	schools             map[schoolKey]*schoolTally
	lastSchool          *schoolTally
}

// NewWorker must not be called while Learn or another NewWorker is.
func (c *Checker) NewWorker() *Worker {
	if len(c.workers) == 0 {
		c.norms.settle()
	}
	w := &Worker{
		Checker: c, marks: marksReader{norms: &c.norms},
		meanings: map[string]vocab.Meaning{}, codes: map[string]*codeUse{}, schools: map[schoolKey]*schoolTally{},
	}
	c.workers = append(c.workers, w)
	return w
}

// Check applies every rule to one candidate.
func (w *Worker) Check(e *exam.Entry) {
	w.checkTexts(e)
	if e.Status == result.Withheld {
		w.withheld++
		return
	}
	marks := w.marks.read(&e.Candidate)
	w.marksSeen += len(marks)
	for i := range marks {
		if m := &marks[i]; m.numeric {
			w.checkRange(e, m)
		} else if m.text != "" {
			w.checkCode(e, m)
		}
	}
	w.checkTotal(e, marks)
	if verdict := w.verdict(e.Result); verdict == vocab.Absent {
		w.checkAbsentee(e, marks)
	} else {
		if verdict == vocab.Passed {
			w.checkPass(e, marks)
		}
		w.countForSchool(e, marks)
	}
}

// Finish applies the rules that need to have seen everybody.
func (c *Checker) Finish() {
	c.reportRareCodes()
	c.reportSchools()
	if w := &c.config.Withheld; w.Column != "" && !slices.ContainsFunc(c.workers, func(w *Worker) bool { return w.withheld > 0 }) {
		problem := c.config.Mistake("withheld.values", "check the spelling, if somebody should be withheld",
			"nobody has %s under %q, so no result is withheld", strings.Join(w.Values, " or "), w.Column)
		problem.Code = "nobody-withheld"
		c.report.Warn(problem)
	}
}

const maxMeanings = 10_000

func (w *Worker) meaning(text string) vocab.Meaning {
	meaning, known := w.meanings[text]
	if !known {
		if meaning = vocab.OfValue(text); len(w.meanings) < maxMeanings {
			w.meanings[strings.Clone(text)] = meaning
		}
	}
	return meaning
}

func (w *Worker) verdict(text string) vocab.Meaning {
	if slices.Contains(w.config.Exam.Passed, text) {
		return vocab.Passed
	}
	return w.meaning(text)
}

// problem is about one value of a candidate's.
func problem(e *exam.Entry, field result.Field, code, hint, format string, args ...any) check.Problem {
	return check.Problem{
		Code: code, At: e.Where(field), Number: strings.Clone(e.Number), Value: strings.Clone(field.Of(&e.Candidate)),
		Text: fmt.Sprintf(format, args...), Hint: hint,
	}
}

func (w *Worker) checkRange(e *exam.Entry, m *mark) {
	if m.max != "" {
		if most, _, _ := cell.ParseDecimal(m.max); m.value > most {
			w.report.Fail(overMaximum(e, m.field(), m.label(), m.max))
		}
	}
	if s := m.series; s != nil && (m.value < s.lowest || m.value > s.highest && m.max == "") {
		w.report.Warn(problem(e, m.field(), "mark-out-of-range", "check the cell; to make this an error, set the subject's [maximum] in precook.toml",
			"%s of %s is %s, where nearly all marks are from %s to %s", m.label(), e.Number, m.text, s.usualLow, s.usualHigh))
	}
}

func overMaximum(e *exam.Entry, field result.Field, label, maximum string) check.Problem {
	return problem(e, field, "marks-over-max", "correct the cell, or raise its [maximum] in precook.toml",
		"%s of %s is %s, but it is out of %s", label, e.Number, field.Of(&e.Candidate), maximum)
}
