package access

import (
	"fmt"
	"math"
	"strconv"
	"time"

	"precook/generator/internal/source"
	"precook/generator/internal/source/dbvalue"
	"precook/generator/internal/source/numfmt"
)

// A kind is a column's type.
type kind uint8

const (
	kindBool      kind = 0x01
	kindByte      kind = 0x02
	kindInteger   kind = 0x03
	kindLong      kind = 0x04
	kindCurrency  kind = 0x05
	kindSingle    kind = 0x06
	kindDouble    kind = 0x07
	kindDate      kind = 0x08
	kindBinary    kind = 0x09
	kindText      kind = 0x0A
	kindOLE       kind = 0x0B
	kindMemo      kind = 0x0C
	kindGUID      kind = 0x0F
	kindDecimal   kind = 0x10
	kindBigBinary kind = 0x11
	kindComplex   kind = 0x12 // attachments and lists of values, kept in a hidden table
	kindBigInt    kind = 0x13
	kindLongDate  kind = 0x14 // Date/Time Extended
)

// leastSize is how many bytes a value of each kind needs.
var leastSize = [256]uint8{
	kindBool: 1, kindByte: 1, kindInteger: 2, kindLong: 4, kindCurrency: 8, kindSingle: 4, kindDouble: 8,
	kindDate: 8, kindGUID: 16, kindDecimal: 16, kindBigInt: 8, kindLongDate: 39,
}

func (k kind) known() bool { return leastSize[k] > 0 || k == kindText || k == kindMemo || k.binary() }

func (k kind) binary() bool {
	return k == kindBinary || k == kindOLE || k == kindBigBinary || k == kindComplex
}

func (k kind) integer() bool { return k >= kindByte && k <= kindLong || k == kindBigInt }

func (k kind) number() bool {
	return k.integer() || k >= kindCurrency && k <= kindDouble || k == kindDecimal
}

// appendCell decodes one column of the current record.
func (s *scanner) appendCell(dst []byte, c *column) ([]byte, error) {
	if c.kind == kindBool && !c.calculated {
		return dbvalue.AppendBool(dst, s.record.has(c)), nil
	}
	if !s.record.has(c) || c.kind.binary() {
		return dst, nil
	}
	stored, err := s.record.field(s.file.layout, c)
	if err == nil && c.kind == kindMemo && len(stored) > 0 {
		stored, err = s.long.value(stored)
	}
	if err == nil && c.calculated && len(stored) > 0 {
		stored, err = unwrapCalculated(stored)
	}
	switch {
	case err != nil || len(stored) == 0:
		return dst, err
	case c.kind == kindText || c.kind == kindMemo:
		return s.file.appendText(dst, stored), nil
	case len(stored) < int(leastSize[c.kind]):
		return dst, damaged("a value is too short for its type")
	case c.format != nil:
		return s.appendFormatted(dst, c, stored), nil
	}
	return s.appendValue(dst, c, stored), nil
}

// unwrapCalculated takes the last computed value out of its wrapper.
func unwrapCalculated(stored []byte) ([]byte, error) {
	const lengthAt = 16
	c := cursor{rest: stored}
	c.take(lengthAt)
	value := c.take(c.number(4))
	if c.short {
		return nil, damaged("a calculated value is incomplete")
	}
	return value, nil
}

func (s *scanner) appendValue(dst []byte, c *column, stored []byte) []byte {
	switch c.kind {
	case kindBool:
		return dbvalue.AppendBool(dst, stored[0] != 0)
	case kindCurrency:
		return dbvalue.AppendCurrency(dst, int64(le.Uint64(stored)))
	case kindSingle:
		return s.noteImprecise(dbvalue.AppendSingle(dst, math.Float32frombits(le.Uint32(stored))))
	case kindDouble:
		return s.noteImprecise(dbvalue.AppendDouble(dst, math.Float64frombits(le.Uint64(stored))))
	case kindDecimal:
		return appendDecimal(dst, c, stored)
	case kindDate:
		return appendDate(dst, math.Float64frombits(le.Uint64(stored)))
	case kindLongDate:
		return appendLongDate(dst, stored)
	case kindGUID:
		return fmt.Appendf(dst, "{%08X-%04X-%04X-%X-%X}",
			le.Uint32(stored), le.Uint16(stored[4:]), le.Uint16(stored[6:]), stored[8:10], stored[10:16])
	}
	return appendInteger(dst, stored[:leastSize[c.kind]])
}

