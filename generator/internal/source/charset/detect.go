package charset

import (
	"bytes"
	"fmt"
	"unicode/utf8"

	"precook/generator/check"
)

// A Detection is what the first bytes of a file say about its encoding.
type Detection struct {
	Charset
	BOM int // bytes to skip
	// Guessed is set for a code page, which no file proves. Tell the user
	// with [Charset.GuessWarning].
	Guessed bool
}

var byteOrderMarks = []struct {
	mark    string
	charset Charset
}{
	{"\xEF\xBB\xBF", UTF8},
	{"\xFF\xFE\x00\x00", utf32LE}, {"\x00\x00\xFE\xFF", utf32BE},
	{"\xFF\xFE", UTF16LE}, {"\xFE\xFF", UTF16BE},
}

// Detect finds the encoding of text that starts with head, which may end in
// the middle of a character. Plain ASCII counts as UTF-8, and so does UTF-8
// with a few broken bytes: a code page would garble all the rest.
func Detect(head []byte) Detection {
	for _, bom := range byteOrderMarks {
		if bytes.HasPrefix(head, []byte(bom.mark)) {
			return Detection{Charset: bom.charset, BOM: len(bom.mark)}
		}
	}
	if c, ok := unmarkedUTF16(head); ok {
		return Detection{Charset: c}
	}
	if mostlyUTF8(head[:wholeRunes(head)]) {
		return Detection{Charset: UTF8}
	}
	return Detection{Charset: Guess(head), Guessed: true}
}

func mostlyUTF8(p []byte) bool {
	if utf8.Valid(p) {
		return true
	}
	lead := 0
	for len(p) > 0 {
		r, size := utf8.DecodeRune(p)
		if size > 1 {
			lead++
		} else if r == utf8.RuneError {
			lead--
		}
		p = p[size:]
	}
	return lead >= 0
}

// unmarkedUTF16 goes by the digits, separators and line ends that a table has
// in any language: each is an ASCII byte beside a zero.
func unmarkedUTF16(head []byte) (Charset, bool) {
	little, big := 0, 0
	for i := 0; i+1 < len(head); i += 2 {
		switch a, b := head[i], head[i+1]; {
		case b == 0 && a >= '\t' && a < utf8.RuneSelf:
			little++
		case a == 0 && b >= '\t' && b < utf8.RuneSelf:
			big++
		}
	}
	enough := max(2, len(head)/2/16)
	switch {
	case little >= enough && little > 4*big:
		return UTF16LE, true
	case big >= enough && big > 4*little:
		return UTF16BE, true
	}
	return Charset{}, false
}

// wholeRunes is the length of p without a UTF-8 character that its end cuts.
func wholeRunes(p []byte) int {
	for i := len(p) - 1; i >= 0 && i > len(p)-utf8.UTFMax; i-- {
		if utf8.RuneStart(p[i]) {
			if !utf8.FullRune(p[i:]) {
				return i
			}
			break
		}
	}
	return len(p)
}

// GuessWarning tells the user that c is a guess, and shows words of the
// undecoded sample as they will be published.
func (c Charset) GuessWarning(at check.Place, sample []byte) check.Problem {
	shown := c.sampleWords(sample)
	return check.Problem{
		Code:  "guessed-encoding",
		At:    at,
		Value: shown,
		Text:  fmt.Sprintf("the file does not say how its letters are encoded; it was read as %s, which gives %s", c.Name, shown),
		Hint: fmt.Sprintf("if that is right, --encoding %s confirms it; if it is garbled, give another, such as windows-1252 (Western), "+
			"windows-1251 (Cyrillic) or windows-1256 (Arabic), or save the file as UTF-8", c.Name),
	}
}

// sampleWords quotes the first few cells that are not plain ASCII.
func (c Charset) sampleWords(sample []byte) string {
	const most, longest = 3, 40
	var shown []byte
	count := 0
	isBreak := func(r rune) bool { return r < ' ' || bytes.ContainsRune([]byte(`,;|"'<>()`), r) }
	for cell := range bytes.FieldsFuncSeq(c.Append(nil, sample), isBreak) {
		first := bytes.IndexFunc(cell, func(r rune) bool { return r >= utf8.RuneSelf })
		if first < 0 {
			continue
		}
		quoted := fmt.Appendf(nil, "%.*q", longest, bytes.TrimSpace(cell[max(0, first-longest/2):]))
		if bytes.Contains(shown, quoted) {
			continue
		}
		if count > 0 {
			shown = append(shown, ", "...)
		}
		shown = append(shown, quoted...)
		if count++; count == most {
			break
		}
	}
	return string(shown)
}
