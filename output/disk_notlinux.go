//go:build !linux

package output

import (
	"os"
	"path/filepath"
)

func startWriteback(*os.File, int64, int64) {}

func createIn(folder *os.File, name string, content []byte) error {
	return os.WriteFile(filepath.Join(folder.Name(), name), content, 0o666)
}
