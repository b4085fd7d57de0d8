package roles_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"precook/generator"
)

func TestMarksThatBeginAfterTheFirstRowsAreNotLostInSilence(t *testing.T) {
	mark := func(i int) string { return fmt.Sprint(30 + i%70) }
	for name, c := range map[string]struct {
		header, atFirst string
		later           func(i int) string
		warns           bool
	}{
		"dashes for an elective":  {"CS301", "-", mark, true},
		"zeros for an elective":   {"CS301", "0", mark, true},
		"a later term":            {"Sem 3", "", mark, true},
		"a private word":          {"Parent Craft", "", mark, true},
		"a private column":        {"Age", "", mark, false},
		"a flag":                  {"XQ", "0", func(i int) string { return fmt.Sprint(i % 2) }, false},
		"a code that sorts rows":  {"XQ", "11", func(int) string { return "12" }, false},
		"a code that never moves": {"XQ", "11", func(int) string { return "11" }, false},
	} {
		t.Run(name, func(t *testing.T) {
			var table strings.Builder
			fmt.Fprintf(&table, "Roll,Name,Maths,%s\n", c.header)
			for i := range 2200 {
				value := c.atFirst
				if i >= 2100 {
					value = c.later(i)
				}
				fmt.Fprintf(&table, "%d,Test,%s,%s\n", 5001+i, mark(i), value)
			}
			path := filepath.Join(t.TempDir(), "results.csv")
			if err := os.WriteFile(path, []byte(table.String()), 0o666); err != nil {
				t.Fatal(err)
			}
			summary, err := generator.Check(t.Context(), generator.Options{Input: generator.Input{Paths: []string{path}}})
			if err != nil {
				t.Fatal(err)
			}
			if warned := len(summary.Warnings) > 0; warned != c.warns || warned && summary.Warnings[0].Code != "marks-held-back" {
				t.Errorf("warnings: %+v", summary.Warnings)
			}
			if last := summary.Columns[len(summary.Columns)-1]; last.HeldBack == "" {
				t.Errorf("%+v is published", last)
			}
		})
	}
}
