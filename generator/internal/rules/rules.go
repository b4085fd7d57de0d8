// Package rules looks for results that are wrong or unlikely. It learns what
// is usual from a sample, so it needs no config, and then checks everybody.
// docs/checks.md gives each rule's thresholds.
package rules

import (
	"fmt"
	"slices"
	"strings"

	"precook/generator/check"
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
	// gradesListed is true when the legend explains grades, and so should have all.
	gradesListed bool
	// namedMaxima are the keys under [maximum] that name no column.
	namedMaxima []string

	norms   norms
	learner marksReader
	workers []*Worker
}

// New returns a Checker. totalMax is the total's configured maximum, or empty.
func New(conf *config.Config, totalMax string, report *check.Report) *Checker {
	c := &Checker{
		config: conf, report: report, totalMax: totalMax, gradesListed: listsGrades(conf.Legend),
		norms: norms{byName: map[[2]string]*series{}, streams: map[string]*stream{}},
	}
	c.learner = c.newMarksReader(true)
	return c
}

func (c *Checker) newMarksReader(learning bool) marksReader {
	return marksReader{config: c.config, norms: &c.norms, learning: learning, words: map[string]*word{}}
}

// A Worker checks candidates on one goroutine.
type Worker struct {
	*Checker
	marks marksReader

	withheld, marksSeen int
	codes               map[string]*codeUse
	schools             map[schoolKey]*school
	lastSchool          *school
	// unsampled are the subjects and parts that the sample did not have.
	unsampled map[[2]string]bool
}

// NewWorker must not be called while Learn or another NewWorker is.
func (c *Checker) NewWorker() *Worker {
	if len(c.workers) == 0 {
		c.settle()
	}
	w := &Worker{Checker: c, marks: c.newMarksReader(false), codes: map[string]*codeUse{}, schools: map[schoolKey]*school{}, unsampled: map[[2]string]bool{}}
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
		if m := &marks[i]; m.word == nil {
			w.checkRange(e, m)
		} else {
			w.checkWord(e, m)
		}
		if marks[i].series == nil {
			w.noteSubject(&marks[i])
		}
	}
	// The stream is nil when the sample did not have it.
	group, verdict := w.norms.streams[e.Stream], w.marks.verdict(e.Result)
	w.checkTotal(e, marks, group)
	if verdict == vocab.Absent {
		w.checkAbsentee(e, marks)
		return
	}
	if verdict == vocab.Passed {
		w.checkAbsentPass(e, marks)
		w.checkBlankPass(e, marks, group)
	}
	w.countForSchool(e, marks, group)
}

// Finish applies the rules that need to have seen everybody.
func (c *Checker) Finish() {
	c.reportRareCodes()
	c.reportSchools()
	c.reportUnusedMaxima()
	if w := &c.config.Withheld; w.Column != "" && !slices.ContainsFunc(c.workers, func(w *Worker) bool { return w.withheld > 0 }) {
		problem := c.config.Mistake("withheld.values", "check the spelling, if somebody should be withheld",
			"nobody has %s under %q, so no result is withheld", strings.Join(w.Values, " or "), w.Column)
		problem.Code = "nobody-withheld"
		c.report.Warn(problem)
	}
}

// problem is about one value of a candidate's.
func problem(e *exam.Entry, field result.Field, code, hint, format string, args ...any) check.Problem {
	return check.Problem{
		Code: code, At: e.Where(field), Number: strings.Clone(e.Number), Value: strings.Clone(field.Of(&e.Candidate)),
		Text: fmt.Sprintf(format, args...), Hint: hint,
	}
}
