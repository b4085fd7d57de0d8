//go:build !reference

package render_test

import (
	"bytes"
	"compress/gzip"
	"os/exec"
	"testing"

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
