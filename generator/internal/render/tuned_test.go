//go:build !reference

package render_test

import (
	"bytes"
	"compress/gzip"
	"os/exec"
	"testing"

	"precook/generator/internal/render"
	"precook/generator/internal/result"
	"precook/generator/internal/sharedtest"
)

func TestCommonTemplatesAreTuned(t *testing.T) {
	for name, text := range tunedTemplates {
		if slow := parse(t, text).Slow(); slow != nil {
			t.Errorf("%s: %v", name, slow)
		}
	}
	for name, load := range realTemplates {
		t.Run(name, func(t *testing.T) {
			if slow := load(t).Slow(); slow != nil {
				t.Error(slow)
			}
		})
	}
}

func TestSlowNamesTheLine(t *testing.T) {
	for name, text := range slowTemplates {
		if slow := parse(t, text).Slow(); slow == nil || slow.At.File != "result.html" || slow.At.Line != 2 || slow.Hint == "" {
			t.Errorf("%s: %v", name, slow)
		}
	}
}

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

func TestSizeIsNearGzipLevel6(t *testing.T) {
	var level6 bytes.Buffer
	compressor, _ := gzip.NewWriterLevel(&level6, 6)
	for _, format := range formats {
		for _, b := range boards {
			t.Run(format.name+"/"+b.name, func(t *testing.T) {
				worker, size := newWorker(t, format.load(t), b.candidates(1, 200)), 0
				level6.Reset()
				others := b.candidates(2, 20)
				for _, c := range others {
					packed, plain, err := format.render(worker, &c)
					if err != nil {
						t.Fatal(err)
					}
					size += len(packed)
					compressor.Reset(&level6)
					compressor.Write(plain)
					compressor.Close()
				}
				ratio := float64(size) / float64(level6.Len())
				t.Logf("%d bytes a page, %.3f times level 6", size/len(others), ratio)
				if ratio > 1.15 {
					t.Fail()
				}
			})
		}
	}
}

func TestPagesNeedNoAllocation(t *testing.T) {
	candidates := append(boards[2].candidates(1, 5), boards[3].candidates(1, 5)...)
	for _, format := range formats {
		t.Run(format.name, func(t *testing.T) {
			worker := newWorker(t, format.load(t), candidates[:5])
			allocations := testing.AllocsPerRun(3, func() {
				for i := range candidates {
					if _, _, err := format.render(worker, &candidates[i]); err != nil {
						t.Fatal(err)
					}
				}
			})
			if allocations > 0 {
				t.Errorf("%v allocations", allocations)
			}
		})
	}
}

func TestSameSamplesGiveSameBytesThatGzipAccepts(t *testing.T) {
	program := sharedtest.Program(t, "gzip")
	site := func() (members []byte) {
		for _, format := range formats {
			worker := newWorker(t, format.load(t), english.candidates(1, 50))
			for _, b := range boards {
				packed, _, err := format.render(worker, &b.candidates(2, 1)[0])
				if err != nil {
					t.Fatal(err)
				}
				members = append(members, packed...)
			}
		}
		return members
	}
	members := site()
	if !bytes.Equal(members, site()) {
		t.Error("a second build gave other bytes")
	}
	command := exec.Command(program, "-t")
	command.Stdin = bytes.NewReader(members)
	if out, err := command.CombinedOutput(); err != nil || len(out) > 0 {
		t.Errorf("gzip -t: %v: %s", err, out)
	}
}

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