func appendInteger(dst, stored []byte) []byte {
	var n int64
	switch len(stored) {
	case 1:
		n = int64(stored[0])
	case 2:
		n = int64(int16(le.Uint16(stored)))
	case 4:
		n = int64(int32(le.Uint32(stored)))
	case 8:
		n = int64(le.Uint64(stored))
	}
	if n >= 10 && n <= 99 { // as most marks are
		return append(dst, '0'+byte(n)/10, '0'+byte(n)%10)
	}
	return strconv.AppendInt(dst, n, 10)
}

func (s *scanner) noteImprecise(text []byte, imprecise bool) []byte {
	if imprecise {
		s.note(source.Imprecise, nil)
	}
	return text
}

func appendDecimal(dst []byte, c *column, stored []byte) []byte {
	word := func(at int) uint64 { return uint64(le.Uint32(stored[at:])) }
	var d dbvalue.Decimal
	switch {
	case c.calculated: // laid out as Windows' DECIMAL
		d = dbvalue.Decimal{Scale: stored[2], Negative: stored[3] != 0, High: word(4), Low: le.Uint64(stored[8:])}
	case len(stored) > 16: // a sign, then four words from the highest
		d = dbvalue.Decimal{Scale: c.scale, Negative: stored[0] != 0, High: word(1)<<32 | word(5), Low: word(9)<<32 | word(13)}
	default:
		return append(dst, dbvalue.Invalid...)
	}
	return d.Append(dst, 0)
}

const (
	secondsPerDay = 24 * 60 * 60
	maxDays       = 10_000 * 366
)

// appendDate takes days from 30 December 1899. The fraction is the time of
// day, also where the days are negative. On day 0 Access shows only the time.
func appendDate(dst []byte, serial float64) []byte {
	const daysTo1970 = 25569
	if !(math.Abs(serial) < maxDays) {
		return append(dst, dbvalue.Invalid...)
	}
	days := int64(serial)
	seconds := int64(math.Abs(serial-float64(days))*secondsPerDay + 0.5)
	t := time.Unix((days-daysTo1970)*secondsPerDay+seconds, 0).UTC()
	if days == 0 && seconds > 0 {
		return t.AppendFormat(dst, time.TimeOnly)
	}
	return dbvalue.AppendTime(dst, t)
}

// appendLongDate takes digits: 19 of days from the year 1, a colon, 12 of
// seconds and 7 of their fraction.
func appendLongDate(dst, stored []byte) []byte {
	const daysTo1970, ticksPerSecond = 719162, 10_000_000
	days, daysErr := strconv.ParseInt(string(stored[:19]), 10, 32)
	ticks, ticksErr := strconv.ParseInt(string(stored[20:39]), 10, 64)
	if daysErr != nil || ticksErr != nil {
		return append(dst, dbvalue.Invalid...)
	}
	seconds := (days-daysTo1970)*secondsPerDay + ticks/ticksPerSecond
	return dbvalue.AppendTime(dst, time.Unix(seconds, ticks%ticksPerSecond*100).UTC())
}

// appendFormatted shows a number as its column's format does.
func (s *scanner) appendFormatted(dst []byte, c *column, stored []byte) []byte {
	start := len(s.plain)
	s.plain = s.appendValue(s.plain, c, stored)
	plain := s.plain[start:]
	n, ok := numfmt.Parse(plain)
	if !ok || n.Imprecise() {
		return append(dst, plain...)
	}
	dst, rounded := c.format.Append(dst, n)
	if rounded {
		s.note(source.Rounded, plain)
	}
	return dst
}
