package numfmt

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

const maxDenominatorDigits = 4

// A fraction is a format such as "# ?/?", which shows 72.5 as "72 1/2".
type fraction struct {
	mixed    bool // with a whole part
	from, to int  // the denominators to choose among
}

// cut sets f from the tokens, and returns those around the fraction.
func (f *fraction) cut(tokens []token) (before, after []token, ok bool) {
	slash := slices.IndexFunc(tokens, func(t token) bool { return t.is("/") })
	if slash < 0 {
		return nil, nil, false
	}
	start, end := runStart(tokens, slash, placeholders), runEnd(tokens, slash+1, "#?0123456789")
	denominator := join(tokens[slash+1 : end])
	if start == slash || strings.Trim(denominator, "0") == "" { // 00/0000 lays out a register number
		return nil, nil, false
	}
	first := slices.IndexFunc(tokens, func(t token) bool { return t.is(placeholders) })
	*f = fraction{first < start, 1, int(math.Pow10(min(len(denominator), maxDenominatorDigits))) - 1}
	if fixed, err := strconv.ParseInt(denominator, 10, 24); err == nil && fixed > 0 {
		f.from, f.to = int(fixed), int(fixed)
	}
	return tokens[:first], tokens[end:], true
}

func (f *fraction) append(dst []byte, n Number) (text []byte, rounded bool) {
	if n.point > 9 {
		return n.Append(dst), false
	}
	v := n.float()
	numerator, denominator, miss := f.nearest(v)
	rounded = miss > v*1e-14
	if f.mixed {
		whole := numerator / denominator
		if numerator %= denominator; numerator == 0 {
			return strconv.AppendInt(dst, whole, 10), rounded
		}
		if whole > 0 {
			dst = append(strconv.AppendInt(dst, whole, 10), ' ')
		}
	}
	dst = append(strconv.AppendInt(dst, numerator, 10), '/')
	return strconv.AppendInt(dst, denominator, 10), rounded
}

func (f *fraction) nearest(v float64) (numerator, denominator int64, miss float64) {
	miss = math.Inf(1)
	for d := float64(f.from); d <= float64(f.to) && miss > 0; d++ {
		n := math.Round(v * d)
		if m := math.Abs(v - n/d); m < miss {
			numerator, denominator, miss = int64(n), int64(d), m
		}
	}
	return numerator, denominator, miss
}
