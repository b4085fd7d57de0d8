package sqldump

import (
	"bytes"
	"context"
	"fmt"

	"precook/generator/check"
	"precook/generator/internal/source"
	"precook/generator/internal/source/charset"
)

// A script is the file as a run of bytes in which ASCII means ASCII. Offsets
// count in that run. It is decoded as a whole only where that is needed, since
// a dump may hold binary values among its text.
type script struct {
	in      source.Input
	text    *charset.Text
	whole   charset.Charset // how the file is decoded as a whole, or Raw
	marks   []mark
	dialect dialect
	maker   maker
}

// A mark ties an offset in the script to one in the file.
type mark struct{ script, file int64 }

func openScript(ctx context.Context, in source.Input) (*script, error) {
	text, err := charset.OpenText(in)
	if err != nil {
		return nil, err
	}
	sc := &script{in: in, text: text, whole: charset.Raw, marks: []mark{{0, text.Start}}}
	if text.Marked.Wide() {
		sc.whole = text.Marked
	}
	w := &window{ctx: ctx, script: sc}
	w.seek(0)
	w.has(sniffBytes)
	sc.dialect, sc.maker = sniffDialect(w.buf), sniffMaker(w.buf)
	if c := sc.charsetOver(declaredCharset(w.buf)); c.HidesASCII() {
		sc.whole, sc.marks = c, sc.marks[:1]
	}
	return sc, nil
}

// charsetOver is the encoding that holds when the script declares one.
func (sc *script) charsetOver(declared charset.Charset) charset.Charset {
	switch {
	case sc.whole != charset.Raw, sc.text.Marked != charset.Raw:
		return charset.UTF8
	case sc.text.Chosen != charset.Raw:
		return sc.text.Chosen
	}
	return declared
}

// A fault is a problem whose line is not counted yet, as few ever need to be.
type fault struct {
	problem check.Problem
	offset  int64
}

func (f *fault) Error() string { return f.problem.Error() }

func (f fault) in(table string) *fault {
	f.problem.At.Table = table
	return &f
}

func damaged(offset int64, format string, args ...any) *fault {
	return &fault{*source.Damaged(check.Place{}, format, args...), offset}
}

func overLimit(offset, limit int64, what string) *fault {
	return &fault{*source.OverLimit(check.Place{}, limit, what), offset}
}

// unsupported is for sound SQL whose outcome only a database knows.
func unsupported(offset int64, format string, args ...any) *fault {
	return &fault{check.Problem{
		Code: "unsupported-sql",
		Text: fmt.Sprintf(format, args...),
		Hint: "precook does not run SQL: run the script in its database, then export the table again",
	}, offset}
}

// locate turns a fault into a problem with its line, and leaves other errors be.
func (sc *script) locate(ctx context.Context, err error) error {
	f, ok := err.(*fault)
	if !ok {
		return err
	}
	p := f.problem
	p.At.File, p.At.Line = sc.in.Name, 1
	w := &window{ctx: ctx, script: sc}
	for w.seek(0); w.offset() < f.offset && w.has(w.pos); w.release() {
		n := int(min(int64(len(w.buf)-w.pos), f.offset-w.offset()))
		p.At.Line += bytes.Count(w.buf[w.pos:w.pos+n], []byte("\n"))
		w.pos += n
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return &p
}
