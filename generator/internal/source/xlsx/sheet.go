package xlsx

import (
	"bytes"
	"context"

	"precook/generator/check"
	"precook/generator/internal/source"
	"precook/generator/internal/source/grid"
	"precook/generator/internal/source/xmlzip"
)

// A sheetScan is one pass over a sheet.
type sheetScan struct {
	*book
	xml    xmlzip.Part
	at     check.Place // its Row is the one being read
	row    *grid.Builder
	layout grid.Layout
	visit  func(*source.Row) error

	value           []byte // of the cell being read
	results         grid.Results
	withoutShortcut bool // lets tests compare the two ways to read a row
}

func (b *book) Scan(ctx context.Context, table int, visit func(*source.Row) error) (source.Layout, error) {
	return (&sheetScan{book: b, visit: visit}).run(ctx, table)
}

func (s *sheetScan) run(ctx context.Context, table int) (source.Layout, error) {
	if err := s.load(ctx); err != nil {
		return source.Layout{}, err
	}
	s.at = s.tables[table].Place(s.in.Name)
	s.row = grid.NewBuilder(s.at)
	err := s.archive.Read(ctx, s.parts[table], &s.at, s.readSheet)
	if err == nil && s.recalculates {
		s.results.WarnIfPlaceholders(s.in, s.at)
	}
	return s.layout.Result(err)
}

func (s *sheetScan) readSheet(p xmlzip.Part) (err error) {
	s.xml = p
	if string(p.Name()) != "worksheet" {
		return source.Damaged(s.at, "the sheet's cells are missing")
	}
	for err == nil && p.Child(1) {
		switch string(p.Name()) {
		case "cols":
			s.readColumns()
		case "sheetData":
			err = s.readRows()
		case "mergeCells":
			err = s.readMerges()
		}
	}
	return err
}

func (s *sheetScan) readColumns() {
	for range s.xml.Each("col") {
		if s.xml.Bool("hidden") || isZero(s.xml.Attr("width")) {
			s.layout.Hide(s.xml.Int("min", 0)-1, s.xml.Int("max", 0)-1)
		}
	}
}

func isZero(size []byte) bool {
	return len(size) > 0 && size[0] == '0' && len(bytes.Trim(size, "0.")) == 0
}

func (s *sheetScan) readMerges() error {
	for range s.xml.Each("mergeCell") {
		ref := s.xml.Attr("ref")
		first, last, isBlock := bytes.Cut(ref, []byte(":"))
		if !isBlock {
			continue
		}
		left, top, ok := parseRef(first)
		right, bottom, alsoOK := parseRef(last)
		if !ok || !alsoOK || top == 0 || bottom == 0 {
			return source.Damaged(s.at, "%.40q is not a block of cells", ref)
		}
		merge := source.Merge{Top: min(top, bottom), Left: min(left, right), Bottom: max(top, bottom), Right: max(left, right)}
		if err := s.layout.Merge(s.at, merge); err != nil {
			return err
		}
	}
	return nil
}

func (s *sheetScan) readRows() error {
	for depth := s.xml.Depth(); s.xml.Child(depth); {
		if string(s.xml.Name()) != "row" {
			return source.Damaged(s.at, "there is a %.40q among the rows", s.xml.Name())
		}
		if err := s.readRow(); err != nil || s.xml.Failed() {
			return err
		}
		s.row.Progress = grid.Progress(s.xml.Offset(), 0, s.xml.Size)
		if err := s.row.Emit(s.visit); err != nil {
			return err
		}
	}
	if !s.xml.Failed() {
		s.at.Row = 0
	}
	return nil
}

func (s *sheetScan) readRow() error {
	previous := s.row.Number
	number := s.xml.Int("r", -1)
	numbered := number >= 0
	if !numbered {
		number = previous + 1
	}
	s.at.Row, s.row.Number = number, number
	if number <= previous {
		return source.Damaged(s.at, "row %d comes after row %d", number, previous)
	}
	s.row.Hidden = s.xml.Bool("hidden") || isZero(s.xml.Attr("ht"))
	s.row.Clear()
	depth, col := s.xml.Depth(), -1
	if !s.withoutShortcut {
		if size := s.quickCells(s.xml.Window()); size > 0 {
			s.xml.Advance(size)
		} else {
			s.row.Clear()
		}
	}
	for s.xml.Child(depth) {
		if string(s.xml.Name()) != "c" {
			continue
		}
		next, err := s.locateCell(col, numbered)
		if err == nil {
			err = s.readCell(next)
		}
		if err != nil {
			return err
		}
		col = next
	}
	return nil
}

// locateCell returns the column of the cell that has just started. In a row
// with no number, the first cell may give one.
func (s *sheetScan) locateCell(previous int, numbered bool) (col int, err error) {
	col = previous + 1
	if ref := s.xml.Attr("r"); len(ref) > 0 {
		var row int
		var ok bool
		col, row, ok = parseRef(ref)
		if !numbered && previous < 0 && row > s.row.Number {
			s.at.Row, s.row.Number = row, row
		}
		if !ok || col <= previous || row != 0 && row != s.row.Number {
			return 0, source.Damaged(s.at, "the cell %.20q is out of place", ref)
		}
	}
	return col, s.row.Fits(col + 1)
}

// parseRef reads an address such as "B7". The row is 0 when it is left out.
func parseRef(ref []byte) (col, row int, ok bool) {
	letters, digits := 0, 0
	for _, c := range ref {
		switch letter := c | 0x20 - 'a'; {
		case letter < 26 && digits == 0:
			col, letters = col*26+int(letter)+1, letters+1
		case c-'0' <= 9:
			row, digits = row*10+int(c-'0'), digits+1
		case c != '$':
			return 0, 0, false
		}
	}
	return col - 1, row, 0 < letters && letters <= 4 && digits <= 9
}
