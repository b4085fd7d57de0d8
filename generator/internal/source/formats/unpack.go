package formats

import (
	"bufio"
	"compress/bzip2"
	"context"
	"io"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"precook/generator/check"
	"precook/generator/internal/scratch"
	"precook/generator/internal/source"
)

const (
	maxWrappers   = 4
	maxZstdWindow = 128 << 20 // what the zstd command itself accepts
)

// An unpacker opens a file through its wrappers. All that it unpacks goes into
// one scratch file, within one limit.
type unpacker struct {
	file        *File
	scratch     *scratch.File
	used, limit int64
}

// An opened book is closed with the File.
type opened struct {
	source.Book
	name, format string
}

func (u *unpacker) open(ctx context.Context, in source.Input, depth int) (opened, error) {
	if depth > maxWrappers {
		return opened{}, source.OverLimit(placeOf(in), maxWrappers, "archives inside one another")
	}
	format, err := detect(in)
	switch {
	case err != nil:
		return opened{}, err
	case format.archive != nil:
		return u.openArchive(ctx, in, format.archive, depth)
	case format.decompress != nil:
		return u.openCompressed(ctx, in, format, depth)
	case format.open == nil:
		return opened{}, format.unsupported(in)
	}
	book, err := format.open(ctx, in)
	if err != nil {
		return opened{}, err
	}
	u.file.closers = append(u.file.closers, book)
	return opened{fullSheetWatch{book, in}, in.Name, format.name}, nil
}

func (u *unpacker) openCompressed(ctx context.Context, in source.Input, wrapper format, depth int) (opened, error) {
	stream, err := wrapper.decompress(bufio.NewReaderSize(io.NewSectionReader(in.Data, 0, in.Size), 64<<10))
	if err != nil {
		return opened{}, cannotUnpack(in.Name, err)
	}
	defer stream.Close()
	content, err := u.keep(ctx, in.Name, stream)
	if err != nil {
		return opened{}, err
	}
	in.Data, in.Size = content, content.Size()
	found, err := u.open(ctx, in, depth+1)
	if err != nil {
		return opened{}, err
	}
	found.Book = withPlainName(found.Book, in.Name)
	found.format += ", compressed with " + wrapper.name
	return found, nil
}

// withPlainName names the table of marks.csv.gz "marks", not "marks.csv".
func withPlainName(book source.Book, file string) source.Book {
	tables := book.Tables()
	if len(tables) != 1 || withoutPacking(file) == file || !strings.HasSuffix(stem(file), tables[0].Name) {
		return book
	}
	table := tables[0]
	table.Name = stem(table.Name)
	return &collection{tables: []source.Table{table}, homes: []home{{book, 0}}}
}

// keep copies a stream to the end of the scratch file.
func (u *unpacker) keep(ctx context.Context, name string, stream io.Reader) (_ *io.SectionReader, err error) {
	if u.scratch == nil {
		if u.scratch, err = scratch.Create(); err != nil {
			return nil, err
		}
		u.file.closers = append(u.file.closers, u.scratch)
	}
	start, buf := u.used, make([]byte, 256<<10)
	for ctx.Err() == nil {
		n, readErr := stream.Read(buf)
		if u.used += int64(n); u.used > u.limit {
			return nil, u.tooLarge(name)
		}
		if _, err := u.scratch.Write(buf[:n]); err != nil {
			return nil, err
		}
		if readErr == io.EOF {
			return io.NewSectionReader(u.scratch, start, u.used-start), nil
		}
		if readErr != nil {
			return nil, cannotUnpack(name, readErr)
		}
	}
	return nil, ctx.Err()
}

func (u *unpacker) tooLarge(name string) *check.Problem {
	p := source.OverLimit(check.Place{File: name}, u.limit, "bytes when unpacked")
	p.Hint = "if the results really are that large, " + unpackFirst
	return p
}

func cannotUnpack(name string, err error) *check.Problem {
	return source.Damaged(check.Place{File: name}, "the file cannot be unpacked to its end (%v)", err)
}

func gunzip(r io.Reader) (io.ReadCloser, error) { return gzip.NewReader(r) }

func bunzip(r io.Reader) (io.ReadCloser, error) { return io.NopCloser(bzip2.NewReader(r)), nil }

func unzstd(r io.Reader) (io.ReadCloser, error) {
	decoder, err := zstd.NewReader(r, zstd.WithDecoderMaxWindow(maxZstdWindow))
	if err != nil {
		return nil, err
	}
	return decoder.IOReadCloser(), nil
}

func placeOf(in source.Input) check.Place { return check.Place{File: in.Name} }
