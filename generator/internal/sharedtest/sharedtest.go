// Package sharedtest finds what the generator's tests need from outside the
// project. A test skips when that is missing, and fails instead with CI=true.
package sharedtest

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Path returns a path in the folder of public test files beside the project.
func Path(t testing.TB, elem ...string) string {
	t.Helper()
	root, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	for !exists(filepath.Join(root, "go.mod")) && root != filepath.Dir(root) {
		root = filepath.Dir(root)
	}
	shared := filepath.Join(root, "..", "shared")
	if !exists(shared) {
		missing(t, "the folder ../shared")
	}
	return filepath.Join(shared, filepath.Join(elem...))
}

// Program returns the path of an installed program.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		missing(t, name)
	}
	return path
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf("%s is missing", what)
	}
	t.Skipf("skipped because %s is missing", what)
}
