package numfmt

import (
	"math"
	"strconv"
)

const (
	precision   = 15  // significant digits that a spreadsheet keeps
	maxExponent = 330 // a little past the range of a float64
)

// A Number is a decimal of at most 15 significant digits. Rounding this, and
// not the binary value, is what makes 1.005 show as 1.01.
type Number struct {
	digits   [precision]byte // ASCII, with no zero at either end
	count    int             // of digits; 0 for zero
	point    int             // how many digits stand before the decimal point
	negative bool
}

// Parse reads a number as XML files store it, such as "-1.25E+3".
func Parse(text []byte) (n Number, ok bool) {
	text, n.negative = cutSign(text)
	var fraction, roundUp bool
	significant := 0
	for ; len(text) > 0; text = text[1:] {
		c := text[0]
		if c == '.' && !fraction {
			fraction = true
			continue
		}
		if c-'0' > 9 {
			break
		}
		ok = true
		if significant == 0 && c == '0' {
			if fraction {
				n.point--
			}
			continue
		}
		if significant < precision {
			n.digits[significant] = c
		} else if significant == precision {
			roundUp = c >= '5'
		}
		significant++
		if !fraction {
			n.point++
		}
	}
	exponent, valid := parseExponent(text)
	n.point += exponent
	n.keep(min(significant, precision), roundUp)
	return n, ok && valid && -maxExponent < n.point && n.point < maxExponent
}

func cutSign(text []byte) (rest []byte, negative bool) {
	if len(text) > 0 && (text[0] == '-' || text[0] == '+') {
		return text[1:], text[0] == '-'
	}
	return text, false
}

func parseExponent(text []byte) (exponent int, ok bool) {
	if len(text) == 0 {
		return 0, true
	}
	if text[0] != 'e' && text[0] != 'E' {
		return 0, false
	}
	text, negative := cutSign(text[1:])
	for _, c := range text {
		if c-'0' > 9 || exponent > maxExponent {
			return 0, false
		}
		exponent = exponent*10 + int(c-'0')
	}
	if negative {
		exponent = -exponent
	}
	return exponent, len(text) > 0
}

// FromFloat fails only for NaN and the infinities.
func FromFloat(v float64) (Number, bool) {
	var text [32]byte
	if math.Abs(v) < 1e15 && v == math.Trunc(v) {
		return Parse(strconv.AppendInt(text[:0], int64(v), 10))
	}
	return Parse(strconv.AppendFloat(text[:0], v, 'e', -1, 64))
}

// Imprecise reports whether some of the number's whole digits are lost.
func (n *Number) Imprecise() bool { return n.point > precision }

// Append writes the number in plain decimals.
func (n *Number) Append(dst []byte) []byte {
	if n.negative {
		dst = append(dst, '-')
	}
	if n.point <= 0 {
		dst = append(dst, '0')
	}
	for i := min(n.point, 0); i < max(n.point, n.count); i++ {
		if i == n.point {
			dst = append(dst, '.')
		}
		dst = append(dst, n.digit(i))
	}
	return dst
}

// digit counts from the first significant digit; all others are zeros.
func (n *Number) digit(i int) byte {
	if i < 0 || i >= n.count {
		return '0'
	}
	return n.digits[i]
}

func (n *Number) float() float64 {
	v := 0.0
	for _, c := range n.digits[:n.count] {
		v = v*10 + float64(c-'0')
	}
	if n.negative {
		v = -v
	}
	if n.point < n.count {
		return v / math.Pow10(n.count-n.point)
	}
	return v * math.Pow10(n.point-n.count)
}

// round takes halves away from zero, and reports whether the value changed.
func (n *Number) round(decimals int) bool {
	count := n.point + decimals
	if count >= n.count {
		return false
	}
	n.keep(max(count, 0), n.digit(count) >= '5')
	return true
}

// keep cuts the number to its first digits, and adds one to the last if up.
func (n *Number) keep(count int, up bool) {
	spare := byte('0')
	if up {
		spare = '9'
	}
	for count > 0 && n.digits[count-1] == spare {
		count--
	}
	n.count = count
	switch {
	case up && count > 0:
		n.digits[count-1]++
	case up:
		n.digits[0], n.count = '1', 1
		n.point++
	case count == 0:
		*n = Number{}
	}
}
