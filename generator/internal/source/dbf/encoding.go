package dbf

import (
	"context"
	"strings"
	"sync"
	"unicode/utf8"

	"precook/generator/check"
	"precook/generator/internal/source"
	"precook/generator/internal/source/charset"
)

// languages lists, for each code page, the header's marks that stand for it.
var languages = map[int]string{
	437: "\x01\x09\x0B\x0D\x0F\x11\x15\x18\x19\x1B", 850: "\x02\x0A\x0E\x10\x12\x14\x16\x1A\x1D\x25\x37",
	852: "\x1F\x22\x23\x40\x64", 860: "\x24", 863: "\x1C", 865: "\x08\x17\x66", 866: "\x26\x65",
	874: "\x50\x7C", 932: "\x13\x7B", 936: "\x4D\x7A", 949: "\x4E\x79", 950: "\x4F\x78",
	1250: "\xC8", 1251: "\xC9", 1252: "\x03\x58\x59", 1253: "\xCB", 1254: "\xCA", 1255: "\x7D", 1256: "\x7E", 1257: "\xCC",
	10000: "\x04", 10007: "\x96",
	// 0x57 is left out: it means the code page of whichever Windows wrote the file.
}

func (b *book) chooseCharset() error {
	c, known := b.declaredCharset()
	if b.in.Encoding != "" {
		var err error
		if c, err = charset.ByName(b.in.Encoding); err != nil {
			return err
		}
	} else if !known {
		b.charset = sync.OnceValue(b.guessCharset)
		return nil
	}
	b.charset = func() charset.Charset { return c }
	return nil
}

// declaredCharset goes by the .cpg file that map programs write, or by the header.
func (b *book) declaredCharset() (charset.Charset, bool) {
	if file, err := b.in.Sibling(".cpg"); err == nil {
		name, _ := readUpTo(file, make([]byte, 40), 0)
		if c, err := charset.ByName(strings.TrimSpace(string(name))); err == nil {
			return c, true
		}
	}
	for codePage, marks := range languages {
		if strings.IndexByte(marks, b.language) >= 0 {
			return charset.ByCodePage(codePage)
		}
	}
	return charset.Charset{}, false
}

// guessCharset samples the texts that are not ASCII, wherever they stand.
func (b *book) guessCharset() charset.Charset {
	const enough = 32 << 10
	var sample []byte
	utf8Lead := 0 // a vote, since a field's width can cut a UTF-8 letter in two
	collect := func(dst, stored []byte) []byte {
		if charset.IsASCII(stored) || len(sample) > enough {
			return dst
		}
		sample = append(append(sample, stored...), '\n')
		if utf8Lead--; utf8.Valid(stored) {
			utf8Lead += 2
		}
		return dst
	}
	for _, f := range b.fields {
		collect(nil, f.name)
	}
	s := scanner{book: b, decode: collect}
	_ = s.scan(context.Background(), func(*source.Row) error { // the real scan meets the same error
		if len(sample) > enough {
			return source.ErrStop
		}
		return nil
	})
	if utf8Lead > 0 {
		return charset.UTF8
	}
	guess := charset.Guess(sample)
	b.in.Warn(guess.GuessWarning(check.Place{File: b.in.Name}, sample))
	return guess
}

func (b *book) appendText(dst, stored []byte) []byte {
	if charset.IsASCII(stored) {
		return append(dst, stored...)
	}
	return b.charset().Append(dst, stored)
}
