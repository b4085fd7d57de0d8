//go:build !reference

package render

import (
	"strings"
	"testing"

	"precook/generator/internal/result"
)

func TestCompareNoticesADifference(t *testing.T) {
	exam, samples := &result.Exam{Title: "before"}, []result.Candidate{{Number: "17"}}
	parsed, err := Parse("result.html", "{{.Exam.Title}}", exam, nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	renderer, err := parsed.Prepare(samples)
	if err != nil {
		t.Fatal(err)
	}
	requireFault := func(w *Worker, words string) {
		t.Helper()
		if err := w.Compare(&samples[0]); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want %q", err, words)
		}
	}
	worker := renderer.NewWorker()
	worker.json.write = worker.html.write
	requireFault(worker, "JSON of register number 17 differs")
	exam.Title = "after" // the compiled page still has the old one
	requireFault(renderer.NewWorker(), "page of register number 17 differs")
}
