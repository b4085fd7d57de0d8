// Package dbvalue writes the binary values of desktop databases as text.
package dbvalue

import (
	"bytes"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"time"

	"precook/generator/internal/source/numfmt"
)

// Invalid stands for a number or date that has no meaning. It is a
// spreadsheet's error value, so it stops a build only in a published column.
const Invalid = "#NUM!"

// AppendBool writes a truth value as a spreadsheet shows it.
func AppendBool(dst []byte, v bool) []byte {
	if v {
		return append(dst, "TRUE"...)
	}
	return append(dst, "FALSE"...)
}

// AppendDouble writes plain decimals to 15 digits, which drops the noise of
// binary arithmetic. It reports whether whole digits were lost.
func AppendDouble(dst []byte, v float64) (text []byte, imprecise bool) {
	if math.Abs(v) < 1e15 && v == math.Trunc(v) {
		return strconv.AppendInt(dst, int64(v), 10), false
	}
	n, ok := numfmt.FromFloat(v)
	if !ok {
		return append(dst, Invalid...), false
	}
	return n.Append(dst), n.Imprecise()
}

// AppendSingle is AppendDouble for a number of 32 bits, which has about 7 digits.
func AppendSingle(dst []byte, single float32) (text []byte, imprecise bool) {
	const lastExact = 1 << 24
	v := float64(single)
	if v == 0 || math.IsNaN(v) || math.IsInf(v, 0) {
		return AppendDouble(dst, v)
	}
	return strconv.AppendFloat(dst, v, 'f', -1, 32), math.Abs(v) > lastExact
}

// AppendCurrency writes a count of ten-thousandths with two decimals, or with
// up to four where they are not zero.
func AppendCurrency(dst []byte, units int64) []byte {
	d := Decimal{Low: uint64(units), Scale: 4, Negative: units < 0}
	if d.Negative {
		d.Low = -d.Low
	}
	return d.Append(dst, 2)
}

// A Decimal is a 128-bit whole number divided by ten to the power of Scale.
type Decimal struct {
	High, Low uint64
	Scale     uint8
	Negative  bool
}

// Append writes every digit, but no zeros at the end past the first keep decimals.
func (d Decimal) Append(dst []byte, keep int) []byte {
	high, low, scale := d.High, d.Low, int(d.Scale)
	if d.Negative && high|low != 0 {
		dst = append(dst, '-')
	}
	start := len(dst)
	for place := 0; high|low != 0 || place <= scale; place++ {
		if place == scale {
			dst = append(dst, '.')
		}
		var digit uint64
		if high == 0 {
			low, digit = low/10, low%10
		} else {
			low, digit = bits.Div64(high%10, low, 10)
			high /= 10
		}
		dst = append(dst, byte('0'+digit))
	}
	slices.Reverse(dst[start:])
	end := max(len(bytes.TrimRight(dst, "0")), len(dst)-max(scale-keep, 0))
	return bytes.TrimSuffix(dst[:end], []byte("."))
}

// AppendTime writes an ISO date, and the time of day unless that is midnight.
func AppendTime(dst []byte, t time.Time) []byte {
	year, month, day := t.Date()
	if year < 1 || year > 9999 {
		return append(dst, Invalid...)
	}
	dst = appendPair(appendPair(dst, year/100), year%100)
	dst = appendPair(append(dst, '-'), int(month))
	dst = appendPair(append(dst, '-'), day)
	if hour, minute, second := t.Clock(); hour|minute|second|t.Nanosecond() == 0 {
		return dst
	}
	return t.AppendFormat(dst, " 15:04:05.9999999")
}

func appendPair(dst []byte, n int) []byte { return append(dst, byte('0'+n/10), byte('0'+n%10)) }
