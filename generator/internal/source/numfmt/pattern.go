package numfmt

import (
	"slices"
	"strings"
)

const placeholders = "0#?"

// A pattern lays a number's digits out among literal text.
type pattern struct {
	steps    []step
	whole    int  // placeholders before the decimal point
	decimals int  // and after it
	padded   int  // whole digits shown even when they are leading zeros
	fixed    int  // decimals shown even when they are trailing zeros
	shift    int  // powers of ten, from percent signs and trailing commas
	grouped  bool // in thousands
	numeric  bool // false when the section is only text
	fraction fraction

	dropsBarePoint bool // which no decimal follows
}

type stepKind uint8

const (
	putText stepKind = iota
	putWholeDigit
	putPoint
	putDecimal
	putGeneral
	putFraction
)

type step struct {
	kind stepKind
	text string
}

func compilePattern(tokens []token) *pattern {
	tokens = slices.DeleteFunc(tokens, func(t token) bool { return t.kind == bracket })
	tokens = withoutExponent(tokens)
	p := &pattern{}
	if before, after, ok := p.fraction.cut(tokens); ok {
		p.addText(before)
		p.add(putFraction)
		p.addText(after)
		return p
	}
	afterPoint := false
	for i, t := range tokens {
		switch {
		case t.kind == general:
			p.add(putGeneral)
		case t.is(placeholders):
			p.addDigit(afterPoint, t.is("0"))
		case t.is(".") && !afterPoint && hasSymbol(tokens, placeholders):
			afterPoint = true
			p.add(putPoint)
		case t.is(",") && i > 0 && p.numeric && tokens[i-1].is(placeholders+",."):
			if i+1 < len(tokens) && tokens[i+1].is(placeholders) {
				p.grouped = p.grouped || !afterPoint
			} else {
				p.shift -= 3
			}
		default:
			if t.is("%") {
				p.shift += 2
			}
			p.addText(tokens[i : i+1])
		}
	}
	return p
}

// withoutExponent puts General in the place of a scientific format's digits.
func withoutExponent(tokens []token) []token {
	for i := 1; i+1 < len(tokens); i++ {
		if tokens[i].is("Ee") && tokens[i+1].is("+-") && tokens[i-1].is(placeholders+".") {
			start, end := runStart(tokens, i, placeholders+".,"), runEnd(tokens, i+2, placeholders)
			return slices.Replace(tokens, start, end, token{kind: general})
		}
	}
	return tokens
}

// runStart finds the start of the run of symbols that ends before i.
func runStart(tokens []token, i int, symbols string) int {
	for i > 0 && tokens[i-1].is(symbols) {
		i--
	}
	return i
}

// runEnd finds the end of the run of symbols that starts at i.
func runEnd(tokens []token, i int, symbols string) int {
	for i < len(tokens) && tokens[i].is(symbols) {
		i++
	}
	return i
}

func join(tokens []token) string {
	var text strings.Builder
	for _, t := range tokens {
		text.WriteString(t.text)
	}
	return text.String()
}

func (p *pattern) add(kind stepKind) {
	p.steps = append(p.steps, step{kind: kind})
	p.numeric = true
}

func (p *pattern) addText(tokens []token) {
	p.steps = append(p.steps, step{putText, join(tokens)})
}

func (p *pattern) addDigit(afterPoint, always bool) {
	if afterPoint {
		p.add(putDecimal)
		p.decimals++
		if always {
			p.fixed = p.decimals
		}
		return
	}
	p.add(putWholeDigit)
	p.whole++
	if always || p.padded > 0 {
		p.padded++
	}
}

func (p *pattern) keepsWholeNumbers() bool {
	return len(p.steps) == 1 && p.shift == 0 && (p.steps[0].kind == putGeneral || p.padded == 1)
}

func (p *pattern) append(dst []byte, n Number) (text []byte, rounded bool) {
	if n.count > 0 {
		n.point += p.shift
	}
	if p.whole+p.decimals > 0 {
		rounded = n.round(p.decimals)
	}
	if n.negative && p.numeric {
		dst = append(dst, '-')
	}
	n.negative = false
	place := max(n.point, p.padded) // whole digits still to write
	shownDecimals := max(p.fixed, n.count-n.point)
	wholeLeft, decimal := p.whole, 0
	for _, s := range p.steps {
		switch s.kind {
		case putText:
			dst = append(dst, s.text...)
		case putWholeDigit: // the first also takes the digits that have no placeholder
			wholeLeft--
			dst, place = p.appendWhole(dst, &n, place, wholeLeft), min(place, wholeLeft)
		case putPoint:
			dst = p.appendWhole(dst, &n, place, 0)
			if shownDecimals > 0 || !p.dropsBarePoint {
				dst = append(dst, '.')
			}
		case putDecimal:
			if decimal < shownDecimals {
				dst = append(dst, n.digit(n.point+decimal))
			}
			decimal++
		case putGeneral:
			dst = n.Append(dst)
		case putFraction:
			dst, rounded = p.fraction.append(dst, n)
		}
	}
	return dst, rounded
}

// appendWhole writes whole digits, counted from the point, from one place
// down to just above another.
func (p *pattern) appendWhole(dst []byte, n *Number, from, to int) []byte {
	for place := from; place > to; place-- {
		dst = append(dst, n.digit(n.point-place))
		if p.grouped && place > 1 && place%3 == 1 {
			dst = append(dst, ',')
		}
	}
	return dst
}
