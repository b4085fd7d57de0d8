package access

import (
	"cmp"
	"slices"

	"precook/generator/internal/source/numfmt"
)

const (
	maxColumns         = 256 // Access allows 255
	maxDefinitionPages = 64  // the longest names on the most columns and indexes take about 20
)

// A table is a table's definition.
type table struct {
	page     int // of the definition, which the data pages name as their owner
	usage    pointer
	rowCount int
	columns  []column
}

type column struct {
	name   string
	kind   kind
	number int // its bit in a row's mask; deleted columns leave gaps

	fixed          bool
	offset, length int // of a fixed column
	slot           int // of any other

	scale        uint8
	calculated   bool
	format       *numfmt.Format // nil for a plain number
	plainInteger bool
}

func (f *file) readTable(number int) (*table, error) {
	data, err := f.readDefinition(number)
	if err != nil {
		return nil, err
	}
	t := &table{
		page:     number,
		usage:    pointer(le.Uint32(data[f.usageAt:])),
		rowCount: int(int32(le.Uint32(data[f.rowCountAt:]))),
	}
	count := int(le.Uint16(data[f.columnCountAt:]))
	c := cursor{rest: data[f.indexesAt:]}
	c.take(int(le.Uint32(data[f.indexCountAt:])) * f.indexSize)
	blocks := c.take(count * f.columnSize)
	if count == 0 || count > maxColumns || c.short {
		return nil, damaged("the table defined on page %d has a broken list of columns", number)
	}
	for block := range slices.Chunk(blocks, f.columnSize) {
		col := f.parseColumn(block)
		col.name = f.text(c.take(c.number(f.word)))
		if c.short || col.name == "" || !col.kind.known() {
			return nil, damaged("the table defined on page %d has a broken column", number)
		}
		t.columns = append(t.columns, col)
	}
	slices.SortStableFunc(t.columns, func(a, b column) int { return cmp.Compare(a.number, b.number) })
	return t, nil
}

// readDefinition joins a chain of pages, keeping only the first one's header.
func (f *file) readDefinition(first int) ([]byte, error) {
	const headerSize = 8
	var joined []byte
	data := make([]byte, f.pageSize)
	for number, skip := first, 0; len(joined) < maxDefinitionPages*f.pageSize; skip = headerSize {
		if err := f.readPages(data, number); err != nil {
			return nil, err
		}
		if data[0] != definitionPage {
			return nil, damaged("page %d should define a table, and does not", number)
		}
		joined = append(joined, data[skip:]...)
		if number = int(le.Uint32(data[4:])); number == 0 {
			return joined, nil
		}
	}
	return nil, damaged("the definition of a table, from page %d, never ends", first)
}

func (l *layout) parseColumn(block []byte) column {
	const scaleAt, fixedFlag, calculatedFlags = 12, 0x01, 0xC0
	return column{
		kind:       kind(block[0]),
		number:     int(le.Uint16(block[l.numberAt:])),
		fixed:      block[l.flagsAt]&fixedFlag != 0,
		offset:     l.word + int(le.Uint16(block[l.offsetAt:])),
		length:     int(le.Uint16(block[l.lengthAt:])),
		slot:       int(le.Uint16(block[l.slotAt:])),
		scale:      block[scaleAt],
		calculated: l != jet3 && block[l.flagsAt+1]&calculatedFlags != 0,
	}
}

func (t *table) column(name string) *column {
	if i := slices.IndexFunc(t.columns, func(c column) bool { return c.name == name }); i >= 0 {
		return &t.columns[i]
	}
	return nil
}

func (t *table) owns(p page) bool { return p.data[0] == dataPage && p.owner() == t.page }
