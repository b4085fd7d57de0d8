package spreadsheetml

import (
	"bytes"
	"cmp"

	"precook/generator/check"
	"precook/generator/internal/source"
	"precook/generator/internal/source/grid"
	"precook/generator/internal/source/numfmt"
	"precook/generator/internal/source/xmlscan"
)

// A sheetScan is one pass over a sheet.
type sheetScan struct {
	*book
	xml    *xmlscan.Scanner
	at     check.Place // its Row is the one being read
	span   [2]int64
	row    *grid.Builder
	layout grid.Layout
	visit  func(*source.Row) error

	fallback *numfmt.Format   // the table's style
	columns  []*numfmt.Format // nil for a column with no style
	rowsDone int
	value    []byte
}

func (s *sheetScan) format() *numfmt.Format { return s.formats[string(s.xml.Attr("StyleID"))] }

func (s *sheetScan) readTable() (err error) {
	s.fallback = cmp.Or(s.format(), s.defaultFormat())
	for depth := s.xml.Depth(); err == nil && s.xml.Child(depth); {
		switch string(s.xml.Name()) {
		case "Column":
			s.readColumn()
		case "Row":
			err = s.readRow()
		default:
			err = source.Damaged(s.at, "there is a %.40q among the rows", s.xml.Name())
		}
	}
	return err
}

func (s *sheetScan) readColumn() {
	first := s.xml.Int("Index", len(s.columns)+1) - 1
	last := min(first+s.xml.Int("Span", 0), source.MaxColumns-1)
	for format := s.format(); len(s.columns) <= last; {
		if len(s.columns) < first {
			s.columns = append(s.columns, nil)
		} else {
			s.columns = append(s.columns, format)
		}
	}
	if s.xml.Bool("Hidden") || string(s.xml.Attr("Width")) == "0" {
		s.layout.Hide(first, last)
	}
}

func (s *sheetScan) readRow() error {
	number := s.xml.Int("Index", s.rowsDone+1)
	s.row.Clear()
	s.at.Row, s.row.Number, s.row.Hidden = number, number, s.xml.Bool("Hidden")
	if number <= s.rowsDone {
		return source.Damaged(s.at, "row %d comes after row %d", number, s.rowsDone)
	}
	s.rowsDone = min(number+s.xml.Int("Span", 0), max(number, source.MaxRows))
	format := s.format()
	for depth, next := s.xml.Depth(), 0; s.xml.Child(depth); {
		if string(s.xml.Name()) != "Cell" {
			continue
		}
		col := s.xml.Int("Index", next+1) - 1
		if col < next {
			return source.Damaged(s.at, "cell %d comes after cell %d", col+1, next)
		}
		merge := source.Merge{Top: number, Left: col, Bottom: number + s.xml.Int("MergeDown", 0), Right: col + s.xml.Int("MergeAcross", 0)}
		if err := cmp.Or(s.row.Fits(col+1), s.layout.Merge(s.at, merge)); err != nil {
			return err
		}
		if err := s.readCell(col, format); err != nil {
			return err
		}
		next = merge.Right + 1
	}
	if s.xml.Failed() {
		return nil
	}
	s.row.Progress = grid.Progress(s.xml.Offset(), s.span[0], s.span[1])
	return s.row.Emit(s.visit)
}

func (s *sheetScan) readCell(col int, rowFormat *numfmt.Format) error {
	format, formula := cmp.Or(s.format(), rowFormat), len(s.xml.Attr("Formula")) > 0
	if format == nil && col < len(s.columns) {
		format = s.columns[col]
	}
	computed := false
	for range s.xml.Each("Data") {
		var ok bool
		if computed, ok = s.readData(col, cmp.Or(format, s.fallback)); !ok {
			return s.row.WrongType(col, s.value)
		}
		break
	}
	if formula && !computed {
		s.row.SetUncomputed(col)
	}
	return nil
}

// readData reports whether there is a value, and whether it fits its type.
func (s *sheetScan) readData(col int, format *numfmt.Format) (found, ok bool) {
	var short [16]byte
	kind := append(short[:0], s.xml.Attr("Type")...)
	s.value = s.xml.AppendText(s.value[:0])
	value := bytes.TrimSpace(s.value)
	switch string(kind) {
	case "Number":
		return len(value) > 0, len(value) == 0 || s.row.SetDecimal(col, format, value)
	case "DateTime":
		return len(value) > 0, len(value) == 0 || s.row.SetISO(col, format, value)
	case "Boolean":
		if len(value) > 0 {
			s.row.SetBool(col, xmlscan.IsTrue(value))
		}
		return len(value) > 0, true
	case "Error":
		format = numfmt.General
	}
	if len(s.value) > 0 {
		s.row.SetText(col, format, s.value)
	}
	return true, true
}
