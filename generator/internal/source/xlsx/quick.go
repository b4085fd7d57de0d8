package xlsx

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"strconv"

	"precook/generator/internal/source"
	"precook/generator/internal/source/xmlscan"
)

// This file is a shortcut for the few spellings of a cell that nearly all
// programs write. It matches bytes and reports no errors: at anything else it
// gives up, and the row is read again by the general scanner. Positions are
// indexes into b, and giveUp is one at which nothing matches.

const giveUp = 1 << 30

// has compiles to one or two word comparisons for a constant.
func has(b []byte, i int, text string) bool {
	return len(b)-i >= len(text) && string(b[i:i+len(text)]) == text
}

// quickCells fills the row from b, which starts inside a <row>. It returns the
// size of all its cells, or 0.
func (s *sheetScan) quickCells(b []byte) int {
	// Every address ends with the row's number and a quote: one word to compare.
	var spelling [16]byte
	refEnd := append(strconv.AppendInt(spelling[:0], int64(s.row.Number), 10), '"')
	if len(refEnd) > 8 {
		return 0
	}
	refSize, refWord := len(refEnd), binary.LittleEndian.Uint64(spelling[:])
	refMask := ^uint64(0) >> (64 - 8*refSize)

	for i, col := 0, 0; ; col++ {
		switch {
		case has(b, i, `<c r="`):
			i += len(`<c r="`)
			if len(b)-i < 16 {
				return 0
			}
			named := 0
			for end := i + 3; i < end && b[i]-'A' < 26; i++ {
				named = named*26 + int(b[i]-'A') + 1
			}
			if named <= col || binary.LittleEndian.Uint64(b[i:])&refMask != refWord {
				return 0
			}
			col, i = named-1, i+refSize
		case has(b, i, "<c"):
			i += len("<c")
		case has(b, i, "</row>"):
			return i
		case has(b, i, "\n"): // Apache POI
			i, col = i+1, col-1
			continue
		default:
			return 0
		}
		if col >= source.MaxColumns {
			return 0
		}
		i = s.quickCell(b, i, col)
	}
}

// quickCell reads from after a cell's address to after its end.
func (s *sheetScan) quickCell(b []byte, i, col int) int {
	c := cell{col: col}
	styled := has(b, i, ` s="`)
	if styled {
		c.style, i = quickStyle(b, i)
	}
	if has(b, i, ` t="`) {
		switch i += len(` t="`); {
		case has(b, i, `s"`):
			c.kind, i = sharedCell, i+len(`s"`)
		case has(b, i, `inlineStr"`):
			c.kind, i = inlineCell, i+len(`inlineStr"`)
		case has(b, i, `n"`):
			i += len(`n"`)
		default:
			name, _, _ := bytes.Cut(b[i:], []byte(`"`))
			c.kind, i = parseType(name), i+len(name)+1
		}
		if !styled && has(b, i, ` s="`) {
			c.style, i = quickStyle(b, i)
		}
	}
	if c.style >= len(s.styles) || c.kind == unknownCell {
		return giveUp
	}
	style := &s.styles[c.style]

	// Most cells are a whole number, a shared string or plain text, as they stand.
	if has(b, i, "><v>") {
		start := i + len("><v>")
		if n, end := quickDigits(b, start); end > start && has(b, end, "</v></c>") {
			if c.kind == numberCell && style.keepsWholeNumbers && (b[start] != '0' || end == start+1) {
				s.row.Borrow(col, b[start:end])
				return end + len("</v></c>")
			}
			if c.kind == sharedCell && style.keepsText {
				if text, ok := s.shared.At(n); ok {
					s.row.Borrow(col, text)
					return end + len("</v></c>")
				}
			}
		}
	} else if c.kind == inlineCell && style.keepsText && has(b, i, "><is><t>") {
		start := i + len("><is><t>")
		if end := plainEnd(b, start); has(b, end, "</t></is></c>") {
			s.row.Borrow(col, b[start:end])
			return end + len("</t></is></c>")
		}
	}
	return s.quickContent(b, i, c)
}

// quickContent reads from after the attributes of a cell that needs work.
func (s *sheetScan) quickContent(b []byte, i int, c cell) int {
	if has(b, i, "/>") {
		return i + len("/>")
	}
	if has(b, i, " />") {
		return i + len(" />")
	}
	if !has(b, i, ">") {
		return giveUp
	}
	if i++; has(b, i, "<f") {
		c.formula, i = true, s.quickFormula(b, i+len("<f"))
	}
	var value []byte
	var end string
	switch {
	case has(b, i, "<v"):
		value, i = quickText(b, i+len("<v"), &s.value)
		c.hasValue, end = true, "</v></c>"
	case has(b, i, "<is><t") && c.kind == inlineCell:
		value, i = quickText(b, i+len("<is><t"), &s.value)
		c.hasValue, end = true, "</t></is></c>"
	default:
		end = "</c>"
	}
	if !has(b, i, end) || s.put(c, value) != nil {
		return giveUp
	}
	return i + len(end)
}

// quickFormula passes over a formula, from after its "<f".
func (s *sheetScan) quickFormula(b []byte, i int) int {
	for has(b, i, " ") {
		name := i + 1
		for i = name; i < len(b) && b[i]|0x20-'a' < 26; i++ {
		}
		if i == name || !has(b, i, `="`) {
			return giveUp
		}
		for i += len(`="`); i < len(b) && b[i] != '"'; i++ {
			if b[i] == '<' || b[i] == '&' || b[i] >= 0x80 {
				return giveUp
			}
		}
		i++
	}
	if has(b, i, "/>") {
		return i + len("/>")
	}
	if _, i = quickText(b, i, &s.value); has(b, i, "</f>") {
		return i + len("</f>")
	}
	return giveUp
}

func quickStyle(b []byte, i int) (style, next int) {
	style, end := quickDigits(b, i+len(` s="`))
	if !has(b, end, `"`) {
		return 0, giveUp
	}
	return style, end + 1
}

// quickDigits reads up to nine digits.
func quickDigits(b []byte, i int) (n, end int) {
	for limit := min(i+9, len(b)); i < limit && b[i]-'0' <= 9; i++ {
		n = n*10 + int(b[i]-'0')
	}
	return n, i
}

// quickText reads from after an element's name up to the next tag. The text is
// in b or in *buf.
func quickText(b []byte, i int, buf *[]byte) (text []byte, next int) {
	switch {
	case has(b, i, ">"):
		i++
	case has(b, i, ` xml:space="preserve">`):
		i += len(` xml:space="preserve">`)
	default:
		return nil, giveUp
	}
	if end := plainEnd(b, i); has(b, end, "<") {
		return b[i:end], end
	}
	raw, _, _ := bytes.Cut(b[i:], []byte("<"))
	var err error
	if *buf, err = xmlscan.Unescape((*buf)[:0], raw); err != nil {
		return nil, giveUp
	}
	return unescape(*buf), i + len(raw)
}

// plainEnd finds the first byte that is not ASCII, or is one of < & _ and CR,
// eight at a time. It may stop early near the end of b.
func plainEnd(b []byte, i int) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for ; len(b)-i >= 8; i += 8 {
		w := binary.LittleEndian.Uint64(b[i:])
		// Among ASCII bytes, taking 1 from 0 is the only way to set a high bit.
		found := w | (w ^ '<'*ones - ones) | (w ^ '&'*ones - ones) | (w ^ '_'*ones - ones) | (w ^ '\r'*ones - ones)
		if found &= highs; found != 0 {
			return i + bits.TrailingZeros64(found)/8
		}
	}
	return i
}
