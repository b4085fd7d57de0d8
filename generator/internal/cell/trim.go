// Package cell makes sense of one cell's text: its stray edges, whether it is
// a number, a grade or a date, and the marks that may be packed in it.
package cell

import (
	"bytes"
	"unicode"
)

// Trim takes from a cell what its writer did not mean: spaces and direction
// marks at the ends, the ="007" that keeps Excel from dropping zeros, and a
// database export's NULL.
func Trim(text []byte) []byte {
	if len(text) == 0 {
		return text
	}
	first, last := text[0], text[len(text)-1]
	if first <= ' ' || first >= 0x7f || last <= ' ' || last >= 0x7f {
		text = bytes.TrimFunc(text, isPadding)
	}
	switch n := len(text); {
	case n == 4 && string(text) == "NULL", n == 2 && string(text) == `\N`:
		return nil
	case n >= 3 && text[0] == '=' && text[1] == '"' && bytes.IndexByte(text[2:], '"') == n-3:
		return bytes.TrimFunc(text[2:n-1], isPadding)
	}
	return text
}

// isPadding spares the joiners, which end many Malayalam and Persian words.
func isPadding(r rune) bool {
	return unicode.IsSpace(r) || unicode.IsControl(r) || r == '\ufeff' || r == '\u200b' || unicode.Is(unicode.Bidi_Control, r)
}
