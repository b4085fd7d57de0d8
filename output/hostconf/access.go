package hostconf

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
)

// accessWarnings names the first thing that keeps other accounts out of a
// site. A server that root starts does its work as such an account.
func accessWarnings(root string, isFolder bool) []string {
	if runtime.GOOS == "windows" {
		return nil
	}
	const enter, read = 0o001, 0o004
	const consequence = "so a server that runs under one will answer 503 to everybody"
	real, _ := filepath.EvalSymlinks(root)
	for _, folder := range []string{root, real} {
		if !isFolder {
			folder = filepath.Dir(folder)
		}
		for ; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
			if othersLack(folder, enter) {
				return []string{fmt.Sprintf("other accounts may not enter %s, %s\n  move the site to a place such as /srv, or allow it with chmod o+x, or name an account with --user", folder, consequence)}
			}
		}
	}
	if othersLack(filepath.Join(root, "manifest.json"), read) {
		return []string{fmt.Sprintf("other accounts may not read the files in %s\n  build it with umask 022, or name an account with --user", root)}
	}
	return nil
}

func othersLack(path string, permission os.FileMode) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode()&permission == 0
}
