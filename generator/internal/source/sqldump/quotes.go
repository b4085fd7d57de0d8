package sqldump

import (
	"bytes"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// quoted reads from the opening quote at pos to its closing one.
func (l *lexer) quoted(closing byte, backslashes bool) []byte {
	hold := l.hold
	l.hold = true
	start := l.pos + 1
	escaped := l.skipQuoted(closing, backslashes)
	l.hold = hold
	if l.err != nil {
		return nil
	}
	text := l.buf[start : l.pos-1]
	if !escaped {
		return text
	}
	from := len(l.scratch)
	for len(text) > 0 {
		switch {
		case text[0] == '\\' && backslashes:
			l.scratch, text = appendEscape(l.scratch, text[1:], l.dialect)
		case text[0] == closing:
			l.scratch, text = append(l.scratch, closing), text[min(2, len(text)):]
		default:
			l.scratch, text = append(l.scratch, text[0]), text[1:]
		}
	}
	return l.scratch[from:]
}

// skipQuoted needs no more memory for a long text than for a short one.
func (l *lexer) skipQuoted(closing byte, backslashes bool) (escaped bool) {
	start := l.offset()
	for l.pos++; l.has(l.pos); l.release() {
		buf, i := l.buf, l.pos
		for i < len(buf) && buf[i] != closing && buf[i] != '\\' {
			i++
		}
		switch l.pos = i; {
		case i == len(buf):
		case buf[i] == closing && l.at(i+1) != closing:
			l.pos++
			return escaped
		case (buf[i] == closing || backslashes) && l.has(i+1):
			l.pos, escaped = i+2, true
		default:
			l.pos++
		}
	}
	l.fail(damaged(start, "the file ends inside the quoted text that starts here"))
	return false
}

// dollarQuoted reads PostgreSQL's $tag$text$tag$.
func (l *lexer) dollarQuoted() (text []byte, ok bool) {
	end := l.pos + 1
	for isWordByte(l.at(end)) {
		end++
	}
	if l.at(end) != '$' || isDigit(l.at(l.pos+1)) {
		return nil, false
	}
	start := l.offset()
	tag := l.take(end + 1 - l.pos)
	closing := l.index(l.pos, tag)
	if closing < 0 {
		l.fail(damaged(start, "the file ends inside the quoted text that starts here"))
		return nil, true
	}
	text = l.take(closing - l.pos)
	l.pos += len(tag)
	return text, true
}

// appendEscape decodes the escape that follows a backslash at the start of src.
func appendEscape(dst, src []byte, d dialect) (out, rest []byte) {
	if len(src) == 0 {
		return dst, nil
	}
	letters, meanings := "bfnrtv", "\b\f\n\r\t\v"
	if d == mysql {
		letters, meanings = "0bnrtZ", "\x00\b\n\r\t\x1a"
	}
	first := src[0]
	if i := strings.IndexByte(letters, first); i >= 0 {
		return append(dst, meanings[i]), src[1:]
	}
	if d == mysql {
		if first == '%' || first == '_' {
			dst = append(dst, '\\')
		}
		return append(dst, first), src[1:]
	}
	if n, size := leadingNumber(src, 8, 3); size > 0 {
		return append(dst, byte(n)), src[size:]
	}
	if n, size := leadingNumber(src[1:], 16, 2); first == 'x' && size > 0 {
		return append(dst, byte(n)), src[1+size:]
	}
	if r, rest, ok := unicodeEscape(src); ok {
		return utf8.AppendRune(dst, r), rest
	}
	return append(dst, first), src[1:]
}

// unicodeEscape reads uXXXX or UXXXXXXXX, and the second half of a pair.
func unicodeEscape(src []byte) (r rune, rest []byte, ok bool) {
	width := 4
	if len(src) == 0 || src[0]|0x20 != 'u' {
		return 0, nil, false
	} else if src[0] == 'U' {
		width = 8
	}
	n, size := leadingNumber(src[1:], 16, width)
	r, rest = rune(n), src[1+size:]
	if utf16.IsSurrogate(r) && bytes.HasPrefix(rest, []byte(`\u`)) {
		low, size := leadingNumber(rest[2:], 16, 4)
		r, rest = utf16.DecodeRune(r, rune(low)), rest[2+size:]
	}
	return r, rest, size == width
}

func leadingNumber(src []byte, base, most int) (n uint64, size int) {
	for size < min(most, len(src)) && strings.IndexByte("0123456789abcdef"[:base], src[size]|0x20) >= 0 && src[size] >= '0' {
		size++
	}
	if size > 0 {
		n, _ = strconv.ParseUint(string(src[:size]), base, 64)
	}
	return n, size
}
