package ods

import (
	"cmp"
	"context"

	"precook/generator/check"
	"precook/generator/internal/source"
	"precook/generator/internal/source/grid"
	"precook/generator/internal/source/numfmt"
	"precook/generator/internal/source/xmlscan"
)

// A sheetScan is one pass over a sheet.
type sheetScan struct {
	*book
	ctx    context.Context
	xml    *xmlscan.Scanner
	at     check.Place // its Row is the one being read
	span   [2]int64
	row    *grid.Builder
	layout grid.Layout
	visit  func(*source.Row) error

	columns     []*numfmt.Format // for cells that name no style
	rowsDone    int
	repeated    int64          // bytes that repeated rows and cells stand for
	merges      []source.Merge // that start in this row, with Top 0
	value, text []byte
}

// readGroup reads a table, or a group of rows or columns in one.
func (s *sheetScan) readGroup() (err error) {
	for depth := s.xml.Depth(); err == nil && s.xml.Child(depth); {
		switch string(s.xml.Name()) {
		case "table-row":
			err = s.readRow()
		case "table-column":
			s.readColumn()
		case "table-rows", "table-row-group", "table-header-rows", "table-columns", "table-column-group", "table-header-columns":
			err = s.readGroup()
		}
	}
	return err
}

// hidden is true for "collapse" and "filter".
func (s *sheetScan) hidden() bool {
	visibility := s.xml.Attr("visibility")
	return len(visibility) > 0 && string(visibility) != "visible"
}

func (s *sheetScan) format(attr string) *numfmt.Format { return s.formats[string(s.xml.Attr(attr))] }

func (s *sheetScan) count(attr string) int { return max(s.xml.Int(attr, 1), 1) }

func (s *sheetScan) readColumn() {
	first, format := len(s.columns), s.format("default-cell-style-name")
	for range min(s.count("number-columns-repeated"), source.MaxColumns-first) {
		s.columns = append(s.columns, format)
	}
	if s.hidden() {
		s.layout.Hide(first, len(s.columns)-1)
	}
}

func (s *sheetScan) readRow() error {
	repeats, format := s.count("number-rows-repeated"), s.format("default-cell-style-name")
	s.row.Clear()
	s.row.Number, s.row.Hidden, s.merges = s.rowsDone+1, s.hidden(), s.merges[:0]
	s.at.Row = s.row.Number
	s.rowsDone = min(s.rowsDone+repeats, source.MaxRows)
	for depth, col := s.xml.Depth(), 0; s.xml.Child(depth); {
		width := s.count("number-columns-repeated")
		switch string(s.xml.Name()) {
		case "table-cell":
			if err := s.readCell(col, width, format); err != nil {
				return err
			}
		case "covered-table-cell": // what a merge covers is not shown
		default:
			width = 0
		}
		col = min(col+width, source.MaxColumns)
	}
	if s.xml.Failed() {
		return nil
	}
	if s.row.Empty() {
		repeats = 1
	}
	return s.emit(repeats)
}

func (s *sheetScan) emit(repeats int) error {
	if repeats > 1 {
		size := len(s.row.Notes)
		for _, cell := range s.row.Cells {
			size += 1 + len(cell)
		}
		if err := s.repeat(int64(size) * int64(repeats-1)); err != nil {
			return err
		}
	}
	s.row.Progress = grid.Progress(s.xml.Offset(), s.span[0], s.span[1])
	for range repeats {
		for _, m := range s.merges {
			m.Top, m.Bottom = s.row.Number, s.row.Number+m.Bottom
			if err := s.layout.Merge(s.at, m); err != nil {
				return err
			}
		}
		if err := cmp.Or(s.row.Emit(s.visit), s.ctx.Err()); err != nil {
			return err
		}
		s.row.Number++
	}
	return nil
}

// repeat holds repetition to the limit of any other compression.
func (s *sheetScan) repeat(size int64) error {
	limit := source.MaxExpanded(s.in.Size)
	if s.repeated += size; s.repeated > limit {
		return source.OverLimit(s.at, limit, "bytes when unpacked")
	}
	return nil
}
