package numfmt

import (
	"strings"
	"unicode/utf8"
)

type tokenKind uint8

const (
	literal  tokenKind = iota
	symbol             // one bare character, whose meaning depends on its neighbours
	bracket            // a colour, a condition or an elapsed time, without its brackets
	general            // the word General
	meridiem           // AM/PM
)

type token struct {
	kind tokenKind
	text string
}

// is reports whether the token is one of the given ASCII symbols.
func (t token) is(symbols string) bool {
	return t.kind == symbol && strings.IndexByte(symbols, t.text[0]) >= 0
}

// Old files have the word General in the language of the Excel that saved them.
var words = []token{
	{general, "General"}, {general, "Standard"}, {general, "Standaard"}, {general, "Geral"},
	{general, "Estándar"}, {general, "Genel"}, {general, "Allmänt"}, {general, "Yleinen"},
	{general, "Normál"}, {general, "Основной"}, {general, "G/標準"}, {general, "G/通用格式"}, {general, "G/표준"},
	{meridiem, "AM/PM"}, {meridiem, "A/P"}, {meridiem, "上午/下午"},
}

// lex splits a format code into the tokens of its sections.
func lex(code string) [][]token {
	sections := [][]token{nil}
	for code != "" {
		var t token
		t, code = nextToken(code)
		if t.is(";") {
			sections = append(sections, nil)
		} else if t.text != "" {
			last := &sections[len(sections)-1]
			*last = append(*last, t)
		}
	}
	return sections
}

func nextToken(code string) (t token, rest string) {
	for _, word := range words {
		if n := len(word.text); len(code) >= n && strings.EqualFold(code[:n], word.text) {
			return word, code[n:]
		}
	}
	first, rest := cutRune(code)
	switch first {
	case `"`:
		t.text, rest, _ = strings.Cut(rest, `"`)
	case `\`:
		t.text, rest = cutRune(rest)
	case "_", "*": // these only align the cell
		_, rest = cutRune(rest)
	case "[":
		t.text, rest, _ = strings.Cut(rest, "]")
		if currency, ok := strings.CutPrefix(t.text, "$"); ok {
			t.text, _, _ = strings.Cut(currency, "-") // a language follows
		} else {
			t.kind = bracket
		}
	default:
		t = token{symbol, first}
	}
	return t, rest
}

func cutRune(s string) (first, rest string) {
	_, size := utf8.DecodeRuneInString(s)
	return s[:size], s[size:]
}
