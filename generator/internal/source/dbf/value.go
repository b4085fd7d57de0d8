package dbf

import (
	"bytes"
	"math"
	"strconv"
	"time"

	"precook/generator/internal/source"
	"precook/generator/internal/source/dbvalue"
	"precook/generator/internal/source/numfmt"
)

func (h *header) knows(f field) bool {
	switch f.kind {
	case 'C', 'V', 'N', 'F', 'D', 'L', 'M', 'B', 'G', 'P', 'Q', 'W':
		return true
	case 'I', '+':
		return f.size == 4
	case 'Y', 'T':
		return f.size == 8
	case 'O':
		return f.size == 8 && h.level7
	}
	return false
}

// appendField adds a field's text to s.text. Pictures and other binary fields have none.
func (s *scanner) appendField(f *field, record []byte) error {
	stored := record[f.offset:][:f.size]
	if s.flag(record, f.nullBit) || len(stored) == 0 {
		return nil
	}
	switch f.kind {
	case 'C':
		s.text = s.decode(s.text, trimEnd(stored))
	case 'V':
		if last := len(stored) - 1; s.flag(record, f.shortBit) {
			stored = stored[:min(int(stored[last]), last)]
		}
		s.text = s.decode(s.text, stored)
	case 'N', 'F':
		s.appendNumber(trim(stored), f.decimals)
	case 'D':
		s.appendDate(trim(stored))
	case 'L':
		s.appendLogical(stored[0])
	case 'M':
		return s.appendMemo(stored)
	default:
		s.appendBinary(f.kind, stored)
	}
	return nil
}

func (h *header) flag(record []byte, bit int) bool {
	return bit >= 0 && bit/8 < h.flags.size && record[h.flags.offset+bit/8]>>(bit%8)&1 != 0
}

// trimEnd drops padding, which is spaces or zeros.
func trimEnd(stored []byte) []byte {
	for len(stored) >= 8 && le.Uint64(stored[len(stored)-8:])&^0x2020_2020_2020_2020 == 0 {
		stored = stored[:len(stored)-8]
	}
	for len(stored) > 0 && stored[len(stored)-1]&^' ' == 0 {
		stored = stored[:len(stored)-1]
	}
	return stored
}

func trim(stored []byte) []byte {
	for len(stored) > 0 && stored[0]&^' ' == 0 {
		stored = stored[1:]
	}
	return trimEnd(stored)
}

// appendNumber keeps the field's decimals. Five or more are what an export
// gives every floating-point column, register numbers too, so those are trimmed.
func (s *scanner) appendNumber(digits []byte, decimals int) {
	const exportDecimals = 5
	if isDigits(digits) {
		s.text = append(s.text, digits...)
		return
	}
	switch string(digits) {
	case ".", "-", "-.":
		return
	}
	if digits[0] == '*' { // the number did not fit the field
		s.text = append(s.text, dbvalue.Invalid...)
		return
	}
	if exponent := bytes.IndexByte(digits, 'E') > 0 || bytes.IndexByte(digits, 'e') > 0; exponent || decimals >= exportDecimals {
		if n, ok := numfmt.Parse(digits); ok && (exponent || !n.Imprecise()) {
			s.text = n.Append(s.text)
			s.noteIf(n.Imprecise())
			return
		}
	}
	if digits[0] == '-' {
		s.text, digits = append(s.text, '-'), digits[1:]
	}
	if digits[0] == '.' {
		s.text = append(s.text, '0')
	}
	s.text = s.decode(s.text, digits)
}

func isDigits(text []byte) bool {
	for _, c := range text {
		if c < '0' || c > '9' {
			return false
		}
	}
	return true
}

func (s *scanner) noteIf(imprecise bool) {
	if imprecise {
		s.row.Notes = append(s.row.Notes, source.Note{Col: len(s.row.Cells), Kind: source.Imprecise})
	}
}

// appendDate takes YYYYMMDD, and keeps anything else as it stands.
func (s *scanner) appendDate(d []byte) {
	switch {
	case len(bytes.TrimLeft(d, "0 ")) == 0:
	case len(d) == 8 && isDigits(d):
		s.text = append(s.text, d[0], d[1], d[2], d[3], '-', d[4], d[5], '-', d[6], d[7])
	default:
		s.text = s.decode(s.text, d)
	}
}

func (s *scanner) appendLogical(letter byte) {
	switch letter {
	case 'T', 't', 'Y', 'y', '1':
		s.text = dbvalue.AppendBool(s.text, true)
	case 'F', 'f', 'N', 'n', '0':
		s.text = dbvalue.AppendBool(s.text, false)
	}
}

// appendBinary takes Visual FoxPro's little-endian values, and dBase 7's, which
// are big-endian with the sign flipped so that they sort as bytes.
func (s *scanner) appendBinary(kind byte, stored []byte) {
	whole := kind == 'I' || kind == '+'
	switch {
	case string(stored) == "        ", s.level7 && len(bytes.TrimLeft(stored, "\x00")) == 0: // never set
	case whole && s.level7:
		s.text = strconv.AppendInt(s.text, int64(int32(be.Uint32(stored)^1<<31)), 10)
	case whole:
		s.text = strconv.AppendInt(s.text, int64(int32(le.Uint32(stored))), 10)
	case kind == 'Y':
		s.text = dbvalue.AppendCurrency(s.text, int64(le.Uint64(stored)))
	case kind == 'T':
		s.appendDateTime(le.Uint32(stored), le.Uint32(stored[4:]))
	case kind == 'B' && len(stored) == 8: // in dBase, B is a binary memo
		s.appendDouble(le.Uint64(stored))
	case kind == 'O' && stored[0] >= 0x80:
		s.appendDouble(be.Uint64(stored) ^ 1<<63)
	case kind == 'O':
		s.appendDouble(^be.Uint64(stored))
	}
}

func (s *scanner) appendDouble(bits uint64) {
	var imprecise bool
	s.text, imprecise = dbvalue.AppendDouble(s.text, math.Float64frombits(bits))
	s.noteIf(imprecise)
}

// appendDateTime rounds to seconds, as FoxPro often stores a millisecond less.
func (s *scanner) appendDateTime(julianDay, milliseconds uint32) {
	const julian1970, secondsPerDay = 2440588, 24 * 60 * 60
	if julianDay != 0 {
		seconds := (int64(julianDay)-julian1970)*secondsPerDay + (int64(milliseconds)+500)/1000
		s.text = dbvalue.AppendTime(s.text, time.Unix(seconds, 0).UTC())
	}
}
