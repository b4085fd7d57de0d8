package xmlscan

import (
	"bytes"
	"errors"
	"strconv"
	"unicode/utf8"
)

var (
	errNotUTF8   = errors.New("some text is not valid UTF-8")
	errAmpersand = errors.New(`an "&" is not written as "&amp;"`)
)

func (s *Scanner) decode(raw []byte, entities bool) []byte {
	seen := uint8(0)
	for _, c := range raw {
		seen |= class[c]
	}
	if seen&special == 0 {
		return raw
	}
	start := len(s.decoded)
	var err error
	s.decoded, err = unescape(s.decoded, raw, entities)
	s.fail(err)
	return s.decoded[start:]
}

// Unescape appends the text that raw stands for between tags.
func Unescape(dst, raw []byte) ([]byte, error) { return unescape(dst, raw, true) }

func unescape(dst, raw []byte, entities bool) ([]byte, error) {
	if !utf8.Valid(raw) {
		return dst, errNotUTF8
	}
	for {
		i := 0
		for i < len(raw) && raw[i] != '\r' && (raw[i] != '&' || !entities) {
			i++
		}
		dst = append(dst, raw[:i]...)
		if i == len(raw) {
			return dst, nil
		}
		if raw[i] == '\r' { // XML has one kind of line end
			dst, raw = append(dst, '\n'), bytes.TrimPrefix(raw[i+1:], []byte("\n"))
			continue
		}
		name, rest, closed := bytes.Cut(raw[i+1:], []byte(";"))
		r, known := entity(name)
		if !closed || !known {
			return dst, errAmpersand
		}
		dst, raw = utf8.AppendRune(dst, r), rest
	}
}

func entity(name []byte) (rune, bool) {
	switch string(name) {
	case "amp":
		return '&', true
	case "lt":
		return '<', true
	case "gt":
		return '>', true
	case "quot":
		return '"', true
	case "apos":
		return '\'', true
	}
	digits, numeric := bytes.CutPrefix(name, []byte("#"))
	base := 10
	if hex, ok := bytes.CutPrefix(digits, []byte("x")); ok {
		digits, base = hex, 16
	}
	code, err := strconv.ParseUint(string(digits), base, 31)
	return rune(code), numeric && err == nil && utf8.ValidRune(rune(code))
}
