package charset

import (
	"bytes"
	"fmt"
	"unicode"
	"unicode/utf8"

	"precook/generator/check"
)

// WarnIfUTF8 warns, once, of a line that is UTF-8 in text that is read in the
// code page c, as where two offices' files were joined. The text is undecoded,
// and stands at offset in the file.
func (t *Text) WarnIfUTF8(c Charset, text []byte, offset int64) {
	if c == UTF8 || c.HidesASCII() { // two-byte letters are often UTF-8 by chance
		return
	}
	for start := asciiPrefix(text); start < len(text) && !t.belied.Load(); start += asciiPrefix(text[start:]) {
		rest, _, _ := bytes.Cut(text[start:], []byte("\n"))
		if readsAsUTF8(rest) && t.belied.CompareAndSwap(false, true) {
			line := text[bytes.LastIndexByte(text[:start], '\n')+1 : start+len(rest)]
			t.in.Warn(check.Problem{
				Code: "mixed-encodings",
				At:   check.Place{File: t.in.Name, Line: t.lineAt(offset + int64(start))},
				Text: "this line, and maybe others after it, " + c.unlikeUTF8(line),
				Hint: "if the first is right, the file was joined from files in different encodings; give precook those files instead",
			})
		}
		start += len(rest)
	}
}

func (c Charset) unlikeUTF8(sample []byte) string {
	return fmt.Sprintf("looks like UTF-8, which gives %s, but it was read as %s, which gives %s", UTF8.sampleWords(sample), c.Name, c.sampleWords(sample))
}

// readsAsUTF8 asks for more than valid bytes, which capitals such as the ÓŁ of
// a Polish name also are.
func readsAsUTF8(text []byte) bool {
	if !utf8.Valid(text) {
		return false
	}
	letters := append(bytes.Runes(text), ' ')
	for i, r := range letters[:len(letters)-1] {
		next := letters[i+1]
		switch {
		case r < utf8.RuneSelf || !unicode.IsLetter(r):
		case next >= utf8.RuneSelf, r >= 'Ḁ':
			return true
		case r <= 'ž' && (unicode.IsUpper(r) || !unicode.IsUpper(next)):
			return true
		}
	}
	return false
}

// lineAt is 0 if the file cannot be read.
func (t *Text) lineAt(offset int64) int {
	line := 1
	for at := int64(0); at < offset; at += chunkSize {
		chunk, err := t.sample(at, min(chunkSize, offset-at))
		if err != nil {
			return 0
		}
		line += bytes.Count(chunk, []byte("\n"))
	}
	return line
}
