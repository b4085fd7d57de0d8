package formats

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"

	"precook/generator/check"
	"precook/generator/internal/scratch"
)

// openBytes sets f.given and f.Size.
func (f *File) openBytes(ctx context.Context, stdin io.Reader) error {
	if f.path == "-" {
		f.Name = "standard input"
		if stdin == nil {
			stdin = os.Stdin
		}
		return f.keepStream(ctx, stdin)
	}
	file, info, err := f.openOnDisk(f.path)
	switch {
	case err != nil:
		return cannotOpen(f.path, err)
	case info.IsDir():
		return &check.Problem{
			Code: "unreadable-file", At: check.Place{File: f.path},
			Text: "this is a folder, not a file",
			Hint: "name the results file inside it",
		}
	case !info.Mode().IsRegular():
		return f.keepStream(ctx, file)
	}
	f.given, f.Size, f.opened = file, info.Size(), info
	return nil
}

func (f *File) openOnDisk(path string) (*os.File, fs.FileInfo, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, nil, err
	}
	f.closers = append(f.closers, file)
	info, err := file.Stat()
	return file, info, err
}

// keepStream copies a pipe to disk, since tables are read more than once.
func (f *File) keepStream(ctx context.Context, stream io.Reader) error {
	kept, err := scratch.Create()
	if err != nil {
		return err
	}
	f.closers = append(f.closers, kept)
	f.given = kept
	copied := make(chan error, 1)
	var size int64
	go func() { // a read from a silent pipe cannot be interrupted, only left behind
		var err error
		size, err = kept.ReadFrom(stream)
		copied <- err
	}()
	select {
	case err := <-copied:
		f.Size = size
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (f *File) sibling(ext string) (*io.SectionReader, error) {
	if f.opened == nil {
		return nil, fs.ErrNotExist
	}
	dir := filepath.Dir(f.path)
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if isSibling(entry.Name(), filepath.Base(f.path), ext) {
			file, info, err := f.openOnDisk(filepath.Join(dir, entry.Name()))
			if err != nil {
				return nil, err
			}
			return io.NewSectionReader(file, 0, info.Size()), nil
		}
	}
	return nil, fs.ErrNotExist
}

func isSibling(candidate, name, ext string) bool {
	return strings.EqualFold(candidate, stem(withoutPacking(name))+ext)
}

func stem(name string) string { return strings.TrimSuffix(name, filepath.Ext(name)) }

// withoutPacking turns marks.csv.gz into marks.csv.
func withoutPacking(name string) string {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".gz", ".zst", ".bz2":
		return stem(name)
	}
	return name
}

func cannotOpen(path string, err error) *check.Problem {
	p := &check.Problem{Code: "unreadable-file", At: check.Place{File: path}}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		p.Code, p.Text, p.Hint = "missing-file", "there is no such file", missingHint(path)
	case isLocked(err):
		p.Code, p.Text = "locked-file", "another program has the file open and will not share it"
		p.Hint = "close it in Excel or Access, then run the command again"
	case errors.Is(err, fs.ErrPermission):
		p.Text, p.Hint = "you are not allowed to read this file", "ask its owner for a copy, or for permission to read it"
	default:
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err
		}
		p.Text, p.Hint = "the file cannot be read: "+err.Error(), "copy it to this computer's own disk and try again"
	}
	return p
}

func isLocked(err error) bool {
	const sharingViolation, lockViolation = syscall.Errno(32), syscall.Errno(33)
	return runtime.GOOS == "windows" && (errors.Is(err, sharingViolation) || errors.Is(err, lockViolation))
}

// missingHint looks for the usual slip: Windows hides a name's extension.
func missingHint(path string) string {
	dir, name := filepath.Split(path)
	entries, _ := os.ReadDir(filepath.Clean(dir))
	for _, entry := range entries {
		other := stem(entry.Name())
		if !entry.IsDir() && other != "" && (strings.EqualFold(other, name) || strings.EqualFold(other, stem(name))) {
			return "did you mean " + dir + entry.Name() + "?"
		}
	}
	return "check the name and the folder; a name with spaces needs quotation marks around it"
}
