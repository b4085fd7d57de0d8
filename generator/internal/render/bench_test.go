package render_test

import (
	"testing"

	"precook/generator/internal/render"
	"precook/generator/internal/result"
)

type method = func(*render.Worker, *result.Candidate) ([]byte, []byte, error)

// formats are the files whose size and speed are promised.
var formats = []struct {
	name   string
	load   func(testing.TB) *render.Template
	render method
}{
	{"built-in", builtIn, (*render.Worker).HTML},
	{"portal", portal, (*render.Worker).HTML},
	{"JSON", builtIn, (*render.Worker).JSON},
}

// BenchmarkRender measures the plain path when built with -tags reference.
func BenchmarkRender(b *testing.B) {
	for _, format := range formats {
		for _, board := range boards {
			b.Run(format.name+"/"+board.name, func(b *testing.B) {
				candidates := board.candidates(2, 1000)
				worker := newWorker(b, format.load(b), board.candidates(1, 500))
				var plain []byte
				for i := 0; b.Loop(); i++ {
					_, plain, _ = format.render(worker, &candidates[i%len(candidates)])
				}
				b.ReportMetric(float64(len(plain)), "B/page")
			})
		}
	}
}

func BenchmarkParseAndPrepare(b *testing.B) {
	samples := english.candidates(1, 500)
	for name, load := range realTemplates {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				newWorker(b, load(b), samples)
			}
		})
	}
}
