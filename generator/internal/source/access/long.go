package access

import (
	"slices"

	"precook/generator/internal/source"
)

const (
	longHeaderSize = 12
	maxLongValue   = 2 * source.MaxCellBytes // as stored, two bytes to a letter
	maxPieces      = maxLongValue / 1024     // a piece fills most of a page

	// The upper bits of a long value's length say where it is. With neither,
	// it is a chain of rows that each start with a pointer to the next.
	longInline = 1 << 31
	longInRow  = 1 << 30

	longOwner = 'L' | 'V'<<8 | 'A'<<16 | 'L'<<24
)

// A longReader fetches the values of Long Text and OLE columns.
type longReader struct {
	follower
	joined []byte
	seen   []pointer
	budget int64 // ends a scan in which all rows point to one large value
}

// value is valid until the next call.
func (r *longReader) value(field []byte) ([]byte, error) {
	if len(field) < longHeaderSize {
		return nil, brokenLong()
	}
	header, first := le.Uint32(field), pointer(le.Uint32(field[4:]))
	length := int(header &^ (longInline | longInRow))
	if length > maxLongValue {
		return nil, cellTooLong()
	}
	if r.budget -= int64(length); r.budget < 0 {
		return nil, damaged("the table's long texts add up to far more than the file holds")
	}
	value := field[longHeaderSize:]
	var err error
	switch {
	case length == 0 || header&longInline != 0:
	case header&longInRow != 0:
		value, err = r.piece(first)
	default:
		value, err = r.chain(first, length)
	}
	if err != nil {
		return nil, err
	}
	if len(value) < length {
		return nil, brokenLong()
	}
	return value[:length], nil
}

func (r *longReader) chain(next pointer, length int) ([]byte, error) {
	r.joined, r.seen = r.joined[:0], r.seen[:0]
	for len(r.joined) < length {
		if next == 0 || len(r.seen) == maxPieces || slices.Contains(r.seen, next) {
			return nil, brokenLong()
		}
		r.seen = append(r.seen, next)
		piece, err := r.piece(next)
		if err != nil {
			return nil, err
		}
		if len(piece) <= 4 {
			return nil, brokenLong()
		}
		next, r.joined = pointer(le.Uint32(piece)), append(r.joined, piece[4:]...)
	}
	return r.joined, nil
}

func (r *longReader) piece(at pointer) ([]byte, error) {
	row, _, err := r.row(at)
	if err == nil && r.page.owner() != longOwner {
		return nil, brokenLong()
	}
	return row, err
}

func brokenLong() error { return damaged("a long text is incomplete") }
