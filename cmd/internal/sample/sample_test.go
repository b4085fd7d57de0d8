package sample

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func written(t *testing.T, name string, rows int) []byte {
	t.Helper()
	path, done := filepath.Join(t.TempDir(), name), 0
	if err := Write(t.Context(), path, rows, func(n int) { done = n }); err != nil {
		t.Fatal(err)
	}
	if done != rows {
		t.Errorf("progress ended at %d of %d", done, rows)
	}
	return must(os.ReadFile(path))
}

func TestSmallerSampleIsAPrefix(t *testing.T) {
	if !reflect.DeepEqual(slices.Collect(Rows(300)), slices.Collect(Rows(900))[:300]) {
		t.Error("the first 300 of 900 rows are not the 300-row sample")
	}
}

func TestTotalsAndResultsFollowFromMarks(t *testing.T) {
	results := map[string]int{}
	number := 100001
	for row := range Rows(20_000) {
		sum, absent, want := 0, 0, "Passed"
		for _, cell := range row[colFirstMark:colTotal] {
			if cell == "AB" {
				absent++
				continue
			}
			mark := must(strconv.Atoi(cell))
			if sum += mark; mark < 0 || mark > 100 {
				t.Fatalf("mark out of range in %q", row)
			} else if mark < passMark {
				want = "Failed"
			}
		}
		total := strconv.Itoa(sum)
		if absent == len(subjects) {
			total, want, absent = "", "Absent", 0
		}
		if absent > 0 || row[colNumber] != strconv.Itoa(number) || row[colTotal] != total || row[colResult] != want {
			t.Fatalf("got %q, want number %d, total %q and %s", row, number, total, want)
		}
		results[want]++
		number++
	}
	if results["Passed"] < 16_000 || results["Failed"] < 500 || results["Absent"] < 50 || results["Absent"] > 300 {
		t.Errorf("unbelievable results: %v", results)
	}
}

func TestNoTwoSchoolsShareAName(t *testing.T) {
	seen := map[string]bool{}
	for i := range 30_000 {
		school, _ := schoolAt(i)
		if seen[school] {
			t.Fatalf("school %d is a second %q", i, school)
		}
		seen[school] = true
	}
}

func TestCSVHoldsTheRows(t *testing.T) {
	got := must(csv.NewReader(bytes.NewReader(written(t, "a.CSV", 500))).ReadAll())
	if !reflect.DeepEqual(got, slices.AppendSeq([][]string{Header()}, Rows(500))) {
		t.Error("the file differs from Header and Rows")
	}
}

func TestWorkbookContinuesOnFurtherSheets(t *testing.T) {
	var data bytes.Buffer
	if err := writeWorkbook(&data, job{rows: Rows(250), count: 250, scratch: t.TempDir()}, 100); err != nil {
		t.Fatal(err)
	}
	file := must(excelize.OpenReader(&data))
	defer file.Close()
	if got := file.GetSheetList(); !slices.Equal(got, []string{"Results", "Results 2", "Results 3"}) {
		t.Fatalf("sheets are %q", got)
	}
	all := slices.Collect(Rows(250))
	for _, row := range all {
		day := strings.Split(row[colBirth], "-")
		row[colBirth] = day[2] + "/" + day[1] + "/" + day[0]
	}
	for sheet, rows := range slices.Collect(slices.Chunk(all, 100)) {
		if !reflect.DeepEqual(must(file.GetRows(sheetName(sheet))), append([][]string{Header()}, rows...)) {
			t.Errorf("sheet %d differs from Header and Rows", sheet)
		}
	}
}

func TestWorkbookStoresNumbersAndDatesAsNumbers(t *testing.T) {
	file := must(excelize.OpenReader(bytes.NewReader(written(t, "a.xlsx", 1))))
	defer file.Close()
	for _, cell := range []string{"A2", "C2", "G2", "Q2"} {
		if kind := must(file.GetCellType("Results", cell)); kind != excelize.CellTypeUnset || must(file.GetCellValue("Results", cell)) == "" {
			t.Errorf("%s is not a number", cell)
		}
	}
}

func TestScriptLooksLikeGenerateScripts(t *testing.T) {
	decoder := unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM).NewDecoder()
	script := string(must(decoder.Bytes(written(t, "a.sql", 1050))))
	for text, want := range map[string]int{
		"\r\nINSERT [dbo].[Results] ([Register No], [Name], ": 1050,
		"' AS Date), N'":        1050,
		"')\r\nGO\r\n":          11,
		"VALUES (101050, N'":    1,
		"[Total] [smallint] ":   1,
		"D'Cruz":                0,
		"N'AB', N'', N'Absent'": 0,
	} {
		if got := strings.Count(script, text); got != want {
			t.Errorf("%q stands %d times, want %d", text, got, want)
		}
	}
	if !strings.Contains(script, "D''Cruz'") || !strings.Contains(script, "N'AB', NULL, N'Absent')") {
		t.Error("the script lacks a doubled quote or a NULL")
	}
}

func TestBadCallsAreRefused(t *testing.T) {
	for _, c := range []struct {
		name string
		rows int
		want string
	}{
		{"a.txt", 5, ".csv, .xlsx or .sql"},
		{"a.csv", 0, "not 0"},
		{"a.csv", MaxRows + 1, "not 20000001"},
		{"nowhere/a.csv", 5, "a.csv"},
	} {
		err := Write(t.Context(), filepath.Join(t.TempDir(), c.name), c.rows, nil)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s with %d rows: got %v, want %q", c.name, c.rows, err, c.want)
		}
	}
}

func TestCancellingKeepsTheOldFile(t *testing.T) {
	for ext := range formats {
		path := filepath.Join(t.TempDir(), "a"+ext)
		if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
			t.Fatal(err)
		}
		ctx, cancel := context.WithCancel(t.Context())
		if err := Write(ctx, path, 2_000_000, func(int) { cancel() }); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v", ext, err)
		}
		if len(must(os.ReadDir(filepath.Dir(path)))) != 1 || string(must(os.ReadFile(path))) != "old" {
			t.Errorf("%s: the folder changed", ext)
		}
	}
}
