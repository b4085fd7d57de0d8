package charset

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/transform"
)

// ErrUndecodable ends a Reader at bytes that are no character of its encoding.
var ErrUndecodable = errors.New("bytes that do not belong to the encoding")

// Raw is no encoding at all: a Reader gives the bytes as they are.
var Raw = Charset{Name: "raw"}

// chunkSize is small enough for a chunk to stay in the processor's cache
// between decoding and parsing.
const chunkSize = 128 << 10

// A Reader decodes a file chunk by chunk, and never replaces a character.
type Reader struct {
	data         io.ReaderAt
	offset, size int64
	charset      Charset
	// settle picks the encoding at the first byte that is not ASCII.
	settle func(offset int64) (Charset, error)
	// watch sees each chunk of a code page before it is decoded.
	watch   func(c Charset, chunk []byte, offset int64)
	decoder transform.Transformer
	raw     []byte
}

// NewReader decodes data from offset, where a character must start, to size.
func (c Charset) NewReader(data io.ReaderAt, offset, size int64) *Reader {
	return &Reader{data: data, offset: offset, size: size, charset: c}
}

// Offset is where in the file the next chunk starts.
func (r *Reader) Offset() int64 { return r.offset }

// Charset is the encoding of the last chunk.
func (r *Reader) Charset() Charset { return r.charset }

// Next appends the next chunk of whole characters to text. It appends nothing
// when it fails: with io.EOF, ErrUndecodable or the file's own error.
func (r *Reader) Next(text []byte) ([]byte, error) {
	n := int(min(chunkSize, r.size-r.offset))
	if n <= 0 {
		return text, io.EOF
	}
	inPlace := r.charset == Raw || r.charset == UTF8
	var chunk []byte
	if inPlace {
		text = slices.Grow(text, n)
		chunk = text[len(text) : len(text)+n]
	} else {
		r.raw = slices.Grow(r.raw[:0], n)
		chunk = r.raw[:n]
	}
	if err := readFull(r.data, chunk, r.offset); err != nil {
		return text, err
	}
	used := n
	switch {
	case !inPlace:
		if r.watch != nil {
			r.watch(r.charset, chunk, r.offset)
		}
		text, used = r.decode(text, chunk)
	case r.settle != nil:
		if used = asciiPrefix(chunk); used == 0 {
			return r.settleAndGoOn(text)
		}
	case r.charset == UTF8:
		used = validPrefix(chunk)
	}
	if used == 0 {
		return text, ErrUndecodable
	}
	if inPlace {
		text = text[:len(text)+used]
	}
	r.offset += int64(used)
	return text, nil
}

func (r *Reader) settleAndGoOn(text []byte) ([]byte, error) {
	c, err := r.settle(r.offset)
	if err != nil {
		return text, err
	}
	r.charset, r.settle = c, nil
	return r.Next(text)
}

// readFull never returns io.EOF, which would pass for the proper end of a
// file that has shrunk.
func readFull(data io.ReaderAt, p []byte, offset int64) error {
	n, err := data.ReadAt(p, offset)
	switch {
	case n == len(p):
		return nil
	case err == io.EOF:
		return io.ErrUnexpectedEOF
	}
	return err
}

// decode stops before the first character that is broken or incomplete.
func (r *Reader) decode(text, src []byte) (out []byte, used int) {
	if r.charset == UTF16LE || r.charset == UTF16BE {
		return appendUTF16(text, src, r.charset == UTF16BE)
	}
	if table, ok := r.charset.Encoding.(*charmap.Charmap); ok && table.DecodeByte('A') == 'A' {
		return appendSingleBytes(text, src, table)
	}
	if r.decoder == nil {
		r.decoder = r.charset.NewDecoder()
	}
	text = slices.Grow(text, utf8.UTFMax*len(src))
	room := text[len(text):cap(text)]
	n, used, _ := r.decoder.Transform(room, src, false)
	if bad := bytes.IndexRune(room[:n], utf8.RuneError); bad >= 0 {
		// With no room for the replacement, the decoder stops before it.
		n, used, _ = r.charset.NewDecoder().Transform(room[:bad], src, false)
	}
	return text[:len(text)+n], used
}

const highBits = 0x8080808080808080

// IsASCII reports whether text is the same in every 8-bit encoding.
func IsASCII(text []byte) bool { return asciiPrefix(text) == len(text) }

func asciiPrefix(p []byte) int {
	i := 0
	for i+8 <= len(p) && binary.LittleEndian.Uint64(p[i:])&highBits == 0 {
		i += 8
	}
	for i < len(p) && p[i] < utf8.RuneSelf {
		i++
	}
	return i
}

func validPrefix(p []byte) int {
	if whole := wholeRunes(p); utf8.Valid(p[:whole]) {
		return whole
	}
	for i := 0; ; {
		r, size := utf8.DecodeRune(p[i:])
		if r == utf8.RuneError && size <= 1 {
			return i
		}
		i += size
	}
}

func appendSingleBytes(text, src []byte, table *charmap.Charmap) (out []byte, used int) {
	for used < len(src) {
		if src[used] < utf8.RuneSelf {
			n := asciiPrefix(src[used:])
			text = append(text, src[used:used+n]...)
			used += n
			continue
		}
		r := table.DecodeByte(src[used])
		if r == utf8.RuneError {
			break
		}
		text = utf8.AppendRune(text, r)
		used++
	}
	return text, used
}

// appendUTF16 is several times as fast as x/text's decoder on the ASCII that
// makes up most of a SQL Server script.
func appendUTF16(text, src []byte, bigEndian bool) (out []byte, used int) {
	unit := func(i int) rune {
		if bigEndian {
			return rune(binary.BigEndian.Uint16(src[i:]))
		}
		return rune(binary.LittleEndian.Uint16(src[i:]))
	}
	text = slices.Grow(text, len(src)/2*3)
	for used+2 <= len(src) {
		r, size := unit(used), 2
		if r < utf8.RuneSelf && !bigEndian {
			if n := narrow(text[len(text):cap(text)], src[used:]); n > 0 {
				text, used = text[:len(text)+n], used+2*n
				continue
			}
		}
		if utf16.IsSurrogate(r) {
			if used+4 > len(src) {
				break
			}
			if r, size = utf16.DecodeRune(r, unit(used+2)), 4; r == utf8.RuneError {
				break
			}
		}
		text, used = utf8.AppendRune(text, r), used+size
	}
	return text, used
}

// narrow copies little-endian ASCII eight characters at a time, and counts them.
func narrow(dst, src []byte) int {
	pack := func(w uint64) uint64 {
		w = (w | w>>8) & 0x0000FFFF0000FFFF
		return uint64(uint32(w | w>>16))
	}
	n := 0
	for ; 2*n+16 <= len(src) && n+8 <= len(dst); n += 8 {
		in := src[2*n : 2*n+16 : 2*n+16]
		a, b := binary.LittleEndian.Uint64(in), binary.LittleEndian.Uint64(in[8:])
		if (a|b)&0xFF80FF80FF80FF80 != 0 {
			break
		}
		binary.LittleEndian.PutUint64(dst[n:n+8:n+8], pack(a)|pack(b)<<32)
	}
	return n
}
