package htmltable

import (
	"bufio"
	"context"
	"errors"
	"io"

	"golang.org/x/net/html"

	"precook/generator/check"
	"precook/generator/internal/source"
)

// tokens reads a page token by token, and knows where each starts and ends.
type tokens struct {
	*html.Tokenizer
	ctx context.Context
	span
	count int
}

func (b *book) tokens(ctx context.Context, offset int64) (*tokens, error) {
	file := io.NewSectionReader(b.in.Data, b.bom, b.in.Size-b.bom)
	r, err := io.Reader(file), error(nil)
	if b.wide.Encoding == nil {
		_, err = file.Seek(offset, io.SeekStart)
	} else {
		r = b.wide.NewDecoder().Reader(file)
		_, err = io.CopyN(io.Discard, r, offset)
	}
	t := &tokens{Tokenizer: html.NewTokenizer(bufio.NewReaderSize(r, 64<<10)), ctx: ctx, span: span{offset, offset}}
	t.SetMaxBuf(source.MaxRowBytes)
	return t, err
}

// next returns html.ErrorToken with no error at the end of the file.
func (t *tokens) next(at check.Place) (html.TokenType, error) {
	if t.count++; t.count%4096 == 1 && t.ctx.Err() != nil {
		return html.ErrorToken, t.ctx.Err()
	}
	kind := t.Next()
	t.span = span{t.end, t.end + int64(len(t.Raw()))}
	switch {
	case kind != html.ErrorToken, t.Err() == io.EOF:
		return kind, nil
	case errors.Is(t.Err(), html.ErrBufferExceeded):
		return kind, source.OverLimit(at, source.MaxCellBytes, "bytes in one cell")
	}
	return kind, t.Err()
}
