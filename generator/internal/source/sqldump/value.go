package sqldump

import (
	"bytes"
	"math"
	"slices"
	"strconv"

	"precook/generator/internal/source"
	"precook/generator/internal/source/dbvalue"
)

type valueKind uint8

const (
	nullValue valueKind = iota
	textValue
	integerValue
	numberValue // may have a sign, decimals and an exponent
	binaryValue
)

// A value's text is UTF-8, unless it is binary.
type value struct {
	kind valueKind
	text []byte
}

var trueText, falseText = dbvalue.AppendBool(nil, true), dbvalue.AppendBool(nil, false)

func boolean(truth bool) value {
	if truth {
		return value{textValue, trueText}
	}
	return value{textValue, falseText}
}

// show gives a value as a person sees it in the current column.
func (d *decoder) show(v value) []byte {
	switch kind := d.column.kind; {
	case v.kind == binaryValue:
		return d.showBinary(v.text)
	case kind == paddedColumn:
		return bytes.TrimRight(v.text, " ")
	case kind == momentColumn && v.kind == textValue:
		return d.tidyMoment(v.text)
	case kind == booleanColumn && (string(v.text) == "t" || string(v.text) == "f"):
		return boolean(v.text[0] == 't').text
	case kind == floatColumn, kind == float32Column:
		return d.showFloat(v.text, kind)
	case v.kind == numberValue && d.isFloat(v.text):
		return d.showFloat(v.text, floatColumn)
	}
	return v.text
}

// isFloat tells a binary fraction that was printed in full, such as
// 0.98999999999999999111, from a decimal whose digits are all meant.
func (d *decoder) isFloat(text []byte) bool {
	const meaningful = len("0.") + 15
	switch kind := d.column.kind; {
	case hasExponent(text):
		return true
	case kind == textColumn, bytes.IndexByte(text, '.') < 0:
		return false
	case d.dialect == sqlite: // it has no decimals, whatever the column is called
		return true
	default:
		return kind != decimalColumn && len(text) > meaningful
	}
}

func hasExponent(number []byte) bool {
	return slices.ContainsFunc(number, func(b byte) bool { return b|0x20 == 'e' })
}

// showFloat writes 15 digits at most, and never an exponent.
func (d *decoder) showFloat(text []byte, kind columnKind) []byte {
	const alwaysExact = 7
	if len(text) <= alwaysExact && !bytes.ContainsAny(text, ".eE") {
		return text
	}
	f, err := strconv.ParseFloat(string(text), 64)
	if err != nil || math.IsInf(f, 0) || math.IsNaN(f) {
		return text
	}
	var grown []byte
	var imprecise bool
	if kind == float32Column {
		grown, imprecise = dbvalue.AppendSingle(d.scratch, float32(f))
	} else {
		grown, imprecise = dbvalue.AppendDouble(d.scratch, f)
	}
	if imprecise {
		d.row.Notes = append(d.row.Notes, source.Note{Col: d.target, Kind: source.Imprecise})
	}
	return d.keep(grown)
}

// canShowBinary is false where a database would turn the bytes into a number
// or a date.
func (d *decoder) canShowBinary(v value) bool {
	switch d.column.kind {
	case otherColumn, textColumn, paddedColumn:
		return true
	case bitColumn:
		return len(v.text) <= 8
	}
	return d.dialect == sqlite
}

func (d *decoder) showBinary(raw []byte) []byte {
	switch kind := d.column.kind; {
	case kind == bitColumn:
		return d.keep(strconv.AppendUint(d.scratch, bigEndian(raw), 10))
	case d.dialect == mysql && (kind == textColumn || kind == paddedColumn):
		return d.decodeText(raw) // phpMyAdmin writes text with a binary collation in hex
	}
	return nil
}
