//go:build !windows

package scratch

import (
	"errors"
	"os"
	"syscall"
)

const chooseAnother = "choose another folder with: export TMPDIR=/path/to/folder"

func createUnnamed(dir string) (*os.File, error) {
	f, err := os.CreateTemp(dir, "precook-*")
	if err != nil {
		return nil, err
	}
	if err := os.Remove(f.Name()); err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

func isFull(err error) bool {
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT)
}
