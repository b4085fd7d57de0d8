package access

// A record is one row's bytes: a count of columns, the fixed values, the
// variable values, their offsets backwards, their count, and a bit for each
// column that is set where it has a value.
type record struct {
	data    []byte // without the mask
	mask    []byte
	columns int
	// bounds are where each variable value starts, and where the last ends.
	// They are read on first use, as a row need not have them.
	bounds []int
}

func (r *record) reset(l *layout, row []byte) bool {
	if len(row) < 2 {
		return false
	}
	if r.columns = int(le.Uint16(row)); l == jet3 {
		r.columns = int(row[0])
	}
	maskAt := len(row) - (r.columns+7)/8
	if r.columns == 0 || maskAt < l.word {
		return false
	}
	r.data, r.mask, r.bounds = row[:maskAt], row[maskAt:], r.bounds[:0]
	return true
}

// has is false for NULL, and for a column that is newer than the row. It is
// also where a Yes/No column keeps its value.
func (r *record) has(c *column) bool {
	return c.number < r.columns && r.mask[c.number>>3]>>(c.number&7)&1 != 0
}

// plainInteger is the short way to most of a results table: the bytes of a whole
// number that has a value and no format. It is nil for anything else.
func (r *record) plainInteger(c *column) []byte {
	if !c.plainInteger || !r.has(c) || c.offset+c.length > len(r.data) {
		return nil
	}
	return r.data[c.offset : c.offset+c.length]
}

// field returns the bytes of a column that the record has.
func (r *record) field(l *layout, c *column) ([]byte, error) {
	start, end := c.offset, c.offset+c.length
	if !c.fixed {
		if len(r.bounds) == 0 {
			r.readBounds(l)
		}
		if c.slot+1 >= len(r.bounds) {
			return nil, damaged("a value is missing from its row")
		}
		start, end = r.bounds[c.slot], r.bounds[c.slot+1]
	}
	if start > end || end > len(r.data) {
		return nil, damaged("a value lies outside its row")
	}
	return r.data[start:end], nil
}

// readBounds leaves them empty if they do not fit the row.
func (r *record) readBounds(l *layout) {
	if l == jet3 {
		r.readShortBounds()
		return
	}
	countAt := len(r.data) - 2
	last := countAt - 2 - 2*int(le.Uint16(r.data[countAt:]))
	for at := countAt - 2; last >= 0 && at >= last; at -= 2 {
		r.bounds = append(r.bounds, int(le.Uint16(r.data[at:])))
	}
}

// readShortBounds reads Jet 3's offsets of one byte. For each 256 bytes of the
// row, a jump names the first offset that lies beyond them.
func (r *record) readShortBounds() {
	countAt := len(r.data) - 1
	count := int(r.data[countAt])
	jumps := (len(r.data) + len(r.mask) - 1) / 256
	first := countAt - jumps - 1
	if first-count < 0 {
		return
	}
	jumps = min(jumps, (first-count)/256) // the last is a filler if the values end before it
	taken := 0
	for i := range count + 1 {
		for taken < jumps && int(r.data[countAt-1-taken]) == i {
			taken++
		}
		r.bounds = append(r.bounds, int(r.data[first-i])+256*taken)
	}
}
