// Package formats opens a results file of any kind that precook reads. It
// takes off wrappers, and tells the format by content and never by name.
package formats

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"os"
	"slices"

	"precook/generator/check"
	"precook/generator/internal/source"
	"precook/generator/internal/source/charset"
)

// Options are what the user says about a file. All may be left out.
type Options struct {
	Encoding string
	// Password is called only for an encrypted file.
	Password func() (string, error)
	Warn     func(check.Problem)
	// Stdin is read for the path "-". Nil means os.Stdin.
	Stdin io.Reader
}

// A File is an open results file.
type File struct {
	source.Book
	Name   string // as messages should call it
	Format string // such as "Excel workbook"
	Size   int64  // as given, before any unpacking

	given   io.ReaderAt
	path    string
	opened  os.FileInfo // nil for a stream
	closers []io.Closer
}

// Open opens the file at path, or standard input for "-". What the user can
// mend is a *check.Problem.
func Open(ctx context.Context, path string, opts Options) (*File, error) {
	if opts.Encoding != "" {
		if _, err := charset.ByName(opts.Encoding); err != nil {
			return nil, err
		}
	}
	f := &File{Name: path, path: path}
	if err := f.open(ctx, opts); err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

func (f *File) open(ctx context.Context, opts Options) error {
	if err := f.openBytes(ctx, opts.Stdin); err != nil {
		return err
	}
	in := source.Input{
		Name: f.Name, Data: f.given, Size: f.Size,
		Encoding: opts.Encoding, Password: opts.Password, Sibling: f.sibling, Warn: opts.Warn,
	}
	if in.Warn == nil {
		in.Warn = func(check.Problem) {}
	}
	u := &unpacker{file: f, limit: source.MaxExpanded(f.Size)}
	found, err := u.open(ctx, in, 0)
	if err != nil {
		return err
	}
	f.Book, f.Name, f.Format = found.Book, found.name, found.format
	return nil
}

// SHA256 is the hash, in hex, of the file as it was given. It may run beside a Scan.
func (f *File) SHA256() (string, error) {
	hash := sha256.New()
	if _, err := io.CopyBuffer(hash, io.NewSectionReader(f.given, 0, f.Size), make([]byte, 256<<10)); err != nil {
		return "", cannotOpen(f.path, err)
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}

// Unchanged returns a *check.Problem if the file was written to or replaced
// since Open, in which case its rows may be a mix of two versions.
func (f *File) Unchanged() error {
	if f.opened == nil {
		return nil
	}
	now, err := os.Stat(f.path)
	if err == nil && os.SameFile(now, f.opened) && now.Size() == f.opened.Size() && now.ModTime().Equal(f.opened.ModTime()) {
		return nil
	}
	return &check.Problem{
		Code: "file-changed",
		At:   check.Place{File: f.path},
		Text: "the file changed while it was being read",
		Hint: "wait until it is fully saved or copied, then run the command again",
	}
}

// Close closes the file and frees whatever was unpacked from it.
func (f *File) Close() error {
	var errs []error
	for _, c := range slices.Backward(f.closers) {
		errs = append(errs, c.Close())
	}
	f.closers = nil
	return errors.Join(errs...)
}
