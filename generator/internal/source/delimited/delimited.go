// Package delimited reads CSV and its kin as people save them: with any usual
// separator, line end and encoding.
package delimited

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"strings"

	"precook/generator/internal/source"
	"precook/generator/internal/source/charset"
)

type book struct {
	in      source.Input
	text    *charset.Text
	dialect dialect
}

// Open finds the file's separator from its first rows. A file that has none,
// such as a printout in fixed columns, is one column of lines.
func Open(_ context.Context, in source.Input) (source.Book, error) {
	text, err := charset.OpenText(in)
	if err != nil {
		return nil, err
	}
	return &book{in: in, text: text, dialect: sniff(text.NewReader())}, nil
}

func (b *book) Tables() []source.Table {
	name := filepath.Base(b.in.Name)
	return []source.Table{{Name: strings.TrimSuffix(name, filepath.Ext(name)), Kind: source.Text}}
}

func (b *book) Close() error { return nil }

func (b *book) Scan(ctx context.Context, _ int, visit func(*source.Row) error) (source.Layout, error) {
	err := b.scan(ctx, visit)
	if errors.Is(err, source.ErrStop) {
		err = nil
	}
	return source.Layout{}, err
}

func (b *book) scan(ctx context.Context, visit func(*source.Row) error) error {
	reader := b.text.NewReader()
	p := newParser(b.dialect, b.in.Name, b.in.Warn)
	var buf []byte
	for atEnd := false; !atEnd; {
		if err := ctx.Err(); err != nil {
			return err
		}
		var readErr error
		buf, readErr = refill(reader, buf)
		atEnd = readErr == io.EOF
		p.row.Progress = float32(reader.Offset()) / float32(max(1, b.in.Size))
		used, err := p.parse(buf, atEnd, visit)
		if err != nil {
			return err
		}
		buf = buf[:copy(buf, buf[used:])]
		if readErr != nil && !atEnd {
			return reader.Charset().Explain(readErr, p.placeAfter(buf))
		}
	}
	return nil
}

// refill at least doubles the unfinished row in buf, so that a long row is
// parsed again only a few times.
func refill(reader *charset.Reader, buf []byte) (_ []byte, err error) {
	for want := 2 * len(buf); err == nil && len(buf) <= want; {
		buf, err = reader.Next(buf)
	}
	return buf, err
}
