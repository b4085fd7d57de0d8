package report_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"precook/generator"
)

// Every value that the sheet must not show has 777 in it.
const (
	results = `Register No,Name,Phone,PIN,English,Physics,Total,Result
101,<script>Asha,77700001,77711,60,70,130,Passed
102,Binu,77700002,77712,55,65,120,Passed
103,Chitra,77700003,77713,20,35,55,<i>Failed
104,Dev,77700004,77714,777,7777,17777,Rank 777
105,Esha,77700005,77715,40,50,90,Passed
`
	config = `[exam]
title = "<u>Finals"
[privacy]
secret_column = "PIN"
[withheld]
numbers = ["104"]
`
)

func sheetOf(t *testing.T, table, config string) (sheet string, failed bool) {
	t.Chdir(t.TempDir())
	if err := errors.Join(os.WriteFile("results.csv", []byte(table), 0o666), os.WriteFile("precook.toml", []byte(config), 0o666)); err != nil {
		t.Fatal(err)
	}
	input := generator.Input{Paths: []string{"results.csv"}, Config: "precook.toml"}
	_, err := generator.CheckAndReport(t.Context(), generator.Options{Input: input}, "sheet.html")
	text, readErr := os.ReadFile("sheet.html")
	if readErr != nil {
		t.Fatal(err, readErr)
	}
	sheet = string(text)
	for _, input := range []string{table, config} {
		before, after, found := strings.Cut(sheet, fmt.Sprintf("%x", sha256.Sum256([]byte(input))))
		if sheet = before + after; !found {
			t.Error("the sheet lacks an input's SHA-256")
		}
	}
	return sheet, err != nil
}

func TestTheSheetHasEveryPart(t *testing.T) {
	sheet, failed := sheetOf(t, results, config)
	for _, want := range []string{
		"Candidates: 5 · Withheld: 1", "<bdi>Passed</bdi><td class=n>3<td class=n>60.00%", "<td>results.csv<td class=n>6<td class=n>5",
		"<bdi>English, Physics</bdi>", "<bdi>Phone</bdi><td>private", "<bdi>PIN</bdi><td>the secret", "4 from 20 to 60, median 40",
		`<iframe sandbox title="Sample page: Passed"`, `<iframe sandbox title="Sample page: Withheld"`, "Controller of examinations",
	} {
		if !strings.Contains(sheet, want) {
			t.Errorf("the sheet lacks %s", want)
		}
	}
	if failed || strings.Contains(sheet, "<script") || strings.Contains(sheet, "<i>") || strings.Contains(sheet, "<u>") {
		t.Errorf("the check failed (%v), or a board's text became markup", failed)
	}
}

func TestTheSheetShowsNothingPrivate(t *testing.T) {
	const bands = "[[bands]]\ncolumn = 'Total'\ngives = 'Class'\nbelow = 'C'\nsteps = [{from = 100, text = 'A'}]\n"
	for name, c := range map[string]struct{ table, config, code string }{
		"clean":                {results, config, "No error"},
		"a row of a footer":    {results + ",Left school,77700006,,,,,\n", config, "skipped-row"},
		"a shifted row":        {results + "7.7777E+11,Faiz,77700006,77716,40,50,90,Passed\n", config, "damaged-number"},
		"no header":            {results[strings.Index(results, "\n")+1:], config, "no-header"},
		"a withheld bad total": {strings.Replace(results, "17777", "777x", 1), config + bands, "not-a-number"},
		"an unclosed quote":    {strings.Replace(results, "77713", `"77713`, 1), config, "unclosed-quote"},
		"no secret":            {strings.Replace(results, "77712", "", 1), config, "Candidates: 4 "},
		"a stray Withheld":     {strings.Replace(results, "90,Passed", "90,Withheld", 1), config, "the result of 105 is Withheld"},
		"a withheld duplicate": {results + "104,Dev,77700004,77714,777,7778,17777,Passed\n", config, "duplicate-number"},
	} {
		t.Run(name, func(t *testing.T) {
			sheet, _ := sheetOf(t, c.table, c.config)
			if at := strings.Index(sheet, "777"); at >= 0 {
				t.Errorf("the sheet shows %s", sheet[at-60:at+20])
			}
			if !strings.Contains(sheet, c.code) {
				t.Errorf("the sheet lacks %s", c.code)
			}
		})
	}
}
