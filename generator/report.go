package generator

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"

	"precook/generator/internal/exam"
	"precook/generator/internal/render"
	"precook/generator/internal/report"
	"precook/generator/internal/result"
)

// CheckAndReport is [Check], and writes a report to each path: a sign-off sheet
// for a name that ends in ".html", and a list of the problems for ".xlsx". The
// reports are written when the error is nil or [ErrProblems]. One replaces
// nothing but an earlier report.
func CheckAndReport(ctx context.Context, options Options, paths ...string) (*Summary, error) {
	b := newBuild(options)
	defer b.close()
	var files []*report.File
	for _, path := range paths {
		file, err := report.Claim(path, options.Paths)
		if err != nil {
			return b.finish(err)
		}
		files = append(files, file)
	}
	summary, outcome := b.finish(b.run(ctx, b.checkSteps()...))
	if len(files) == 0 || outcome != nil && !errors.Is(outcome, ErrProblems) {
		return summary, outcome
	}
	found, err := b.describe(ctx)
	for i := 0; err == nil && i < len(files); i++ {
		err = files[i].Write(found)
	}
	return summary, cmp.Or(err, outcome)
}

// describe tells as much as the check got to know before it stopped.
func (b *build) describe(ctx context.Context) (r *report.Report, err error) {
	r = &report.Report{
		Title: cmp.Or(b.config.Exam.Title, "Examination results"), Board: b.config.Exam.Board, Made: b.Built, Limit: b.Limit,
		Protected: b.config.Privacy.SecretColumn != "" || b.config.Privacy.CodesKey != "",
		Tables:    b.summary.Tables, Errors: b.summary.Errors, Warnings: b.summary.Warnings,
	}
	for _, column := range b.summary.Columns {
		r.Columns = append(r.Columns, report.Column(column))
	}
	if r.Inputs, err = b.hashInputs(); err != nil || b.exam == nil || !b.exam.Whole {
		return r, err
	}
	if r.Census, err = b.takeCensus(ctx); err != nil {
		return nil, err
	}
	r.Samples, err = b.renderSamples(r.Census.Samples())
	return r, err
}

func (b *build) hashInputs() (inputs []report.Input, err error) {
	if b.exam != nil {
		for _, file := range b.exam.Files() {
			hash, err := file.SHA256()
			if err != nil {
				return nil, err
			}
			inputs = append(inputs, report.Input{Name: file.Name, Format: file.Format, SHA256: hash, Size: file.Size})
		}
	}
	// A config that cannot be read is among the problems already.
	if text, err := os.ReadFile(b.Config); err == nil {
		inputs = append(inputs, report.Input{Name: b.Config, Format: "config", SHA256: fmt.Sprintf("%x", sha256.Sum256(text)), Size: int64(len(text))})
	}
	return inputs, nil
}

func (b *build) takeCensus(ctx context.Context) (*report.Census, error) {
	var parts []*report.Census
	err := b.eachInParallel(ctx, nil, func() func(*exam.Entry) {
		part := report.NewCensus()
		parts = append(parts, part)
		return func(e *exam.Entry) {
			// A check that stopped early has not decided who gets a page.
			if b.address == nil || b.address(e.Index) != "" {
				part.Add(e.Index, &e.Candidate)
			}
		}
	})
	for _, part := range parts[1:] {
		parts[0].Merge(part)
	}
	return parts[0], err
}

// renderSamples leaves out a page that the template fails for, which is for
// the check to report.
func (b *build) renderSamples(wanted []report.Sample) (samples []report.Sample, err error) {
	file, text := b.pages.ResultTemplate()
	reader, page := b.exam.NewReader(nil), result.NewPage(b.pages.Exam(), b.exam.Fields())
	for _, sample := range wanted {
		err := reader.Each(sample.Index/exam.BatchSize, func(e *exam.Entry) error {
			if e.Index != sample.Index {
				return nil
			}
			page.Candidate = e.Candidate
			if html, err := render.Page(file, text, page); err == nil {
				sample.Page, sample.Lines = string(html), len(e.Details)+len(e.Subjects)+len(e.Legend)
				for _, subject := range e.Subjects {
					sample.Lines += len(subject.Parts)
				}
				samples = append(samples, sample)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return samples, nil
}
