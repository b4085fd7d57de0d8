package exam

import (
	"context"
	"slices"
	"strings"

	"precook/generator/check"
	"precook/generator/internal/cell"
	"precook/generator/internal/grid"
	"precook/generator/internal/roles"
	"precook/generator/internal/source"
	"precook/output"
)

// readWithheld takes the numbers that the config lists, itself or in a file.
func (e *Exam) readWithheld(ctx context.Context) error {
	e.withheld = map[string]bool{}
	for _, number := range e.Config.Withheld.Numbers {
		e.withhold(number, e.Config.At("withheld.numbers"))
	}
	if e.Config.Withheld.File == "" {
		return nil
	}
	tables, err := e.open(ctx, e.Config.Withheld.File)
	for _, t := range tables {
		if err == nil {
			err = e.readWithheldList(ctx, t)
		}
	}
	return err
}

func (e *Exam) withhold(number string, at check.Place) bool {
	key := output.Key(number)
	_, found := e.Keys.Find([]byte(key))
	if found {
		e.withheld[key] = true
	} else if e.Limit == 0 {
		e.Report.Fail(notInResults("withheld", at, number))
	}
	return found
}

// readWithheldList reads a table under the number's own header, or else a bare
// list, in which every cell with a digit must be a candidate's number.
func (e *Exam) readWithheldList(ctx context.Context, t *table) error {
	t.readHead(ctx, grid.Hints{Known: e.numberHeaders()})
	t.matchColumns(e.columns)
	var own []int
	for _, col := range e.Plan.Number {
		own = append(own, slices.Index(t.columns, col))
	}
	_, err := t.file.Scan(ctx, t.index, func(raw *source.Row) error {
		row, size := trimmedRow(raw)
		if size == 0 {
			return nil
		}
		t.tally.Read++
		numbers := slices.DeleteFunc(slices.Clone(row.Cells), func(text string) bool { return !e.mayBeNumber(text) })
		if !slices.Contains(own, roles.None) {
			parts := make([]string, len(own))
			for i, col := range own {
				parts[i] = row.At(col)
			}
			if numbers = []string{strings.Join(parts, "/")}; t.repeatsHeader(row) {
				numbers = nil
			}
		}
		e.withholdRow(t, row.Number, numbers)
		return nil
	})
	return err
}

func (e *Exam) mayBeNumber(text string) bool {
	_, found := e.Keys.Find([]byte(output.Key(text)))
	return found || cell.HasDigit(text)
}

func (e *Exam) withholdRow(t *table, row int, numbers []string) {
	allFound := true
	for _, number := range numbers {
		allFound = e.withhold(number, t.place(row, roles.None)) && allFound
	}
	switch {
	case len(numbers) == 0:
		t.skip(skipHeader, 1)
	case allFound:
		t.tally.Merged++
	default:
		t.skip(skipNotMatched, 1)
	}
}
