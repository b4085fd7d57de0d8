package output

import (
	"fmt"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// MaxKeyLength keeps a key within every file system's limit on a name.
const MaxKeyLength = 120

// Key makes a register number safe for an address and a file name, so that
// the ways of typing one number lead to one page. It may be empty.
func Key(number string) string {
	return string(AppendKey(nil, []byte(number)))
}

// AppendKey appends the [Key] of number to dst.
func AppendKey(dst, number []byte) []byte {
	start := len(dst)
	for _, c := range number {
		if c >= utf8.RuneSelf {
			// Normalising may join this character to the one before it.
			return appendUnicodeKey(dst[:start], number)
		}
		dst = appendKeyRune(dst, rune(c))
	}
	return dst
}

func appendUnicodeKey(dst, number []byte) []byte {
	for _, r := range string(norm.NFKC.Bytes(number)) {
		dst = appendKeyRune(dst, r)
	}
	return dst
}

func appendKeyRune(dst []byte, r rune) []byte {
	switch {
	case '0' <= r && r <= '9', 'A' <= r && r <= 'Z', r == '-':
		return append(dst, byte(r))
	case 'a' <= r && r <= 'z':
		return append(dst, byte(r-'a'+'A'))
	case r == '/', r == '\\', r == '.', r == '_', r == ':':
		return append(dst, '-')
	case unicode.IsDigit(r):
		return append(dst, asciiDigit(r))
	case unicode.In(r, unicode.White_Space, unicode.Cc, unicode.Cf, unicode.Variation_Selector):
		return dst
	}
	return fmt.Appendf(dst, "_%X", r)
}

// asciiDigit relies on Unicode keeping each script's digits in one run from 0
// to 9; some runs touch.
func asciiDigit(r rune) byte {
	zero := r
	for unicode.IsDigit(zero - 1) {
		zero--
	}
	return '0' + byte((r-zero)%10)
}

// IsAddress reports whether s has the form of a key or a token.
func IsAddress(s string) bool {
	for i := range len(s) {
		if c := s[i]; (c < '0' || c > '9') && (c < 'A' || c > 'Z') && c != '-' && c != '_' {
			return false
		}
	}
	return s != "" && len(s) <= MaxKeyLength
}
