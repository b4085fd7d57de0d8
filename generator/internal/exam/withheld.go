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
	sets := t.numberColumns(e.Plan.Number)
	_, err := t.file.Scan(ctx, t.index, func(raw *source.Row) error {
		if row, size := trimmedRow(raw); size > 0 {
			t.tally.Read++
			e.withholdRow(t, row.Number, e.listedNumbers(t, row, sets))
		}
		return nil
	})
	return err
}

// numberColumns returns the table's own columns that make a register number,
// or nil. A list that is laid out for printing has several such sets side by side.
func (t *table) numberColumns(number []int) (sets [][]int) {
	names := t.headerNames()
	for nth := 1; ; nth++ {
		var set []int
		for _, col := range number {
			own := slices.Index(t.columns, col)
			if own >= 0 && nth > 1 {
				again := grid.Repeated(names[own], nth)
				own = slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, again) })
			}
			if own < 0 {
				return sets
			}
			set = append(set, own)
		}
		sets = append(sets, set)
	}
}

// listedNumbers returns those that one row of the list withholds.
func (e *Exam) listedNumbers(t *table, row grid.Row, sets [][]int) []string {
	if sets == nil {
		return slices.DeleteFunc(row.Cells, func(text string) bool { return !e.isCandidate(text) && !cell.HasDigit(text) })
	}
	var numbers []string
	for i, set := range sets {
		parts := make([]string, len(set))
		for part, own := range set {
			parts[part] = row.At(own)
		}
		// The last set may be shorter than the first.
		if i == 0 || strings.Join(parts, "") != "" {
			numbers = append(numbers, strings.Join(parts, "/"))
		}
	}
	switch {
	case slices.ContainsFunc(t.head.Titles, func(title grid.Row) bool { return title.Number == row.Number }):
		return slices.DeleteFunc(numbers, func(number string) bool { return !e.isCandidate(number) })
	case t.repeatsHeader(row):
		return nil
	}
	return numbers
}

func (e *Exam) isCandidate(number string) bool {
	_, found := e.Keys.Find([]byte(output.Key(number)))
	return found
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
