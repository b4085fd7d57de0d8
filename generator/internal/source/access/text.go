package access

import (
	"unicode/utf16"
	"unicode/utf8"
)

func (f *file) text(stored []byte) string { return string(f.appendText(nil, stored)) }

func (f *file) appendText(dst, stored []byte) []byte {
	switch {
	case f.layout == jet3:
		return f.charset.Append(dst, stored)
	case len(stored) >= 2 && stored[0] == 0xFF && stored[1] == 0xFE:
		return appendCompressed(dst, stored[2:])
	}
	// Most text is ASCII, which can be narrowed four letters at a time.
	for len(stored) >= 8 {
		four := le.Uint64(stored)
		if four&0xFF80_FF80_FF80_FF80 != 0 {
			break
		}
		dst = append(dst, byte(four), byte(four>>16), byte(four>>32), byte(four>>48))
		stored = stored[8:]
	}
	for len(stored) > 0 {
		r, size := wideRune(stored)
		dst, stored = utf8.AppendRune(dst, r), stored[size:]
	}
	return dst
}

// appendCompressed decodes "compressed Unicode": Latin-1 at first, and a zero
// byte in a letter's place switches between that and UTF-16.
func appendCompressed(dst, stored []byte) []byte {
	wide := false
	for i := 0; i < len(stored); {
		r, size := rune(stored[i]), 1
		if r == 0 {
			wide = !wide
			i++
			continue
		}
		if wide {
			r, size = wideRune(stored[i:])
		}
		dst = utf8.AppendRune(dst, r)
		i += size
	}
	return dst
}

func wideRune(stored []byte) (r rune, size int) {
	if len(stored) < 2 {
		return utf8.RuneError, 1
	}
	r = rune(le.Uint16(stored))
	if utf16.IsSurrogate(r) && len(stored) >= 4 {
		if pair := utf16.DecodeRune(r, rune(le.Uint16(stored[2:]))); pair != utf8.RuneError {
			return pair, 4
		}
	}
	return r, 2
}
