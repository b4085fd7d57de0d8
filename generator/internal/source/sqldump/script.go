package sqldump

import (
	"context"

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
