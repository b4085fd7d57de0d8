package access

import (
	"context"
	"slices"
)

const maxMoves = 16 // of one row; Access repoints a row that it moves again

// findMoved lists, once, the rows that a live pointer leads to. Nothing else
// tells them from deleted rows, and the pointer may come later in the file.
func (s *scanner) findMoved(ctx context.Context) error {
	if s.moved != nil {
		return nil
	}
	s.moved = []pointer{}
	links := follower{file: s.file}
	err := s.file.eachPage(ctx, s.used, func(p page) error {
		if !s.table.owns(p) {
			return nil
		}
		for slot := range s.file.slotCount(p) {
			if stub, flags, _ := s.file.slot(p, slot); flags == movedRow {
				to, err := s.follow(&links, stub, p.number)
				if err != nil {
					return err
				}
				s.moved = append(s.moved, to)
			}
		}
		return nil
	})
	slices.Sort(s.moved)
	if count := len(s.moved); err == nil && len(slices.Compact(s.moved)) < count {
		return damaged("two of the table's rows were moved to one place")
	}
	return err
}

func (s *scanner) follow(links *follower, stub []byte, from int) (pointer, error) {
	for moves := 0; moves < maxMoves && len(stub) >= 4; moves++ {
		to := pointer(le.Uint32(stub))
		row, flags, err := links.row(to)
		if err != nil {
			return 0, err
		}
		if !s.table.owns(links.page) {
			break
		}
		if flags&movedRow == 0 {
			return to, nil
		}
		stub = row
	}
	return 0, damaged("a row that was moved from page %d cannot be found", from)
}

func (s *scanner) isMoved(p page, slot int) bool {
	_, found := slices.BinarySearch(s.moved, pointer(p.number<<8|slot))
	return found && slot <= 0xFF
}

// eachMovedAway visits the moved rows on pages that the table's map lacks.
func (s *scanner) eachMovedAway(visit func() error) error {
	links := follower{file: s.file}
	for _, to := range s.moved {
		if _, listed := slices.BinarySearch(s.used, uint32(to.page())); listed {
			continue
		}
		row, _, err := links.row(to)
		if err == nil {
			err = s.visitRow(row, to.page(), visit)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
