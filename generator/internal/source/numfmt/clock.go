package numfmt

import (
	"math"
	"strconv"
	"strings"
	"time"
)

// Lengths in seconds.
const (
	second = 1
	minute = 60
	hour   = 60 * minute
	day    = 24 * hour
)

const (
	unixDay1900 = -25569 // day 0, for dates from March 1900 on
	unixDay1904 = -24107
	lastUnixDay = 2932896 // 9999-12-31
)

// A clock says which parts of a moment a format shows.
type clock struct {
	date              bool
	largest, smallest int64 // units of the time, or 0 for no time
	elapsed           int   // least digits of a largest unit that does not wrap round
	decimals          int   // of a second
}

// compileClock returns nil for what is not a date or a time.
func compileClock(tokens []token) *clock {
	c := &clock{}
	var letters []byte // one for each run
	for i := 0; i < len(tokens); i++ {
		t := tokens[i]
		lower := strings.ToLower(t.text)
		switch {
		case t.kind == bracket && strings.Contains("hms", lower[:1]) && strings.Trim(lower, lower[:1]) == "":
			c.elapsed = min(len(lower), 2)
			letters = append(letters, lower[0])
		case t.is("yYmMdDhHsSeEbB"): // e and b are years of other eras
			letters = append(letters, lower[0])
			i = runEnd(tokens, i, lower+strings.ToUpper(lower)) - 1
		case t.is(".,") && i > 0 && len(letters) > 0 && letters[len(letters)-1] == 's':
			end := runEnd(tokens, i+1, "0")
			c.decimals = min(max(c.decimals, end-i-1), 3)
			i = end - 1
		case t.is(placeholders), t.kind == general:
			return nil
		}
	}
	if !strings.ContainsAny(string(letters), "ymdhs") {
		return nil
	}
	c.setParts(string(letters))
	return c
}

func (c *clock) setParts(letters string) {
	for i, letter := range letters {
		switch {
		case letter == 'h':
			c.addUnit(hour)
		case letter == 's':
			c.addUnit(second)
		case letter == 'm' && (c.elapsed > 0 || strings.HasSuffix(letters[:i], "h") || strings.HasPrefix(letters[i:], "ms")):
			c.addUnit(minute)
		default:
			c.date = true
		}
	}
	if c.date && c.largest > 0 {
		c.largest, c.smallest, c.elapsed = hour, second, 0
	}
}

func (c *clock) addUnit(unit int64) {
	if c.smallest == 0 || unit < c.smallest {
		c.smallest = unit
	}
	c.largest = max(c.largest, unit)
}

// appendSerial writes a count of days. Where Excel can only show ####, it
// writes the number.
func (c *clock) appendSerial(dst []byte, n Number, date1904 bool) []byte {
	days, epoch := n.float(), int64(unixDay1900)
	if date1904 {
		epoch = unixDay1904
	}
	if c.date && days < 0 || math.Abs(days) >= float64(lastUnixDay+1-epoch) {
		return n.Append(dst)
	}
	if days < 0 {
		dst = append(dst, '-')
	}
	scale := int64(math.Pow10(c.decimals))
	ticks := int64(math.Round(math.Abs(days) * day * float64(scale)))
	if c.date {
		dst = appendDay(dst, ticks/scale/day, epoch)
	}
	return c.appendTime(dst, ticks/scale, ticks%scale)
}

func appendDay(dst []byte, days, epoch int64) []byte {
	if epoch == unixDay1900 && days <= 60 { // Excel takes 1900 for a leap year
		switch days {
		case 0:
			return append(dst, "1900-01-00"...)
		case 60:
			return append(dst, "1900-02-29"...)
		}
		days++
	}
	return appendDate(dst, time.Unix((epoch+days)*day, 0).UTC())
}

func appendDate(dst []byte, t time.Time) []byte {
	year, month, date := t.Date()
	dst = append(appendPadded(dst, int64(year), 4), '-')
	dst = append(appendPadded(dst, int64(month), 2), '-')
	return appendPadded(dst, int64(date), 2)
}

func (c *clock) appendTime(dst []byte, seconds, fraction int64) []byte {
	if c.largest == 0 {
		return dst
	}
	if c.date {
		dst = append(dst, ' ')
	}
	if c.elapsed > 0 {
		dst = appendPadded(dst, seconds/c.largest, c.elapsed)
	} else {
		dst = appendPadded(dst, seconds%min(day, c.largest*60)/c.largest, 2)
	}
	for unit := c.largest / 60; unit >= c.smallest; unit /= 60 {
		dst = appendPadded(append(dst, ':'), seconds/unit%60, 2)
	}
	if c.decimals > 0 {
		dst = appendPadded(append(dst, '.'), fraction, c.decimals)
	}
	return dst
}

func appendPadded(dst []byte, v int64, width int) []byte {
	for bound := int64(10); width > 1; width, bound = width-1, bound*10 {
		if v < bound {
			dst = append(dst, '0')
		}
	}
	return strconv.AppendInt(dst, v, 10)
}
