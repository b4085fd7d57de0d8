package xlsx

import (
	"bytes"

	"precook/generator/internal/source"
	"precook/generator/internal/source/numfmt"
	"precook/generator/internal/source/xmlscan"
)

// A cellType is a cell's t attribute.
type cellType uint8

const (
	numberCell cellType = iota
	sharedCell
	inlineCell
	textResult
	boolCell
	errorCell
	dateCell
	unknownCell
)

func parseType(t []byte) cellType {
	switch string(t) {
	case "", "n":
		return numberCell
	case "s":
		return sharedCell
	case "inlineStr":
		return inlineCell
	case "str":
		return textResult
	case "b":
		return boolCell
	case "e":
		return errorCell
	case "d":
		return dateCell
	}
	return unknownCell
}

type cell struct {
	col, style        int
	kind              cellType
	formula, hasValue bool
}

// readCell reads any <c> that XML allows.
func (s *sheetScan) readCell(col int) error {
	c := cell{col: col, style: s.xml.Int("s", 0), kind: parseType(s.xml.Attr("t"))}
	s.value = s.value[:0]
	inline := false
	for name := range s.xml.Children() {
		switch {
		case string(name) == "f":
			c.formula = true
		case string(name) == "v" && !inline:
			s.value, c.hasValue = appendRun(s.xml.Scanner, s.value[:0]), true
		case string(name) == "is" && (c.kind == inlineCell || len(s.value) == 0):
			s.value, c.hasValue = richText(s.xml.Scanner, s.value[:0]), true
			c.kind, inline = inlineCell, true
		}
	}
	return s.put(c, s.value)
}

// put gives the row a copy of a cell's text.
func (s *sheetScan) put(c cell, value []byte) error {
	isText := c.kind == inlineCell || c.kind == textResult
	if !isText {
		value = bytes.TrimSpace(value)
	}
	if len(value) == 0 {
		if c.formula && !(isText && c.hasValue) {
			s.row.SetUncomputed(c.col)
		}
		return nil
	}
	if c.formula {
		s.results.Add(c.kind == numberCell && string(value) == "0")
	}
	format := numfmt.General
	if c.style < len(s.styles) {
		format = s.styles[c.style].Format
	} else if c.kind == numberCell {
		return source.Damaged(s.row.CellPlace(c.col), "the cell has style %d, which the workbook does not have", c.style)
	}
	return s.set(c, format, value)
}

func (s *sheetScan) set(c cell, format *numfmt.Format, value []byte) error {
	ok := true
	switch c.kind {
	case numberCell:
		ok = s.row.SetDecimal(c.col, format, value)
	case sharedCell:
		var index int
		if index, ok = xmlscan.Count(value); ok {
			text, found := s.shared.At(index)
			if !found {
				return s.row.MissingString(c.col, index)
			}
			s.row.SetText(c.col, format, text)
		}
	case inlineCell, textResult:
		s.row.SetText(c.col, format, value)
	case errorCell:
		s.row.SetText(c.col, numfmt.General, value)
	case boolCell:
		s.row.SetBool(c.col, xmlscan.IsTrue(value))
	case dateCell:
		ok = s.row.SetISO(c.col, format, value) || s.row.SetDecimal(c.col, format, value)
	default:
		ok = false
	}
	if !ok {
		return s.row.WrongType(c.col, value)
	}
	return nil
}
