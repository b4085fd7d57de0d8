package generator

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"precook/generator/check"
	"precook/generator/internal/exam"
	"precook/generator/internal/render"
	"precook/generator/internal/result"
	"precook/output"
)

// The sample that the compressor is fitted to, and that is compared with the
// plain path before anything is written.
const (
	sampleBatches    = 16
	sampleCandidates = 256
)

// prepare makes all that the pages share, and tries it on real candidates.
func (b *build) prepare(ctx context.Context) error {
	file, text := b.pages.ResultTemplate()
	template, err := render.Parse(file, text, b.pages.Exam(), b.exam.Fields(), b.report.Warn)
	if err != nil {
		return err
	}
	if slow := template.Slow(); slow != nil {
		b.note("%v", slow)
	}
	samples, addresses, err := b.sample()
	if err != nil {
		return err
	}
	if b.renderer, err = template.Prepare(samples); err != nil {
		return err
	}
	if b.files, err = b.pages.Files(b.siteOfPages()); err != nil {
		return err
	}
	if err := b.checkNoCodesAmong(b.files); err != nil {
		return err
	}
	if err := b.prepareSchoolsAndStats(ctx); err != nil {
		return err
	}
	if err := b.foresee(samples, addresses); err != nil {
		return err
	}
	return b.enforceStrict()
}

func (b *build) sample() (samples []result.Candidate, addresses []string, err error) {
	every := max(1, min(b.manifest.Candidates, sampleBatches*exam.BatchSize)/sampleCandidates)
	seen := 0
	err = b.eachSampled(sampleBatches, func(e *exam.Entry) error {
		if seen++; (seen-1)%every == 0 {
			samples, addresses = append(samples, cloneCandidate(e.Candidate)), append(addresses, b.address(e.Index))
		}
		return nil
	})
	return samples, addresses, err
}

func cloneCandidate(c result.Candidate) result.Candidate {
	own := func(texts ...*string) {
		for _, text := range texts {
			*text = strings.Clone(*text)
		}
	}
	own(&c.Number, &c.Name, &c.Result, &c.Total)
	c.Details, c.Subjects, c.Legend = slices.Clone(c.Details), slices.Clone(c.Subjects), slices.Clone(c.Legend)
	for i := range c.Details {
		own(&c.Details[i].Value)
	}
	for i := range c.Legend {
		own(&c.Legend[i].Label)
	}
	for i := range c.Subjects {
		s := &c.Subjects[i]
		own(&s.Name, &s.Mark)
		s.Parts = slices.Clone(s.Parts)
		for j := range s.Parts {
			own(&s.Parts[j].Mark)
		}
	}
	return c
}

// foresee works out the disk that the site needs, from real pages.
func (b *build) foresee(samples []result.Candidate, addresses []string) error {
	b.forecast = output.NewForecast(cmp.Or(b.site, "site"), b.manifest)
	worker := b.renderer.NewWorker()
	for i := range samples {
		html, json, err := cookOne(worker, &samples[i], true)
		if err != nil {
			return err
		}
		b.forecast.Sample(addresses[i], html, json)
	}
	for _, file := range b.files {
		b.forecast.AddFile(file.Name, len(file.Content))
	}
	for name, size := range b.schoolFiles {
		b.forecast.AddFile(name, size)
	}
	b.summary.Forecast = b.forecast.Needs()
	return nil
}

func (b *build) enforceStrict() error {
	if _, warnings := b.report.Problems(); b.Strict && len(warnings) > 0 {
		return &check.Problem{
			Code: "strict", Text: fmt.Sprintf("--strict allows no warning, and there are %d", len(warnings)),
			Hint: "mend them, or leave out --strict once you have looked at each",
		}
	}
	return nil
}

// checkRoom refuses at once a site that would fill the disk.
func (b *build) checkRoom(context.Context) error {
	needs, free, asZip := b.forecast.Needs(), b.forecast.Free(), b.forecast.AsZip()
	problem := &check.Problem{Code: "no-room", At: check.Place{File: b.site}, Hint: "free some space, or build to another disk"}
	switch {
	case needs.Bytes+needs.Bytes/50 > free.Bytes:
		problem.Text = fmt.Sprintf("the site needs about %s of disk space, and only %s is free", megabytes(needs.Bytes), megabytes(free.Bytes))
	case needs.Files+needs.Files/100 > free.Files:
		problem.Text = fmt.Sprintf("the site needs %d files, and this disk has room (inodes) for only %d more", needs.Files, free.Files)
	default:
		return nil
	}
	if needs != asZip {
		problem.Hint = fmt.Sprintf("as one zip it needs about %s: build with -o site.zip. Or %s", megabytes(asZip.Bytes), problem.Hint)
	}
	return problem
}

func megabytes(bytes int64) string {
	return fmt.Sprintf("%.1f MB", float64(bytes)/1e6)
}
