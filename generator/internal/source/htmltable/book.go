// Package htmltable reads the tables of a web page as a stream. Web
// applications often export one under the name .xls, since Excel opens it.
//
// Each table that has text is a sheet. A table of one row inside a cell is
// only layout, and counts as that cell's text.
package htmltable

import (
	"context"
	"io"

	"precook/generator/check"
	"precook/generator/internal/source"
	"precook/generator/internal/source/charset"
)

type book struct {
	in source.Input
	// wide is UTF-16 or UTF-32, which is decoded before its tags are read.
	// Otherwise the tags are ASCII, and only the cells need decoding.
	wide, encoding charset.Charset
	bom            int64

	tables  []source.Table
	spans   []span          // of each table
	ends    map[int64]int64 // of each table, by its start
	classes map[string]style
}

// A span is where a table's tags start and end in the text that is tokenized.
type span struct{ start, end int64 }

// Open lists the tables, which takes a pass over the whole file.
func Open(ctx context.Context, in source.Input) (source.Book, error) {
	b := &book{in: in, ends: map[int64]int64{}, classes: map[string]style{}}
	if err := b.readEncodingMark(); err != nil {
		return nil, err
	}
	page, err := b.tokens(ctx, 0)
	if err != nil {
		return nil, err
	}
	if err := (&survey{book: b, page: page}).run(); err != nil {
		return nil, err
	}
	return b, nil
}

func (b *book) Tables() []source.Table { return b.tables }

func (b *book) Close() error { return nil }

func (b *book) place() check.Place { return check.Place{File: b.in.Name} }

// readEncodingMark sets the encoding if the user or the first bytes settle it.
func (b *book) readEncodingMark() (err error) {
	head := make([]byte, min(b.in.Size, 256))
	if _, err := io.ReadFull(io.NewSectionReader(b.in.Data, 0, b.in.Size), head); err != nil {
		return err
	}
	found := charset.Detect(head)
	b.bom = int64(found.BOM)
	if found.BOM > 0 || found.Wide() {
		b.encoding = found.Charset
	} else if b.in.Encoding != "" {
		if b.encoding, err = charset.ByName(b.in.Encoding); err != nil {
			return err
		}
	}
	if b.encoding.Wide() {
		b.wide, b.encoding = b.encoding, charset.UTF8
	}
	return nil
}
