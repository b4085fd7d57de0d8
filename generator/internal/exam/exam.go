// Package exam turns a board's tables into candidates. [Read] goes through the
// files once and spools what is to be published; a [Reader] then puts each
// candidate's rows together, as often as needed.
package exam

import (
	"context"
	"errors"

	"precook/generator/check"
	"precook/generator/internal/config"
	"precook/generator/internal/roles"
	"precook/generator/internal/source/formats"
	"precook/generator/internal/spool"
)

// Options say what to read.
type Options struct {
	Inputs   []string // files, folders, or "-"
	Config   *config.Config
	Password func() (string, error)
	// Limit, if not zero, is how many candidates to take.
	Limit int
	// NamesOnly reads a list of candidates, which needs no marks and may repeat a person.
	NamesOnly bool
	Progress  func(rows int, fraction float64)
	Report    *check.Report
}

// An Exam is the results as they were read.
type Exam struct {
	// Plan is nil when the columns could not be made out.
	Plan *roles.Plan
	Keys *spool.Keys
	// Whole is true when every row was seen, so that a Reader may be used.
	Whole bool

	Options
	files []*formats.File
	// tables are all that were seen; a record names its table by position.
	tables, chosen []*table
	columns        []roles.Column
	joins          []*join
	spool          *spool.Spool
	// kept lists the columns that a record holds.
	kept        []int
	subjectKeys *spool.Keys // in a table with one row a subject
	withheld    map[string]bool
	maxima      maxima
}

// Read reads the inputs. What is wrong with their content goes to the report.
// The caller must close the Exam, whatever the error.
func Read(ctx context.Context, options Options) (*Exam, error) {
	e := &Exam{Options: options, Keys: new(spool.Keys), spool: new(spool.Spool)}
	var plan *roles.Plan
	for _, step := range []func(context.Context) error{
		e.openInputs, e.reserveTables, e.openJoins, e.chooseTables, e.mergeColumns, e.loadJoins,
		func(context.Context) error {
			plan = roles.Assign(e.profile(), e.Config, e.chosen[0].at, e.Report)
			return e.checkPlan(plan)
		},
	} {
		if err := e.reported(step(ctx)); err != nil || e.Report.Failed() {
			return e, err
		}
	}
	e.Plan = plan
	for _, step := range []func(context.Context) error{e.readResults, e.readCorrections, e.readWithheld, e.settle, e.countSkipped, e.checkUnchanged} {
		if err := step(ctx); err != nil {
			return e, e.reported(err)
		}
	}
	e.Whole = true
	return e, nil
}

// reported moves an error that is the user's to mend into the report.
func (e *Exam) reported(err error) error {
	if problem, ok := errors.AsType[*check.Problem](err); ok {
		e.Report.Fail(*problem)
		return nil
	}
	return err
}

func (e *Exam) checkUnchanged(context.Context) error {
	for _, file := range e.files {
		if err := file.Unchanged(); err != nil {
			return err
		}
	}
	return nil
}

// Files lists every file that was opened. They stay open until CloseFiles.
func (e *Exam) Files() []*formats.File {
	return e.files
}

// CloseFiles frees what the readers hold, which cooking does not need.
func (e *Exam) CloseFiles() {
	for _, file := range e.files {
		file.Close()
	}
	for _, t := range e.tables {
		t.file = nil
	}
	e.files = nil
}

// Close frees the files and the spool.
func (e *Exam) Close() {
	e.CloseFiles()
	e.spool.Close()
}

// Place is that of the first table of results.
func (e *Exam) Place() check.Place {
	return e.chosen[0].at
}

// BatchSize is how many candidates a full batch has.
const BatchSize = spool.BatchSize

// Batches is how many batches of candidates a Reader can read.
func (e *Exam) Batches() int {
	return e.spool.Batches()
}

// Tallies accounts for the rows of every table that has any.
func (e *Exam) Tallies() []check.Tally {
	tallies := []check.Tally{}
	for _, t := range e.tables {
		if t.tally.Read > 0 || t.tally.Unused != "" && t.Unreadable != nil {
			t.tally.At = t.at
			tallies = append(tallies, t.tally)
		}
	}
	return tallies
}
