package access

import (
	"context"
	"math/bits"
)

const pagesPerRead = 32

// The first byte of a page.
const (
	dataPage       = 0x01
	definitionPage = 0x02
	usagePage      = 0x05
)

// A data page lists its rows as offsets with flags.
const (
	offsetMask = 0x1FFF
	movedRow   = 0x4000 // it holds only a pointer to the real row
	hiddenRow  = 0x8000 // it is deleted, unless such a pointer leads to it
)

// A pointer names a row: the page in its upper bytes, the slot in the lowest.
type pointer uint32

func (p pointer) page() int { return int(p >> 8) }
func (p pointer) slot() int { return int(p & 0xFF) }

// A page is a data page's bytes with its number.
type page struct {
	number int
	data   []byte
}

// owner is the definition page of the table whose rows these are.
func (p page) owner() int { return int(le.Uint32(p.data[4:])) }

func (l *layout) slotCount(p page) int { return int(le.Uint16(p.data[l.slotsAt:])) }

// slot returns one row of a page. Rows fill the page from its end.
func (l *layout) slot(p page, slot int) (row []byte, flags int, err error) {
	count := l.slotCount(p)
	listEnd := l.slotsAt + 2 + 2*count
	if slot >= count || listEnd > len(p.data) {
		return nil, 0, damaged("page %d has a broken list of rows", p.number)
	}
	entry := l.slotsAt + 2 + 2*slot
	marked := int(le.Uint16(p.data[entry:]))
	start, end, flags := marked&offsetMask, len(p.data), marked&(movedRow|hiddenRow)
	if slot > 0 {
		end = int(le.Uint16(p.data[entry-2:])) & offsetMask
	}
	if start < listEnd || start > end || end > len(p.data) {
		return nil, flags, damaged("a row lies outside page %d", p.number)
	}
	return p.data[start:end], flags, nil
}

// eachPage visits the listed pages, and reads neighbours together.
func (f *file) eachPage(ctx context.Context, numbers []uint32, visit func(page) error) error {
	buffer := make([]byte, min(len(numbers), pagesPerRead)*f.pageSize)
	for len(numbers) > 0 && ctx.Err() == nil {
		first, count := int(numbers[0]), 1
		for count < min(len(numbers), pagesPerRead) && int(numbers[count]) == first+count {
			count++
		}
		if err := f.readPages(buffer[:count*f.pageSize], first); err != nil {
			return err
		}
		for i := range count {
			if err := visit(page{first + i, buffer[i*f.pageSize:][:f.pageSize]}); err != nil {
				return err
			}
		}
		numbers = numbers[count:]
	}
	return ctx.Err()
}

// A follower looks up pointers. It keeps the last page, which the next pointer
// often shares.
type follower struct {
	file *file
	page page
}

// row is valid until the next call.
func (f *follower) row(to pointer) (row []byte, flags int, err error) {
	if f.page.data == nil {
		f.page = page{number: -1, data: make([]byte, f.file.pageSize)}
	}
	if f.page.number != to.page() {
		f.page.number = -1
		if err := f.file.readPages(f.page.data, to.page()); err != nil {
			return nil, 0, err
		}
		if f.page.data[0] != dataPage {
			return nil, 0, damaged("page %d should hold rows, and does not", to.page())
		}
		f.page.number = to.page()
	}
	return f.file.slot(f.page, to.slot())
}

// usedPages lists in rising order the pages that a usage map marks. A small
// map is one bitmap; a large one is a list of pages of bitmaps.
func (f *file) usedPages(usage pointer) ([]uint32, error) {
	const inline, indirect, bitmapAt = 0, 1, 4
	row, _, err := (&follower{file: f}).row(usage)
	switch {
	case err != nil:
		return nil, err
	case len(row) < 5 || row[0] != inline && row[0] != indirect:
		return nil, damaged("the list of a table's pages, on page %d, is broken", usage.page())
	case row[0] == inline:
		return f.appendMarked(nil, int(le.Uint32(row[1:])), row[5:])
	}
	var used []uint32
	data := make([]byte, f.pageSize)
	for first, list := 0, row[1:]; len(list) >= 4; first, list = first+(f.pageSize-bitmapAt)*8, list[4:] {
		number := int(le.Uint32(list))
		if number == 0 {
			continue
		}
		if err := f.readPages(data, number); err != nil {
			return nil, err
		}
		if data[0] != usagePage {
			return nil, damaged("page %d should list a table's pages, and does not", number)
		}
		if used, err = f.appendMarked(used, first, data[bitmapAt:]); err != nil {
			return nil, err
		}
	}
	return used, nil
}

func (f *file) appendMarked(used []uint32, first int, bitmap []byte) ([]uint32, error) {
	for i, marks := range bitmap {
		for ; marks != 0; marks &= marks - 1 {
			number := first + 8*i + bits.TrailingZeros8(marks)
			if err := f.hasPage(number); err != nil {
				return nil, err
			}
			used = append(used, uint32(number))
		}
	}
	return used, nil
}
