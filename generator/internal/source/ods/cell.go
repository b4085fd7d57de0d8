package ods

import (
	"bytes"
	"cmp"

	"precook/generator/internal/source"
	"precook/generator/internal/source/grid"
	"precook/generator/internal/source/numfmt"
	"precook/generator/internal/source/xmlscan"
)

type cellKind uint8

const (
	emptyCell cellKind = iota
	textCell
	numberCell
	isoCell
	boolCell
	uncomputedCell
)

// readCell reads a cell that stands for width columns.
func (s *sheetScan) readCell(first, width int, rowFormat *numfmt.Format) error {
	own := cmp.Or(s.format("style-name"), rowFormat)
	across, down := s.count("number-columns-spanned"), s.count("number-rows-spanned")
	if across*down > 1 && first < source.MaxColumns {
		s.merges = append(s.merges, source.Merge{Left: first, Right: first + across - 1, Bottom: down - 1})
	}
	kind := s.readValue()
	if kind == emptyCell {
		return nil
	}
	if err := cmp.Or(s.row.Fits(first+width), s.repeat(int64(width-1)*int64(1+len(s.value)))); err != nil {
		return err
	}
	for col := first; col < first+width; col++ {
		format := own
		if format == nil && col < len(s.columns) {
			format = s.columns[col]
		}
		if !s.set(col, kind, cmp.Or(format, numfmt.General)) {
			return s.row.WrongType(col, s.value)
		}
	}
	return nil
}

func (s *sheetScan) set(col int, kind cellKind, format *numfmt.Format) bool {
	switch kind {
	case numberCell:
		return s.row.SetDecimal(col, format, bytes.TrimSpace(s.value))
	case isoCell:
		return s.row.SetISO(col, format, s.value)
	case boolCell:
		s.row.SetBool(col, xmlscan.IsTrue(s.value))
	case uncomputedCell:
		s.row.SetUncomputed(col)
	default: // stored as it is shown
		s.row.SetText(col, numfmt.General, s.value)
	}
	return true
}

// readValue leaves what a cell holds in s.value.
func (s *sheetScan) readValue() cellKind {
	kind, attr := textCell, "string-value"
	switch string(s.xml.Attr("value-type")) {
	case "float", "percentage", "currency":
		kind, attr = numberCell, "value"
	case "date":
		kind, attr = isoCell, "date-value"
	case "time":
		kind, attr = isoCell, "time-value"
	case "boolean":
		kind, attr = boolCell, "boolean-value"
	}
	stored, formula := s.xml.Attr(attr), s.xml.Attr("formula") != nil
	s.value = append(s.value[:0], stored...)
	if kind != textCell && len(s.value) > 0 && !formula {
		return kind
	}
	shown := s.readParagraphs()
	switch {
	case kind != textCell && len(s.value) > 0 && !grid.IsErrorText(s.text):
		return kind
	case len(s.text) > 0:
		s.value, s.text = s.text, s.value
		return textCell
	case len(s.value) > 0:
		return textCell
	case formula && (kind != textCell || !shown && stored == nil):
		return uncomputedCell
	}
	return emptyCell
}

// readParagraphs leaves a cell's text in s.text, without its comments and
// drawings, and reports whether it has any paragraph.
func (s *sheetScan) readParagraphs() (found bool) {
	s.text = s.text[:0]
	for depth := s.xml.Depth(); s.xml.Child(depth); {
		if name := s.xml.Name(); string(name) == "p" || string(name) == "h" {
			if found {
				s.text = s.xml.Append(s.text, []byte("\n"))
			}
			found = true
			s.readParagraph()
		}
	}
	return found
}

func (s *sheetScan) readParagraph() {
	for depth := s.xml.Depth(); s.xml.Depth() >= depth; {
		switch s.xml.Next() {
		case xmlscan.Done:
			return
		case xmlscan.Text:
			s.text = s.xml.Append(s.text, s.xml.Text())
		case xmlscan.Start:
			switch string(s.xml.Name()) {
			case "s":
				for n := s.count("c"); n > 0 && len(s.text) <= source.MaxCellBytes; n-- {
					s.text = append(s.text, ' ')
				}
			case "tab":
				s.text = s.xml.Append(s.text, []byte("\t"))
			case "line-break":
				s.text = s.xml.Append(s.text, []byte("\n"))
			case "annotation", "ruby-text", "note":
				s.xml.SkipUnchecked()
			}
		}
	}
}
