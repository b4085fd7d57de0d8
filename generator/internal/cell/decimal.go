package cell

import (
	"strconv"
	"strings"
	"unicode"

	"precook/output"
)

// A Decimal is a number in billionths. Further decimals are rounded down, so
// comparing it with a band's edge is exact.
type Decimal int64

// One is the Decimal 1.
const One Decimal = 1e9

const maxWholeDigits = 9

// ParseDecimal reads a mark in the digits of any script, with a decimal point
// or comma and perhaps a percent sign. It also returns how many decimals the
// text shows.
func ParseDecimal(text string) (value Decimal, places int, ok bool) {
	if n := len(text); 0 < n && n <= 3 {
		for ok = true; n > 0 && ok; n-- {
			digit := text[len(text)-n] - '0'
			value, ok = value*10+Decimal(digit), digit <= 9
		}
		if ok {
			return value * One, 0, true
		}
	}
	return parseLongDecimal(text)
}

func parseLongDecimal(text string) (value Decimal, places int, ok bool) {
	text = strings.TrimRight(text, "%٪ \u00a0\u202f")
	text, negative := strings.CutPrefix(text, "-")
	if comma := strings.LastIndexByte(text, ','); comma >= 0 && strings.IndexByte(text, '.') == comma+4 {
		text = strings.ReplaceAll(text, ",", "") // 1,234.50
	}
	whole, point, inexact, unit := 0, false, false, One
	for _, r := range text {
		digit, isDigit := digitValue(r)
		switch {
		case !point && (r == '.' || r == ',' || r == '٫'):
			point = true
		case !isDigit || !point && whole == maxWholeDigits:
			return 0, 0, false
		case !point:
			value, whole = value*10+digit*One, whole+1
		default:
			unit /= 10
			value, places, inexact = value+digit*unit, places+1, inexact || unit == 0 && digit > 0
		}
	}
	if negative {
		if value = -value; inexact {
			value--
		}
	}
	return value, places, whole+places > 0
}

func digitValue(r rune) (Decimal, bool) {
	switch {
	case '0' <= r && r <= '9':
		return Decimal(r - '0'), true
	case unicode.IsDigit(r):
		return Decimal(output.Key(string(r))[0] - '0'), true
	}
	return 0, false
}

func (d Decimal) String() string {
	if d < 0 {
		return "-" + (-d).String()
	}
	text := strconv.FormatInt(int64(d/One), 10)
	if fraction := d % One; fraction != 0 {
		text += "." + strings.TrimRight(strconv.FormatInt(int64(One+fraction), 10)[1:], "0")
	}
	return text
}
