package roles

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"precook/generator/internal/cell"
	"precook/generator/internal/vocab"
)

// share is the part of the column's sample that passes a test.
func (c *Column) share(is func(string) bool) float64 {
	known, passed := map[string]bool{}, 0
	for _, value := range c.Values {
		yes, seen := known[value]
		if !seen {
			yes = is(value)
			known[value] = yes
		}
		if yes {
			passed++
		}
	}
	return float64(passed) / float64(max(1, len(c.Values)))
}

func (c *Column) distinct() int {
	return len(slices.Compact(slices.Sorted(slices.Values(c.Values))))
}

func (c *Column) uniqueness() float64 {
	return float64(c.distinct()) / float64(max(1, len(c.Values)))
}

// median is that of the values that are numbers, or 0.
func (c *Column) median() cell.Decimal {
	var numbers []cell.Decimal
	for _, text := range c.Values {
		if value, _, ok := cell.ParseDecimal(text); ok {
			numbers = append(numbers, value)
		}
	}
	if len(numbers) == 0 {
		return 0
	}
	slices.Sort(numbers)
	return numbers[len(numbers)/2]
}

func (c *Column) onlyFrom(values ...string) bool {
	return c.share(func(value string) bool { return slices.Contains(values, strings.ToUpper(value)) }) == 1
}

func isVerdict(text string) bool {
	return len(text) > 1 && vocab.OfValue(text) != vocab.Unknown
}

// startsWithVerdict is also true of "Fail in Physics" and "Admis d'office".
func startsWithVerdict(text string) bool {
	first, _, _ := strings.Cut(text, " ")
	return isVerdict(text) || len(first) > 3 && isVerdict(first)
}

func isSubjectName(text string) bool {
	meaning, _ := vocab.OfHeader(text)
	return meaning == vocab.Subject
}

// isSerial reports whether the column counts rows, perhaps with gaps, and
// perhaps from 1 again on each sheet.
func (c *Column) isSerial() bool {
	var before cell.Decimal
	steps := 0
	for i, text := range c.Values {
		value, places, ok := cell.ParseDecimal(text)
		switch {
		case !ok || places > 0 || i == 0 && value > 20*cell.One || len(text) > 1 && text[0] == '0':
			return false
		case value == before+cell.One:
			steps++
		}
		before = value
	}
	return steps > 0 && steps*10 >= len(c.Values)*6
}

// holdsMarks reports whether the values are marks, with some codes among them.
func (c *Column) holdsMarks() bool {
	markOrAbsent := func(text string) bool { return cell.IsMark(text) || isAbsence(text) || vocab.IsRating(text) }
	orCode := func(text string) bool { return utf8.RuneCountInString(text) <= 3 || markOrAbsent(text) }
	return c.share(markOrAbsent) >= 0.5 && c.share(orCode) >= 0.8
}

// mimicsMarks is true of the small values that an unknown header may be
// hiding: a serial number, a flag, a sex, a blood group or an age.
func (c *Column) mimicsMarks() bool {
	isAge := func(text string) bool {
		value, places, ok := cell.ParseDecimal(text)
		return ok && places == 0 && 13*cell.One <= value && value <= 22*cell.One
	}
	isBloodGroup := c.onlyFrom("A+", "A-", "B+", "B-", "AB+", "AB-", "O+", "O-") && slices.Contains(c.Values, "O+")
	many := len(c.Values) >= 20
	return c.isSerial() || c.onlyFrom("0", "1", "2") || c.onlyFrom("M", "F") || isBloodGroup ||
		many && (c.distinct() == 1 || c.share(isAge) == 1 && c.distinct() <= 6)
}

// holdsPackedMarks wants several subjects in a cell, or a known one.
func (c *Column) holdsPackedMarks() bool {
	several := false
	packed := c.share(func(text string) bool {
		pairs, ok := cell.AppendPacked(nil, text)
		for _, pair := range pairs {
			ok = ok && !cell.IsMark(pair.Subject) && (cell.IsMark(pair.Mark) || utf8.RuneCountInString(pair.Mark) <= 3 || isVerdict(pair.Mark))
		}
		several = several || ok && (len(pairs) > 1 || isSubjectName(pairs[0].Subject))
		return ok
	})
	return several && packed >= 0.6
}

// holdsIdentifiers reports whether nearly every row has something like a
// register number.
func (c *Column) holdsIdentifiers() bool {
	return len(c.Values)*10 >= c.Rows*7 && c.share(cell.IsIdentifier) >= 0.8 && c.share(cell.IsDate) < 0.5 && !c.isSerial()
}

// Phone numbers and national IDs are long runs of digits.
var personalNumber = regexp.MustCompile(`^\+?(?:\pN[ -]?){9,}[A-Z]?$`)

func (c *Column) mayBePersonal() bool {
	return c.share(personalNumber.MatchString) >= 0.5
}
