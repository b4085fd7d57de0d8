package charset

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"precook/generator/check"
	"precook/generator/internal/source"
)

// A Text is an input that holds text in one encoding, from start to end.
type Text struct {
	in source.Input
	// Marked is the Unicode encoding that the file's first bytes prove, or Raw.
	Marked Charset
	// Start is the offset after any byte order mark.
	Start int64
	// Chosen is the user's --encoding, or Raw. Marked overrules it, so that
	// one flag can serve for several files.
	Chosen Charset

	once    sync.Once
	settled Charset
	err     error
	belied  atomic.Bool // the user has been told of UTF-8 that was read as a code page
}

// OpenText looks at the first bytes of in.
func OpenText(in source.Input) (*Text, error) {
	t := &Text{in: in, Marked: Raw, Chosen: Raw}
	head, err := t.sample(0, 4<<10)
	if err == nil && in.Encoding != "" {
		t.Chosen, err = ByName(in.Encoding)
	}
	if err != nil {
		return nil, err
	}
	if found := Detect(head); found.BOM > 0 || found.Wide() && t.Chosen != utf32LE && t.Chosen != utf32BE {
		t.Marked, t.Start = found.Charset, int64(found.BOM)
	} else if t.Chosen.Wide() {
		t.Marked = t.Chosen
	}
	return t, nil
}

// Wide reports whether even ASCII takes more than a byte.
func (c Charset) Wide() bool {
	return c == UTF16LE || c == UTF16BE || c == utf32LE || c == utf32BE
}

// HidesASCII reports whether a character may have a byte that looks like ASCII,
// as the backslash inside some letters of Shift JIS does.
func (c Charset) HidesASCII() bool {
	_, singleByte := c.Encoding.(*charmap.Charmap)
	return !singleByte && c != UTF8 && c != Raw
}

// NewReader reads the text from its start. An encoding that the file does not
// mark is settled at the first byte beyond ASCII, however late that comes.
func (t *Text) NewReader() *Reader {
	if t.Marked != Raw {
		return t.Marked.NewReader(t.in.Data, t.Start, t.in.Size)
	}
	r := UTF8.NewReader(t.in.Data, 0, t.in.Size)
	r.settle, r.watch = t.Settle, t.WarnIfUTF8
	return r
}

// Settle decides the encoding, once, from the text around offset and after it.
// It warns of a guess, and of an --encoding that the text belies.
func (t *Text) Settle(offset int64) (Charset, error) {
	t.once.Do(func() { t.settled, t.err = t.settle(offset) })
	return t.settled, t.err
}

func (t *Text) settle(offset int64) (Charset, error) {
	const startOfWord, plenty = 32, 1 << 20
	sample, err := t.sample(max(0, offset-startOfWord), plenty)
	if err != nil {
		return Raw, err
	}
	whole := sample[:wholeRunes(sample)]
	if len(sample) < plenty {
		whole = sample
	}
	at := check.Place{File: t.in.Name}
	switch {
	case t.Chosen != Raw:
		if t.Chosen != UTF8 && utf8.Valid(whole) {
			t.belied.Store(true)
			t.in.Warn(t.Chosen.beliedWarning(at, whole))
		}
		return t.Chosen, nil
	case mostlyUTF8(whole):
		return UTF8, nil
	}
	guess := Guess(sample)
	t.in.Warn(guess.GuessWarning(at, sample))
	return guess, nil
}

func (t *Text) sample(offset, most int64) ([]byte, error) {
	sample := make([]byte, min(most, t.in.Size-offset))
	if err := readFull(t.in.Data, sample, offset); err != nil {
		return nil, Raw.Explain(err, check.Place{File: t.in.Name})
	}
	return sample, nil
}

func (c Charset) beliedWarning(at check.Place, sample []byte) check.Problem {
	return check.Problem{
		Code: "wrong-encoding",
		At:   at,
		Text: "the file " + c.unlikeUTF8(sample),
		Hint: "if the first is right, leave out --encoding",
	}
}

// Explain turns the error of a Reader of c into a problem at a place.
func (c Charset) Explain(err error, at check.Place) *check.Problem {
	if p, ok := errors.AsType[*check.Problem](err); ok {
		return p
	}
	switch {
	case !errors.Is(err, ErrUndecodable):
		return &check.Problem{
			Code: "unreadable-file", At: at,
			Text: "the file could not be read to its end: " + err.Error(),
			Hint: "copy it to this computer's own disk, and do not save it while precook reads it",
		}
	case c.Wide():
		return source.Damaged(at, "the %s text has a broken character here, or is cut short", c.Name)
	}
	return &check.Problem{
		Code: "wrong-encoding", At: at,
		Text: fmt.Sprintf("the file was read as %s, but a letter here is not %s and would be garbled", c.Name, c.Name),
		Hint: "if only this place is wrong, type it again and save the file as UTF-8; " +
			"if the whole file is in another encoding, name that, such as --encoding windows-1252",
	}
}
