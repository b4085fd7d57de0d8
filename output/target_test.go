package output

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestBuildGoesThroughALinkThatLeadsNowhereYet(t *testing.T) {
	eachStore(t, func(t *testing.T, path string) {
		link := filepath.Join(filepath.Dir(path), "link-"+filepath.Base(path))
		if err := os.Symlink(filepath.Base(path), link); err != nil {
			t.Skipf("skipped because links cannot be made: %v", err)
		}
		publishEdition(t, link, Sharded, "first")
		wantEdition(t, path, "first")
		wantEdition(t, link, "first")
	})
}

func TestWorkingFolderIsNotReplaced(t *testing.T) {
	path := filepath.Join(t.TempDir(), "site")
	publishEdition(t, path, Sharded, "first")
	publishEdition(t, path, Sharded, "second")
	t.Chdir(path)
	_, claimErr := Claim(".")
	_, rollbackErr := Rollback(".", true)
	for _, err := range []error{claimErr, rollbackErr} {
		if err == nil || !strings.Contains(err.Error(), "working in") {
			t.Errorf("got %v", err)
		}
	}
	wantEdition(t, path, "second")
}

func TestMountPointIsRefusedBeforeTheBuild(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("skipped because it needs a known mount point")
	}
	if err := swappable("/proc"); err == nil || !strings.Contains(err.Error(), "top of a disk") {
		t.Errorf("got %v", err)
	}
}
