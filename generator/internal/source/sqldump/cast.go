package sqldump

import (
	"bytes"
	"math/big"
	"strconv"
	"strings"
)

// A cast is the type that a value is converted to.
type cast struct {
	name  string
	kind  columnKind
	scale int    // decimals, or -1 if not given
	text  []byte // "AS Decimal(5, 2))", to know it again in the next row
}

// cast reads what follows "CAST(".
func (d *decoder) cast() (value, bool) {
	v, ok := d.expression()
	if !ok {
		return v, false
	}
	to := d.casts[d.target]
	if to != nil && d.startsWith(to.text) {
		d.pos += len(to.text)
		return d.convert(v, to)
	}
	start := d.pos
	if !d.accept("AS") {
		return v, false
	}
	if to = d.readType(); !d.accept(")") {
		return v, false
	}
	to.text, d.casts[d.target] = bytes.Clone(d.buf[start:d.pos]), to
	return d.convert(v, to)
}

func (d *decoder) readType() *cast {
	to := &cast{name: strings.ToLower(string(d.next().text)), scale: -1}
	for d.accept(".") {
		to.name = strings.ToLower(string(d.next().text))
	}
	to.kind = kindOf(to.name, d.dialect)
	for d.peek().isAny("VARYING", "PRECISION", "WITH", "WITHOUT", "TIME", "ZONE") {
		if d.next().is("VARYING") {
			to.kind = textColumn
		}
	}
	if d.accept("(") {
		if d.next(); d.accept(",") {
			if scale, err := strconv.ParseUint(string(d.next().text), 10, 7); err == nil {
				to.scale = int(scale)
			}
		}
		d.accept(")")
	}
	return to
}

func (d *decoder) convert(v value, to *cast) (value, bool) {
	switch {
	case v.kind == nullValue, to.kind == binaryColumn:
		return value{}, true
	case v.kind == binaryValue:
		text, ok := appendHexMoment(d.scratch, to.name, v.text)
		return value{textValue, d.keep(text)}, ok && d.dialect == sqlServer
	case to.kind == momentColumn:
		return value{textValue, d.tidyMoment(v.text)}, v.kind == textValue
	case to.kind == decimalColumn:
		return d.toScale(v.text, to.scale)
	case to.kind == integerColumn:
		_, err := strconv.ParseInt(string(v.text), 10, 64)
		return value{integerValue, v.text}, err == nil
	case to.kind == floatColumn, to.kind == float32Column:
		return value{textValue, d.showFloat(v.text, to.kind)}, true
	case to.kind == paddedColumn:
		v.text = bytes.TrimRight(v.text, " ")
	}
	return v, true
}

// toScale rounds halves away from zero, as the databases do.
func (d *decoder) toScale(text []byte, scale int) (value, bool) {
	const longest = 100
	decimals := 0
	for i, b := range text {
		if b == '.' && decimals == 0 {
			decimals = len(text) - i - 1
		} else if !isDigit(b) && (b != '-' || i > 0) {
			return value{}, false
		}
	}
	if scale < 0 || scale == decimals {
		return value{textValue, text}, true
	}
	exact, ok := new(big.Rat).SetString(string(text[:min(len(text), longest)]))
	if !ok || len(text) > longest {
		return value{}, false
	}
	return value{textValue, []byte(exact.FloatString(scale))}, true
}
