package access

import (
	"context"

	"precook/generator/check"
	"precook/generator/internal/source"
)

// A scanner is one pass over a table.
type scanner struct {
	file  *file
	table *table
	long  longReader
	used  []uint32  // the table's pages
	moved []pointer // where the rows that outgrew their page are now; nil until one is met

	record record
	row    source.Row
	col    int    // being decoded
	text   []byte // what the row's cells point into
	plain  []byte // its formatted numbers as stored, which its notes point into
}

func newScanner(f *file, t *table) *scanner {
	return &scanner{
		file: f, table: t, row: source.Row{Cells: make([][]byte, len(t.columns))},
		long: longReader{follower: follower{file: f}, budget: source.MaxExpanded(f.in.Size)},
	}
}

// each calls visit with s.record and s.row.Number set to each row in turn, in
// the order in which the rows lie in the file.
func (s *scanner) each(ctx context.Context, visit func() error) (err error) {
	if s.used, err = s.file.usedPages(s.table.usage); err != nil {
		return err
	}
	done, stray := 0, -1
	err = s.file.eachPage(ctx, s.used, func(p page) error {
		done++
		s.row.Progress = float32(done) / float32(len(s.used))
		if !s.table.owns(p) {
			stray = p.number
			return nil
		}
		return s.eachOnPage(ctx, p, visit)
	})
	if err == nil {
		err = s.eachMovedAway(visit)
	}
	// A map that lists a page too many is harmless only if every row is there.
	if err == nil && stray >= 0 && s.row.Number != s.table.rowCount {
		return damaged("page %d no longer holds the table's rows; %d of %d could be read", stray, s.row.Number, s.table.rowCount)
	}
	return err
}

func (s *scanner) eachOnPage(ctx context.Context, p page, visit func() error) error {
	for slot := range s.file.slotCount(p) {
		row, flags, err := s.file.slot(p, slot)
		if flags == movedRow || flags == hiddenRow {
			if err := s.findMoved(ctx); err != nil {
				return err
			}
		}
		if flags&movedRow != 0 || flags == hiddenRow && !s.isMoved(p, slot) {
			continue
		}
		if err == nil {
			err = s.visitRow(row, p.number, visit)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *scanner) visitRow(row []byte, page int, visit func() error) error {
	if !s.record.reset(s.file.layout, row) {
		return damaged("a row on page %d is broken", page)
	}
	if s.row.Number++; s.row.Number > source.MaxRows {
		return source.OverLimit(check.Place{}, source.MaxRows, "rows")
	}
	return visit()
}

// decodeRow fills s.row from s.record. After an error, s.col is at fault.
func (s *scanner) decodeRow() error {
	s.row.Notes, s.plain = s.row.Notes[:0], s.plain[:0]
	text, cells := s.text[:0], s.row.Cells
	for i := range cells {
		c, start := &s.table.columns[i], len(text)
		var err error
		if stored := s.record.plainInteger(c); stored != nil {
			text = appendInteger(text, stored)
		} else if s.col = i; c.kind == kindBool || s.record.has(c) {
			text, err = s.appendCell(text, c)
			switch {
			case err != nil:
				return err
			case len(text)-start > source.MaxCellBytes:
				return cellTooLong()
			case len(text) > source.MaxRowBytes:
				return source.OverLimit(check.Place{}, source.MaxRowBytes, "bytes in one row")
			}
		}
		cells[i] = text[start:]
	}
	s.text = text
	return nil
}

func cellTooLong() error {
	return source.OverLimit(check.Place{}, source.MaxCellBytes, "bytes in one cell")
}

// note marks the cell that is being decoded.
func (s *scanner) note(kind source.NoteKind, stored []byte) {
	s.row.Notes = append(s.row.Notes, source.Note{Col: s.col, Kind: kind, Stored: stored})
}
