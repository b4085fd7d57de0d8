package splice

import (
	"cmp"
	"math/bits"
	"slices"
)

// codeWidths returns the best Huffman code lengths of at most limit bits, by
// package-merge. A symbol that never occurs gets none.
func codeWidths(counts []int, limit int) []uint8 {
	var symbols []int
	for symbol, count := range counts {
		if count > 0 {
			symbols = append(symbols, symbol)
		}
	}
	for symbol := 0; len(symbols) < 2; symbol++ { // inflaters refuse a code with a gap
		if counts[symbol] == 0 {
			symbols = append(symbols, symbol)
		}
	}
	slices.SortStableFunc(symbols, func(a, b int) int { return cmp.Compare(counts[a], counts[b]) })

	type item struct {
		weight int
		leaf   bool
	}
	levels := make([][]item, limit)
	var below []item
	for i := range levels {
		level, leaves := make([]item, 0, 2*len(symbols)), symbols
		for len(leaves) > 0 || len(below) > 1 {
			if len(below) < 2 || len(leaves) > 0 && counts[leaves[0]] <= below[0].weight+below[1].weight {
				level, leaves = append(level, item{counts[leaves[0]], true}), leaves[1:]
			} else {
				level, below = append(level, item{below[0].weight + below[1].weight, false}), below[2:]
			}
		}
		levels[i], below = level, level
	}

	widths := make([]uint8, len(counts))
	take := 2*len(symbols) - 2
	for _, level := range slices.Backward(levels) {
		leaves := 0
		for _, item := range level[:take] {
			if item.leaf {
				widths[symbols[leaves]]++
				leaves++
			}
		}
		take = 2 * (take - leaves)
	}
	return widths
}

// canonicalCodes assigns codes to lengths as RFC 1951, 3.2.2 does.
func canonicalCodes(widths []uint8) []code {
	codes := slices.Repeat([]code{missing}, len(widths))
	next := uint64(0)
	for width := uint(1); width <= maxCodeBits; width++ {
		for symbol := range widths {
			if uint(widths[symbol]) == width {
				codes[symbol] = newCode(bits.Reverse64(next)>>(64-width), width)
				next++
			}
		}
		next <<= 1
	}
	return codes
}

// widths are the code lengths of a block's two alphabets.
type widths struct{ literal, distance []uint8 }

// A histogram counts the symbols of both alphabets.
type histogram struct {
	literal  [literalSymbols]int
	distance [distanceSymbols]int
}

func (h *histogram) addLiterals(text []byte, times int) {
	for _, b := range text {
		h.literal[b] += times
	}
}

func (h *histogram) addMatch(length, distance, times int) {
	symbol, _ := lengthSymbol(length)
	h.literal[symbol] += times
	symbol, _ = distanceSymbol(distance)
	h.distance[symbol] += times
}

// withEverySymbol returns the histogram with no count left at zero.
func (h histogram) withEverySymbol() *histogram {
	for _, counts := range [][]int{h.literal[:], h.distance[:]} {
		for i := range counts {
			counts[i] = max(counts[i], 1)
		}
	}
	return &h
}

// bestWidths returns the code that makes the counted pages smallest. Each page
// carries the header, and a lower limit on lengths makes that more regular.
func (h *histogram) bestWidths(pages int) widths {
	const fewestBits = 9 // that every literal symbol can have
	var best widths
	bestSize := 0
	for limit := fewestBits; limit <= maxCodeBits; limit++ {
		w := widths{codeWidths(h.literal[:], limit), codeWidths(h.distance[:], limit-4)}
		size := pages*w.header().width() + weigh(h.literal[:], w.literal) + weigh(h.distance[:], w.distance)
		if limit == fewestBits || size < bestSize {
			best, bestSize = w, size
		}
	}
	return best
}

func weigh(counts []int, widths []uint8) (size int) {
	for symbol, count := range counts {
		size += count * int(widths[symbol])
	}
	return size
}

// header returns the start of a final block with these codes (RFC 1951, 3.2.7).
func (w widths) header() run {
	const finalDynamicBlock, maxLengthBits = 0b101, 7
	literal, distance := trimZeros(w.literal, endOfBlock+1), trimZeros(w.distance, 1)
	repeats := runLengths(slices.Concat(literal, distance))

	order := []uint8{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}
	counts := make([]int, len(order))
	for _, r := range repeats {
		counts[r.symbol]++
	}
	lengths := codeWidths(counts, maxLengthBits)
	for i, symbol := range order {
		order[i] = lengths[symbol]
	}
	order = trimZeros(order, 4)

	header := run{newCode(finalDynamicBlock, 3)}.
		add(newCode(uint64(len(literal)-endOfBlock-1), 5)).
		add(newCode(uint64(len(distance)-1), 5)).
		add(newCode(uint64(len(order)-4), 4))
	for _, width := range order {
		header = header.add(newCode(uint64(width), 3))
	}
	codes := canonicalCodes(lengths)
	for _, r := range repeats {
		header = header.add(codes[r.symbol].then(r.extra))
	}
	return header
}

func trimZeros(widths []uint8, keep int) []uint8 {
	for len(widths) > keep && widths[len(widths)-1] == 0 {
		widths = widths[:len(widths)-1]
	}
	return widths
}

// A repeat is one symbol of the alphabet that a header lists code lengths in.
type repeat struct {
	symbol uint8
	extra  code
}

func runLengths(widths []uint8) (repeats []repeat) {
	const samePrevious, fewZeros, manyZeros = 16, 17, 18
	for i := 0; i < len(widths); {
		width, n := widths[i], 1
		for i+n < len(widths) && widths[i+n] == width && n < 138 {
			n++
		}
		switch {
		case width == 0 && n >= 11:
			repeats = append(repeats, repeat{manyZeros, newCode(uint64(n-11), 7)})
		case width == 0 && n >= 3:
			repeats = append(repeats, repeat{fewZeros, newCode(uint64(n-3), 3)})
		case i > 0 && widths[i-1] == width && n >= 3:
			n = min(n, 6)
			repeats = append(repeats, repeat{samePrevious, newCode(uint64(n-3), 2)})
		default:
			n = 1
			repeats = append(repeats, repeat{symbol: width})
		}
		i += n
	}
	return repeats
}
