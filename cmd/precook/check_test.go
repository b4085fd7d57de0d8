package main

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"precook/cmd/internal/sample"
	"precook/generator"
)

// A sampleTable is the sample's rows, under its header.
type sampleTable [][]string

func newSampleTable(candidates int) sampleTable {
	return slices.AppendSeq(sampleTable{sample.Header()}, sample.Rows(candidates))
}

func (s sampleTable) save(t *testing.T, dir, name string) {
	var text strings.Builder
	if err := csv.NewWriter(&text).WriteAll(s); err != nil {
		t.Fatal(err)
	}
	writeFile(t, dir, name, text.String())
}

func (s sampleTable) cell(row int, column string) *string {
	return &s[row][slices.Index(s[0], column)]
}

// next returns the first row from there on with that result.
func (s sampleTable) next(row int, result string) int {
	for *s.cell(row, "Result") != result {
		row++
	}
	return row
}

// setMark keeps the total right.
func (s sampleTable) setMark(row int, subject, mark string) {
	old, _ := strconv.Atoi(*s.cell(row, subject))
	new, _ := strconv.Atoi(mark)
	if total, err := strconv.Atoi(*s.cell(row, "Total")); err == nil {
		*s.cell(row, "Total") = strconv.Itoa(total - old + new)
	}
	*s.cell(row, subject) = mark
}

// plantSlips returns the errors and warnings to expect, as "code row".
func (s sampleTable) plantSlips() (errors, warnings []string) {
	note := func(list *[]string, code string, row int) { *list = append(*list, fmt.Sprint(code, " ", row+1)) }
	row := 0
	at := func(list *[]string, code, result string) int {
		row = s.next(row+1300, result)
		note(list, code, row)
		return row
	}
	for range 3 {
		*s.cell(at(&errors, "duplicate-number", "Passed"), "Register No") = strconv.Itoa(100001 + len(errors))
		*s.cell(at(&errors, "missing-number", "Passed"), "Register No") = ""
		s.setMark(at(&errors, "marks-over-max", "Passed"), "English", "101")
		*s.cell(at(&errors, "error-value", "Failed"), "Hindi") = "#REF!"
		*s.cell(at(&warnings, "total-not-sum", "Passed"), "Total") = "299"
		s.setMark(at(&warnings, "absent-with-marks", "Absent"), "Physics", "55")
		s.setMark(at(&warnings, "passed-while-absent", "Passed"), "Biology", "AB")
		s.setMark(at(&warnings, "passed-with-blank", "Passed"), "History", "")
		s.setMark(at(&warnings, "mark-out-of-range", "Passed"), "Chemistry", "780")
		s.setMark(at(&warnings, "rare-code", "Failed"), "Geography", "ZZ")
		*s.cell(at(&warnings, "garbled-text", "Passed"), "Name") = "RenÃ©e Thomas"
	}
	for mark, school := range map[string]string{"": *s.cell(len(s)-1000, "School"), "0": *s.cell(len(s)-3000, "School")} {
		first := true
		for row := 1; row < len(s); row++ {
			if *s.cell(row, "School") == school && *s.cell(row, "Result") != "Absent" {
				s.setMark(row, "Mathematics", mark)
				if *s.cell(row, "Result") = "Failed"; first {
					note(&warnings, "school-without-subject", row)
				}
				first = false
			}
		}
	}
	return errors, warnings
}

func TestEveryPlantedSlipIsFoundAndNothingElse(t *testing.T) {
	dir, table := t.TempDir(), newSampleTable(50_000)
	wantErrors, wantWarnings := table.plantSlips()
	table.save(t, dir, "planted.csv")
	writeFile(t, dir, "fixes.csv", "Register No,English\n999998,50\n")
	writeFile(t, dir, "precook.toml", "[maximum]\nEnglish = 100\n[withheld]\nnumbers = ['999999']\n[[corrections]]\nfile = 'fixes.csv'\ndate = 2026-05-20\n")
	wantErrors = append(wantErrors, "unknown-withheld-number 0", "unknown-corrected-number 2", "unexpected-count 0")

	outcomes := map[string]bool{}
	var summary generator.Summary
	for _, cores := range []string{"1", "7"} {
		t.Setenv("GOMAXPROCS", cores)
		t.Setenv("SOURCE_DATE_EPOCH", "1780000000")
		stdout, stderr, err := tryRun(dir, "check", "planted.csv", "--json", "--expect", "50000", "--report", "sheet.html")
		sheet, _ := os.ReadFile(filepath.Join(dir, "sheet.html"))
		if err == nil || json.Unmarshal([]byte(stdout), &summary) != nil || len(sheet) == 0 {
			t.Fatalf("the check should fail, with JSON and a report: %v\n%s", err, stderr)
		}
		outcomes[stdout+string(sheet)] = true
	}
	if len(outcomes) != 1 {
		t.Error("the JSON or the report depends on the number of cores")
	}
	var errors, warnings []string
	for _, p := range summary.Errors {
		errors = append(errors, fmt.Sprint(p.Code, " ", p.At.Row))
	}
	for _, p := range summary.Warnings {
		warnings = append(warnings, fmt.Sprint(p.Code, " ", p.At.Row))
	}
	for _, lists := range [][2][]string{{errors, wantErrors}, {warnings, wantWarnings}} {
		if found, want := slices.Sorted(slices.Values(lists[0])), slices.Sorted(slices.Values(lists[1])); !slices.Equal(found, want) {
			t.Errorf("found %q\nwant  %q", found, want)
		}
	}
}

func TestTheCleanSampleGivesNoWarning(t *testing.T) {
	dir := t.TempDir()
	for _, rows := range []int{1, 2, 3, 7, 20, 100, 1000, 50_000} {
		newSampleTable(rows).save(t, dir, "clean.csv")
		mustRun(t, dir, "check", "clean.csv", "--strict", "--expect", strconv.Itoa(rows))
	}
}

func TestWarningsNeverPushErrorsOffTheScreen(t *testing.T) {
	dir, table := t.TempDir(), newSampleTable(1000)
	for row := 1; row <= 900; row++ {
		*table.cell(row, "Name") = "????"
	}
	for row := 901; row <= 950; row++ {
		*table.cell(row, "Total") = "#REF!"
	}
	*table.cell(1000, "Register No") = "100001"
	table.save(t, dir, "many.csv")
	_, screen, _ := tryRun(dir, "check", "many.csv")
	order := regexp.MustCompile(`(?s)warning: .*and 895 more.*error: .*#REF!.*and 45 more.*error: [^\n]*row 1001.*51 errors`)
	if lines := strings.Count(screen, "\n"); lines > 40 || !order.MatchString(screen) {
		t.Errorf("%d lines:\n%s", lines, screen)
	}
}
