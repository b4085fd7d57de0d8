package generator

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"precook/generator/check"
	"precook/generator/internal/exam"
	"precook/generator/internal/pages"
	"precook/generator/internal/roles"
	"precook/generator/internal/schools"
	"precook/generator/internal/stats"
	"precook/output"
)

// A message lists at most this many of the results that occur.
const listedResults = 12

func (b *build) siteOfPages() pages.Site {
	return pages.Site{Manifest: &b.manifest, Schools: b.config.Schools.Pages, Stats: b.config.Statistics.Page}
}

// inOrder returns a function that visits every candidate on one goroutine.
func (b *build) inOrder(ctx context.Context, report *check.Report) func(func(*exam.Entry) error) error {
	return func(visit func(*exam.Entry) error) error {
		reader := b.exam.NewReader(report)
		for batch := range b.exam.Batches() {
			if err := cmp.Or(reader.Each(batch, visit), ctx.Err()); err != nil {
				return err
			}
		}
		return nil
	}
}

// prepareSchoolsAndStats counts, and adds the pages that need no more than counts.
func (b *build) prepareSchoolsAndStats(ctx context.Context) error {
	site := b.siteOfPages()
	if !site.Schools && !site.Stats {
		return nil
	}
	roll, tally := schools.NewRoll(b.exam.Keys.Len()), stats.NewTally()
	var counters []func(*schools.School, *exam.Entry, bool)
	if site.Stats {
		counters = append(counters, tally.Add)
	}
	if site.Schools {
		if err := b.startSchools(roll); err != nil {
			return err
		}
		counters = append(counters, b.schools.Add)
	}
	if err := b.count(ctx, roll, counters); err != nil {
		return err
	}
	if site.Stats {
		if err := b.addFiles(tally.Report(b.manifest.Title).Files(b.pages, site)); err != nil {
			return err
		}
	}
	if !site.Schools {
		return nil
	}
	if first := roll.Schools()[0]; first.ID == "" {
		b.note("%d of the candidates have no school, and are on no school's page.", first.Candidates)
	}
	return b.addFiles(b.schools.Directory())
}

func (b *build) addFiles(files []pages.File, err error) error {
	b.files = append(b.files, files...)
	return err
}

func (b *build) count(ctx context.Context, roll *schools.Roll, counters []func(*schools.School, *exam.Entry, bool)) error {
	passes, others := 0, map[string]bool{}
	err := b.inOrder(ctx, nil)(func(e *exam.Entry) error {
		school, err := roll.Add(e)
		if err != nil {
			return err
		}
		passed := slices.ContainsFunc(b.config.Exam.Passed, func(pass string) bool { return strings.EqualFold(pass, e.Result) })
		if passed {
			passes++
		} else if e.Result != "" && len(others) < listedResults && !others[e.Result] {
			others[strings.Clone(e.Result)] = true
		}
		for _, count := range counters {
			count(school, e, passed)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return b.judgePasses(passes, slices.Sorted(maps.Keys(others)))
}

// judgePasses guards against a pass rate that a misspelt list has lowered.
func (b *build) judgePasses(passes int, others []string) error {
	switch {
	case passes == 0 && len(others) == 0:
		return new(b.config.Mistake("exam.passed", "name its column as result under [columns], or derive it with [[bands]]",
			"a pass rate needs each candidate's result, and there is none"))
	case passes == 0:
		problem := b.config.Mistake("exam.passed", "list those that are a pass, from: "+roles.QuoteAll(others), "nobody's result is one of those listed as a pass")
		problem.Code = "no-passes"
		b.report.Warn(problem)
	case len(others) > 0:
		b.note("Pass rates count as not passed: %s.", roles.QuoteAll(others))
	}
	return nil
}

func (b *build) startSchools(roll *schools.Roll) (err error) {
	if len(b.exam.Plan.With(roles.School, roles.SchoolCode)) == 0 {
		return new(b.config.Mistake("schools.pages", `name it under [columns]: school = "School"`, "school pages need a column with each candidate's school"))
	}
	options := schools.Options{Pages: b.pages, Site: b.siteOfPages(), Separator: b.csvSeparator()}
	switch path := cmp.Or(b.config.Schools.CodesKey, b.config.Privacy.CodesKey); {
	case path != "":
		if options.Key, err = b.loadKey(path); err != nil {
			return err
		}
	case b.manifest.Protection != nil:
		return new(b.config.Mistake("schools.pages",
			`under [schools] write codes_key = "board.key", and make the key and the schools' slips with: precook codes FILE -o slips`,
			"open school pages would give away the protected results, so each school needs a code"))
	}
	b.schools, err = schools.NewSite(roll, options)
	return err
}

// csvSeparator is the one that Excel expects where the pages' language is spoken.
func (b *build) csvSeparator() byte {
	if given := b.config.Schools.CSVSeparator; given != "" {
		return given[0]
	}
	if language, _, _ := strings.Cut(b.pages.Exam().Lang, "-"); language == "fr" {
		return ';'
	}
	return ','
}

// schoolFiles yields the name and likely size of each file that writeSchools makes.
func (b *build) schoolFiles(yield func(string, int) bool) {
	if b.schools != nil {
		b.schools.Files(yield)
	}
}

func (b *build) writeSchools(ctx context.Context, writer *output.Writer) error {
	if b.schools == nil {
		return nil
	}
	batch := writer.NewBatch()
	return b.schools.Write(b.inOrder(ctx, nil), func(name string, content []byte) error {
		if err := batch.AddFile(name, content); err != nil {
			return fmt.Errorf("write a school's page: %w", err)
		}
		return cmp.Or(writer.Flush(batch), ctx.Err())
	})
}
