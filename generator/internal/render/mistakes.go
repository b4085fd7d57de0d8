package render

import (
	"regexp"
	"strconv"

	"precook/generator/check"
)

// rootName stands for the file in Go's messages, where a real path's colons
// and percent signs would be misread.
const rootName = "(page)"

var goMessage = regexp.MustCompile(`(?s)^(?:html/)?template: ?(?:[^:]*:(?:(\d+):)?(?:\d+:)? )?(?:executing "[^"]*" )?(.*)$`)

// explain turns an error of html/template into a problem with its place.
func explain(file string, err error) *check.Problem {
	problem := &check.Problem{Code: "template", At: check.Place{File: file}, Text: err.Error()}
	if match := goMessage.FindStringSubmatch(problem.Text); match != nil {
		problem.At.Line, _ = strconv.Atoi(match[1])
		problem.Text = match[2]
	}
	return problem
}
