package splice

import (
	"encoding/binary"
	"math/bits"
)

// The limits and alphabets of RFC 1951.
const (
	window   = 32 << 10
	minMatch = 3
	maxMatch = 258

	endOfBlock      = 256
	literalSymbols  = 286 // bytes, endOfBlock and lengths
	distanceSymbols = 30
	maxCodeBits     = 15
)

// lengthSymbol returns a match length's symbol and the extra bits after it.
func lengthSymbol(length int) (symbol int, extra code) {
	if length == maxMatch {
		return literalSymbols - 1, 0
	}
	n := uint(length - minMatch)
	width := uint(bits.Len(n|4) - 3)
	return endOfBlock + 1 + int(4*width+n>>width), newCode(uint64(n&(1<<width-1)), width)
}

// distanceSymbol returns a distance's symbol and the extra bits after it.
func distanceSymbol(distance int) (symbol int, extra code) {
	n := uint(distance - 1)
	width := uint(bits.Len(n|2)-2) & 15
	return int(2*width + n>>width), newCode(uint64(n&(1<<width-1)), width)
}

// nextMatch returns how much of a long repeat one match takes, leaving enough
// for another.
func nextMatch(length int) int {
	if length <= maxMatch {
		return length
	}
	return min(maxMatch, length-minMatch)
}

// A code is up to codeCapacity bits, above a byte that holds their number.
type code uint64

const (
	codeCapacity = 56
	// missing stands for a symbol that a table has no code for. It is no bits
	// wide, and marks whatever it is joined or written to.
	missing code = 1 << 7
)

func newCode(value uint64, width uint) code { return code(value<<8) | code(width) }

func (c code) width() uint { return uint(c & 63) }

// then joins two codes that fit in one.
func (c code) then(d code) code {
	return (c + d&63) | d&missing | d&^255<<(c&63)
}

// A run is a sequence of bits, packed into few codes.
type run []code

func (r run) add(c code) run {
	if len(r) == 0 {
		return append(r, c)
	}
	last := &r[len(r)-1]
	room := codeCapacity - last.width()
	if c.width() <= room {
		*last = last.then(c)
		return r
	}
	value := uint64(c >> 8)
	*last = last.then(newCode(value&(1<<room-1), room))
	return append(r, newCode(value>>room, c.width()-room)|c&missing)
}

func (r run) width() (n int) {
	for _, c := range r {
		n += int(c.width())
	}
	return n
}

// A cursor is a position in a stream of bits. It is passed by value, and the
// buffer beside it, so that the compiler keeps it in registers.
type cursor struct {
	at      int    // whole bytes written
	pending uint64 // the bits of the unfinished byte
	used    uint   // how many those are
	marks   code
}

// put writes a code. The buffer needs eight bytes to spare.
func (w cursor) put(out []byte, c code) cursor {
	pending := w.pending | uint64(c>>8)<<(w.used&7)
	used := w.used + uint(c&63)
	binary.LittleEndian.PutUint64(out[w.at:w.at+8], pending)
	return cursor{w.at + int(used>>3), pending >> (used & 56), used & 7, w.marks | c}
}

// A block is a long run, written out for each of the eight places in a byte
// where it may begin, so that a page only copies it.
type block [8]struct {
	bytes []byte
	end   cursor
}

func newBlock(r run) *block {
	var b block
	for used := range b {
		out, w := make([]byte, 8*len(r)+16), cursor{used: uint(used)}
		for _, c := range r {
			w = w.put(out, c)
		}
		b[used].bytes, b[used].end = out[:w.at], w
	}
	return &b
}

func (w cursor) putBlock(out []byte, b *block) cursor {
	shifted := &b[w.used&7]
	copy(out[w.at:], shifted.bytes)
	out[w.at] |= byte(w.pending)
	return cursor{w.at + shifted.end.at, shifted.end.pending, shifted.end.used, w.marks | shifted.end.marks}
}
