package render_test

import (
	"errors"
	"strings"
	"testing"

	"precook/generator/check"
	"precook/generator/internal/render"
	"precook/generator/internal/result"
)

const windowsFile = `C:\100%\result.html`

func requireProblem(t *testing.T, err error, line int, words string) {
	t.Helper()
	problem, ok := errors.AsType[*check.Problem](err)
	if !ok || problem.At != (check.Place{File: windowsFile, Line: line}) || !strings.Contains(problem.Error(), words) || problem.Hint == "" {
		t.Errorf("got %v\nwant line %d and %q", err, line, words)
	}
}

func TestMistakesNameFileAndLine(t *testing.T) {
	for text, words := range map[string]string{
		"a\n{{.Nmae}}":   ".Number .Key .Name",
		"a\r\n{{.name}}": "write .Name",
		"a\n{{.School}}": `{{.Field "School"}}`,
		"a\n{{Name}}":    "begins with a dot",
		"a\n{{.fields}}": "no .fields",
		"{{if .Exam.Trial}}\n{{.Exam.Titel}}{{end}}":                 ".Title .Board",
		"{{.Subjects}}{{range .Legend}}\n{{.Mark}}{{end}}":           ".Label .Value",
		"{{range .Subjects}}\n{{.Total}}{{end}}":                     "$.Total",
		"{{range $s := .Subjects}}\n{{$s.Grade}}{{end}}":             ".Name .Mark",
		"{{with .Total}}\n{{.Mark}}{{end}}":                          "{{.}}",
		"a\n{{.Subjects.Name}}":                                      "{{range}}",
		"a\n{{(index .Subjects 0).Marks}}":                           "no .Marks",
		"a\n{{range .Name}}{{end}}":                                  "not a list",
		"a\n{{if ge .Total 35}}{{end}}":                              "marks are text",
		"a\n{{if not eq .Total \"\"}}{{end}}":                        "brackets",
		"a\n{{.Name .Total}}":                                        "of its own",
		"a\n{{.Field}}":                                              "one column",
		"a\n{{if .Name}}":                                            "{{end}}",
		"a\n{{.Name":                                                 "unclosed action",
		"a\n{{template \"row\" .}}":                                  "{{define}}",
		"{{template \"a\"}}{{define \"a\"}}\n{{.Name}}{{end}}":       "without data",
		"{{template \"a\" .Exam}}{{define \"a\"}}\n{{.Name}}{{end}}": "no .Name",
		"a\n<a href=\"{{.Key}}>\n":                                   "ends inside",
		"a\n{{if .Name}}<a href=\"{{end}}":                           "one branch",
		"a\n<a href=\"{{if .Name}}?{{else}}/{{end}}{{.Key}}\">":      "whole address",
		"a\n<p class=a\"b>\n{{.Name}}":                               "malformed",
		"a\ncaf\xe9":                                                 "UTF-8",
	} {
		t.Run(text, func(t *testing.T) {
			_, err := render.Parse(windowsFile, text, exam, fields, nil)
			requireProblem(t, err, 2, words)
			_, err = render.Page(windowsFile, text, result.NewPage(exam, fields))
			requireProblem(t, err, 2, words)
		})
	}
}

func TestEmptyTemplateIsAMistake(t *testing.T) {
	for _, text := range []string{"", "\uFEFF \n", `{{define "page"}}a{{end}}`} {
		_, err := render.Parse(windowsFile, text, exam, fields, nil)
		requireProblem(t, err, 1, "writes nothing")
	}
}

func TestFailureForOneCandidateNamesLineAndNumber(t *testing.T) {
	parsed, err := render.Parse(windowsFile, "a\n{{(index .Subjects 3).Mark}}", exam, fields, nil)
	if err != nil {
		t.Fatal(err)
	}
	withheld := result.Candidate{Number: "A17", Status: result.Withheld}
	_, err = parsed.Prepare(append(english.candidates(1, 1), withheld))
	requireProblem(t, err, 2, "register number A17")
	_, _, err = newWorker(t, parsed, english.candidates(1, 1)).HTML(&withheld)
	requireProblem(t, err, 2, "register number A17")
}

func TestUnknownColumnsAndWordsAreWarnings(t *testing.T) {
	var warnings []check.Problem
	text := "{{.Field \"SCHOOL\"}}{{.Field \"Hindi\"}}\n{{.Exam.Text.totl}}\n{{.Field \"Caste\"}}"
	parsed, err := render.Parse(windowsFile, text, exam, fields, func(p check.Problem) { warnings = append(warnings, p) })
	if err != nil {
		t.Fatal(err)
	}
	newWorker(t, parsed, english.candidates(1, 1))
	if len(warnings) != 2 {
		t.Fatalf("warnings: %v", warnings)
	}
	requireProblem(t, &warnings[0], 2, "total")
	requireProblem(t, &warnings[1], 3, `"Caste"`)
}

func TestPageTakesAnyDataAndDropsTheByteOrderMark(t *testing.T) {
	page, err := render.Page("404.html", "\uFEFF<p>{{.Exam.Title}} {{.Count}}", map[string]any{"Exam": &result.Exam{Title: "<A>"}, "Count": 2})
	if want := "<p>&lt;A&gt; 2"; err != nil || string(page) != want {
		t.Errorf("got %q, %v; want %q", page, err, want)
	}
}
