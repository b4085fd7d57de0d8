// Package numfmt shows a spreadsheet's values as Excel does, given the cell's
// format code. It departs from Excel where a published result needs it:
//
//   - a number is never in exponent form, and General keeps all 15 digits,
//     since what Excel shows depends on the column's width;
//   - dates and times are ISO 8601;
//   - digits are ASCII, the separators are "." and ",", and padding that only
//     aligns a column is left out.
//
// Call [Compile] once for a style. Formatting a [Number] allocates nothing.
package numfmt

import (
	"slices"
	"strconv"
	"strings"
)

// maxCode is well above Excel's own limit of 255 characters.
const maxCode = 1024

// A Format is a compiled format code. It is safe for concurrent use.
type Format struct {
	sections []section // for numbers
	text     []token
	hasText  bool
	date1904 bool
}

// General is the format of a cell that has none.
var General = Compile("General", false)

// A section is the part of a code between semicolons.
type section struct {
	when    condition
	clock   *clock
	pattern *pattern
}

// A condition chooses a section. The zero value always holds.
type condition struct {
	operator string
	limit    float64
}

// Compile never fails: what means nothing in a code is shown as it stands.
// With date1904, days count from 1904 as on old Macs.
func Compile(code string, date1904 bool) *Format {
	if strings.TrimSpace(code) == "" || len(code) > maxCode {
		code = "General"
	}
	f := &Format{date1904: date1904}
	parts := lex(strings.ToValidUTF8(code, "\uFFFD"))
	parts = parts[:min(len(parts), 4)]
	if last := parts[len(parts)-1]; len(parts) == 4 || hasSymbol(last, "@") {
		parts = parts[:len(parts)-1]
		f.setText(last)
	}
	for _, tokens := range parts {
		s := section{when: findCondition(tokens), clock: compileClock(tokens)}
		if s.clock == nil {
			s.pattern = compilePattern(tokens)
		}
		f.sections = append(f.sections, s)
	}
	f.implyConditions()
	return f
}

// CompileLibreOffice is Compile for what LibreOffice shows: 5 as "0.##" is "5"
// there, and "5." in Excel.
func CompileLibreOffice(code string) *Format {
	f := Compile(code, false)
	for _, s := range f.sections {
		if s.pattern != nil {
			s.pattern.dropsBarePoint = true
		}
	}
	return f
}

func hasSymbol(tokens []token, symbols string) bool {
	return slices.ContainsFunc(tokens, func(t token) bool { return t.is(symbols) })
}

func (f *Format) setText(tokens []token) {
	f.text = slices.DeleteFunc(tokens, func(t token) bool { return t.kind == bracket })
	for i, t := range f.text {
		if t.kind == general {
			f.text[i] = token{symbol, "@"}
		}
	}
	f.hasText = len(f.text) != 1 || !f.text[0].is("@")
}

func findCondition(tokens []token) condition {
	for _, t := range tokens {
		operand := strings.TrimLeft(t.text, "<=>")
		limit, err := strconv.ParseFloat(strings.TrimSpace(operand), 64)
		if t.kind == bracket && operand != t.text && err == nil {
			return condition{t.text[:len(t.text)-len(operand)], limit}
		}
	}
	return condition{}
}

// implyConditions spells out the order positive; negative; zero.
func (f *Format) implyConditions() {
	s := f.sections
	imply := func(i int, operator string) {
		if s[i].when.operator == "" {
			s[i].when.operator = operator
		}
	}
	switch {
	case len(s) == 3:
		imply(0, ">")
		imply(1, "<")
	case len(s) == 2 && (s[0].when == condition{} || s[0].when == condition{">=", 0}):
		imply(0, ">=")
		imply(1, "<")
	case len(s) == 2 && s[0].when == condition{">", 0}:
		imply(1, "<=")
	}
}

func (c condition) holds(n *Number) bool {
	if c.operator == "" {
		return true
	}
	switch v := n.float(); {
	case v < c.limit:
		return strings.Contains(c.operator, "<")
	case v > c.limit:
		return strings.Contains(c.operator, ">")
	}
	return strings.Contains(c.operator, "=")
}

// onlyNegative sections write their own sign, if they want one.
func (c condition) onlyNegative() bool {
	return c.operator != "" && c.limit <= 0 && !strings.Contains(c.operator, ">")
}

// Append writes the number, and reports whether that hides some of its decimals.
func (f *Format) Append(dst []byte, n Number) (text []byte, rounded bool) {
	for i := range f.sections {
		s := &f.sections[i]
		switch {
		case !s.when.holds(&n):
			continue
		case s.clock != nil:
			return s.clock.appendSerial(dst, n, f.date1904), false
		case s.when.onlyNegative():
			n.negative = false
		}
		return s.pattern.append(dst, n)
	}
	return n.Append(dst), false
}

// KeepsWholeNumbers reports whether 0, 1, 2 and so on show as just their
// digits, so that a reader may skip formatting them.
func (f *Format) KeepsWholeNumbers() bool {
	if len(f.sections) == 0 {
		return true
	}
	s := f.sections[0]
	return s.when.operator == "" && s.pattern != nil && s.pattern.keepsWholeNumbers()
}

// KeepsText reports whether text shows as it is.
func (f *Format) KeepsText() bool { return !f.hasText }

// AppendText writes a text cell.
func (f *Format) AppendText(dst, text []byte) []byte {
	if !f.hasText {
		return append(dst, text...)
	}
	for _, t := range f.text {
		if t.is("@") {
			dst = append(dst, text...)
		} else {
			dst = append(dst, t.text...)
		}
	}
	return dst
}
