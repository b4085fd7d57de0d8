package secret

import (
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"

	"precook/output"
)

// A dateOrder is how a column writes the dates that can be read in several ways.
type dateOrder uint8

// The orders, with the most usual first.
const (
	dayFirst dateOrder = iota
	monthFirst
	yearFirst
	orders
)

var orderNames = [orders]string{"dmy", "mdy", "ymd"}

const (
	// From the Persian and Hijri calendars to the Thai one.
	firstYear, lastYear = 1333, 2700
	// The Nepali calendar has a 32nd day, and the Ethiopian a short 13th month.
	lastDay, shortMonth, lastDayOfShortMonth = 32, 13, 6

	// Excel's day numbers from 1927 to 2064.
	firstSerial, lastSerial = 10_000, 60_000
)

var weekdays = strings.Fields(`monday tuesday wednesday thursday friday saturday sunday mon tue wed thu fri sat sun
	lundi mardi mercredi jeudi vendredi samedi dimanche lunes martes miercoles miércoles jueves viernes sabado sábado domingo`)

// A date is three numbers in any calendar. Its year may have two digits.
type date struct{ year, month, day int }

func (d date) valid() bool {
	// Databases fill an unknown date with their first day.
	unknown := d == date{1900, 1, 1} || d.year == 1899
	return (d.year < 100 || firstYear <= d.year && d.year <= lastYear) && !unknown && d.month >= 1 && d.day >= 1 &&
		(d.month < shortMonth && d.day <= lastDay || d.month == shortMonth && d.day <= lastDayOfShortMonth)
}

// A shape says how much a date's spelling leaves open.
type shape uint8

const (
	notADate  shape = iota
	iso             // 2008-03-14
	named           // 14 March 2008
	yearLast        // 14/03/2008 or 03/14/2008
	allShort        // 14/03/08, in any order
	shortName       // 14-Mar-08 or 08-Mar-14
)

// A spelling is a date's numbers as they were written. A named month is second.
type spelling struct {
	shape   shape
	numbers [3]int
}

// in reads a spelling in a column of that order.
func (s spelling) in(order dateOrder) (d date, ok bool) {
	n := s.numbers
	switch {
	case s.shape == notADate:
		return d, false
	case s.shape == iso, order == yearFirst && (s.shape == allShort || s.shape == shortName):
		d = date{n[0], n[1], n[2]}
	case s.shape == named, s.shape == shortName, order == dayFirst:
		d = date{n[2], n[1], n[0]}
	case order == monthFirst && n[0] != shortMonth:
		d = date{n[2], n[0], n[1]}
	}
	return d, d.valid()
}

// spell takes a date apart. Five or six bare digits are left to the column.
func spell(text string) spelling {
	var room [4]string
	numbers, month, ok := split(room[:0], withoutTime(asciiDigits(text)))
	switch {
	case !ok:
	case month > 0 && len(numbers) == 2:
		return withNamedMonth(numbers[0], month, numbers[1])
	case month == 0 && len(numbers) == 3:
		return fromNumbers(numbers[0], numbers[1], numbers[2])
	case month == 0 && len(numbers) == 1 && len(numbers[0]) == 8 && number(numbers[0][4:]) < firstYear:
		return fromNumbers(numbers[0][:4], numbers[0][4:6], numbers[0][6:])
	case month == 0 && len(numbers) == 1 && (len(numbers[0]) == 8 || len(numbers[0]) == 7):
		return fromDigits(numbers[0], 4)
	}
	return spelling{}
}

// fromDigits cuts from the right, since Excel drops a leading zero.
func fromDigits(digits string, last int) spelling {
	cut := len(digits) - last
	return fromNumbers(digits[:cut-2], digits[cut-2:cut], digits[cut:])
}

func fromSerial(digits string) spelling {
	days := number(digits)
	if days < firstSerial || days > lastSerial {
		return spelling{}
	}
	year, month, day := time.Date(1899, 12, 30+days, 0, 0, 0, 0, time.UTC).Date()
	return spelling{iso, [3]int{year, int(month), day}}
}

func fromNumbers(first, second, third string) spelling {
	s := spelling{numbers: [3]int{number(first), number(second), number(third)}}
	switch {
	case len(second) > 2:
	case isLongYear(first) && len(third) <= 2:
		s.shape = iso
	case len(first) <= 2 && isLongYear(third):
		s.shape = yearLast
	case len(first) <= 2 && len(third) <= 2:
		s.shape = allShort
	}
	return s
}

func withNamedMonth(first string, month int, last string) spelling {
	s := fromNumbers(first, "1", last)
	s.numbers[1] = month
	switch s.shape {
	case yearLast:
		s.shape = named
	case allShort:
		s.shape = shortName
	}
	return s
}

func isLongYear(digits string) bool {
	return len(digits) == 4 && digits[0] != '0'
}

func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func leadingDigits(text string) (n int) {
	for n < len(text) && isDigit(text[n]) {
		n++
	}
	return n
}

func asciiDigits(text string) string {
	return strings.Map(func(r rune) rune {
		if r >= utf8.RuneSelf && unicode.IsDigit(r) {
			return rune(output.Key(string(r))[0])
		}
		return r
	}, text)
}

// withoutTime cuts "2008-03-14T00:00:00" before its hour.
func withoutTime(text string) string {
	const shortestDate = len("1/1/08")
	colon := strings.IndexByte(text, ':')
	if colon <= shortestDate {
		return text
	}
	return strings.TrimSuffix(strings.TrimRight(text[:colon], "0123456789"), "T")
}

// split appends the runs of digits to numbers, and finds a named month.
func split(numbers []string, text string) (_ []string, month int, ok bool) {
	for text != "" {
		if n := leadingDigits(text); n > 0 {
			numbers, text = append(numbers, text[:n]), text[n:]
			continue
		}
		r, size := utf8.DecodeRuneInString(text)
		// As in the look-up, other scripts' words, such as 年 and هـ, only part the numbers.
		if !unicode.Is(unicode.Latin, r) {
			text = text[size:]
			continue
		}
		rest := strings.TrimLeftFunc(text, func(r rune) bool { return unicode.In(r, unicode.Latin, unicode.Mn) })
		found, known := monthOf(text[:len(text)-len(rest)])
		if !known || found > 0 && month > 0 {
			return nil, 0, false
		}
		month, text = max(month, found), rest
	}
	return numbers, month, true
}

// knownWords has the month of each Latin word understood so far.
var knownWords sync.Map

// monthOf gives 0 for a word that may be skipped, such as "of" or "Friday".
// It asks the look-up's own reader, so that both know the same words.
func monthOf(word string) (month int, known bool) {
	word = strings.ToLower(word)
	if month, known := knownWords.Load(word); known {
		return month.(int), true
	}
	if normal := output.DateSecret.Normalize("1 " + word + " 2000"); normal != "" {
		month = number(normal[5:7])
	} else if !slices.Contains(weekdays, word) && output.DateSecret.Normalize("1 "+word+" 1 2000") == "" {
		return 0, false
	}
	knownWords.Store(strings.Clone(word), month)
	return month, true
}
