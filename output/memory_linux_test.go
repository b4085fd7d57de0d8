package output

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// readsAround asks the kernel about the first mapping of a file.
func readsAround(t *testing.T, path string) bool {
	t.Helper()
	maps, err := os.ReadFile("/proc/self/smaps")
	_, mapping, found := strings.Cut(string(maps), filepath.Base(path)+"\n")
	if err != nil || !found {
		t.Fatalf("%s is not mapped: %v", path, err)
	}
	_, rest, _ := strings.Cut(mapping, "VmFlags:")
	flags, _, _ := strings.Cut(rest, "\n")
	return !strings.Contains(flags, " rr")
}

func TestAZipLargerThanMemoryIsReadAResultAtATime(t *testing.T) {
	defer func(real string) { meminfo = real }(meminfo)
	for total, fits := range map[string]bool{"1": false, "8000000": true} {
		path := filepath.Join(t.TempDir(), "in-"+total+".zip")
		publishEdition(t, path, Sharded, "first")
		meminfo = path + ".meminfo"
		if err := os.WriteFile(meminfo, []byte("MemTotal: "+total+" kB\nMemAvailable: 1 kB\n"), 0o666); err != nil {
			t.Fatal(err)
		}
		site, err := Open(path)
		if err != nil {
			t.Fatal(err)
		}
		defer site.Close()
		if err := site.Preload(t.Context()); (err == nil) != fits || readsAround(t, path) != fits {
			t.Errorf("with %s kB: preloading gave %v, and reading around is %t", total, err, readsAround(t, path))
		}
		if page, err := site.Result(HTML, "7"); string(page) != "first page 7" {
			t.Errorf("with %s kB: got %q, %v", total, page, err)
		}
		zip := site.store.(*zipReader)
		for job, readInOrder := range map[string]func() error{
			"listing":   func() error { _, err := site.Addresses(); return err },
			"verifying": zip.verifyStructure,
		} {
			setReadAround(zip.entries, false)
			if err := readInOrder(); err != nil || !readsAround(t, path) {
				t.Errorf("with %s kB: %s does not read around: %v", total, job, err)
			}
		}
	}
}
