package access

import (
	"encoding/binary"
	"slices"
	"unicode/utf16"
)

// A builder lays out a small database page by page, since only Access can save one.
type builder struct {
	*layout
	pages   [][]byte
	catalog *tableBuilder
}

type tableBuilder struct {
	*builder
	table
	columnsEver, slotsEver, fixedSize int
	used                              []int
}

func newBuilder(l *layout) *builder {
	b := &builder{layout: l}
	header := b.pages[b.addPage(0)]
	copy(header[engineAt:], "Standard Jet DB")
	header[versionAt] = byte(l.word - 1)
	le.PutUint16(header[codePageAt:], 1252)
	b.addDataPage(0) // for usage maps
	b.catalog = b.newTable(
		column{name: "Id", kind: kindLong}, column{name: "Name", kind: kindText}, column{name: "Type", kind: kindInteger},
		column{name: "Flags", kind: kindLong}, column{name: "Database", kind: kindText},
		column{name: "ForeignName", kind: kindText}, column{name: "LvProp", kind: kindOLE},
	)
	b.catalog.finish()
	return b
}

func (b *builder) bytes() []byte {
	b.catalog.finish()
	data := slices.Concat(b.pages...)
	applyRC4(headerKey, data[maskedAt:maskedAt+124+2*b.word])
	return data
}

func (b *builder) addPage(sort byte) int {
	data := make([]byte, b.pageSize)
	data[0], data[1] = sort, 1
	b.pages = append(b.pages, data)
	return len(b.pages) - 1
}

func (b *builder) addDataPage(owner int) int {
	number := b.addPage(dataPage)
	le.PutUint32(b.pages[number][4:], uint32(owner))
	return number
}

// addSlot returns 0 if the page is full.
func (b *builder) addSlot(number int, row []byte, flags int) pointer {
	data := b.pages[number]
	count, end := int(le.Uint16(data[b.slotsAt:])), b.pageSize
	if count > 0 {
		end = int(le.Uint16(data[b.slotsAt+2*count:])) & 0x1FFF
	}
	start := end - len(row)
	if start < b.slotsAt+4+2*count || count == 255 {
		return 0
	}
	copy(data[start:], row)
	le.PutUint16(data[b.slotsAt:], uint16(count+1))
	le.PutUint16(data[b.slotsAt+2+2*count:], uint16(start|flags))
	return pointer(number<<8 | count)
}

// rowAt gives a row's bytes, for a test to spoil.
func (b *builder) rowAt(p pointer) []byte {
	row, _, _ := b.slot(page{p.page(), b.pages[p.page()]}, p.slot())
	return row
}

// pack writes numbers little-endian, and joins them with bytes.
func pack(values ...any) (data []byte) {
	for _, v := range values {
		data, _ = binary.Append(data, le, v)
	}
	return data
}

func wide(text string) []byte { return pack(utf16.Encode([]rune(text))) }

func (b *builder) encode(text string) []byte {
	if b.layout == jet3 {
		return []byte(text)
	}
	return wide(text)
}

func (b *builder) appendWord(dst []byte, n int) []byte {
	return append(dst, pack(uint16(n))[:b.word]...)
}

func inlineLong(value []byte) []byte { return pack(uint32(len(value))|1<<31, uint64(0), value) }

// pagedLong stores a long value in one row, or else in a chain of rows.
func (b *builder) pagedLong(value []byte) []byte {
	const owner = 0x4C41564C
	pieces := slices.Collect(slices.Chunk(value, b.pageSize-20))
	if len(pieces) == 1 {
		return pack(uint32(len(value))|1<<30, b.addSlot(b.addDataPage(owner), value, 0), uint32(0))
	}
	var next pointer
	for _, piece := range slices.Backward(pieces) {
		next = b.addSlot(b.addDataPage(owner), pack(next, piece), 0)
	}
	return pack(uint32(len(value)), next, uint32(0))
}

type property struct {
	column, name string
	value        []byte
}

func (b *builder) design(all ...property) []byte {
	counted := func(data []byte) []byte { return pack(uint16(len(data)), data) }
	chunk := func(sort uint16, body []byte) []byte { return pack(uint32(len(body)+6), sort, body) }
	var names []byte
	var order []string
	entries := map[string][]byte{}
	for i, p := range all {
		names = append(names, counted(b.encode(p.name))...)
		if entries[p.column] == nil {
			order = append(order, p.column)
		}
		entries[p.column] = pack(entries[p.column], uint16(len(p.value)+8), uint16(0), uint16(i), counted(p.value))
	}
	data := pack([]byte("MR2\x00"), chunk(0x80, names))
	for _, name := range order {
		title := counted(b.encode(name))
		data = append(data, chunk(1, pack(uint32(len(title)+4), title, entries[name]))...)
	}
	return inlineLong(data)
}

func (b *builder) newTable(columns ...column) *tableBuilder {
	t := &tableBuilder{builder: b, table: table{page: b.addPage(definitionPage)}}
	for _, c := range columns {
		t.addColumn(c)
	}
	return t
}

// list finishes a table and enters it in the catalog.
func (t *tableBuilder) list(name string, flags uint32, design ...property) {
	t.finish()
	t.catalog.add(int32(t.page), name, int16(1), flags, nil, nil, t.design(design...))
}

func (t *tableBuilder) addColumn(c column) {
	if c.length = int(leastSize[c.kind]); c.kind == kindDecimal {
		c.length++
	}
	c.number, c.fixed = t.columnsEver, c.length > 0 && !c.calculated
	t.columnsEver++
	if c.fixed {
		c.offset = t.fixedSize
		t.fixedSize += c.length
	} else {
		c.slot = t.slotsEver
		t.slotsEver++
	}
	t.columns = append(t.columns, c)
}

// record takes a value for each column: nil, a bool, a string or what pack takes.
func (t *tableBuilder) record(values ...any) []byte {
	row := append(t.appendWord(nil, t.columnsEver), make([]byte, t.fixedSize)...)
	mask, variable := make([]byte, (t.columnsEver+7)/8), make([][]byte, t.slotsEver)
	for i, value := range values {
		c := t.columns[i]
		if text, ok := value.(string); ok {
			value = t.encode(text)
		}
		if yes, ok := value.(bool); value == nil || ok && !yes {
			continue
		}
		if mask[c.number/8] |= 1 << (c.number % 8); c.fixed {
			copy(row[t.word+c.offset:][:c.length], pack(value))
		} else {
			variable[c.slot] = pack(value)
		}
	}
	if len(variable) == 0 {
		return append(row, mask...)
	}
	var bounds []int
	for _, value := range append(variable, nil) {
		bounds, row = append(bounds, len(row)), append(row, value...)
	}
	for _, bound := range slices.Backward(bounds) {
		row = t.appendWord(row, bound)
	}
	if t.layout == jet3 {
		row = append(row, jumpTable(bounds, len(row)+1+len(mask))...)
	}
	return append(t.appendWord(row, len(variable)), mask...)
}

func jumpTable(bounds []int, restOfRow int) (jumps []byte) {
	for len(jumps) < (restOfRow+len(jumps)-1)/256 {
		first := slices.IndexFunc(bounds, func(bound int) bool { return bound >= 256*(len(jumps)+1) })
		jumps = slices.Insert(jumps, 0, byte(first)) // 0xFF for none
	}
	return jumps
}

func (t *tableBuilder) add(values ...any) pointer {
	t.rowCount++
	return t.store(t.record(values...), 0)
}

func (t *tableBuilder) store(row []byte, flags int) pointer {
	if len(t.used) > 0 {
		if at := t.addSlot(t.used[len(t.used)-1], row, flags); at != 0 {
			return at
		}
	}
	t.newPage()
	return t.addSlot(t.used[len(t.used)-1], row, flags)
}

func (t *tableBuilder) newPage() { t.used = append(t.used, t.addDataPage(t.page)) }

func (t *tableBuilder) usageMap() []byte {
	const inlinePages = 64 * 8
	if len(t.pages) <= inlinePages {
		bitmap := make([]byte, inlinePages/8)
		for _, number := range t.used {
			bitmap[(number-t.page)/8] |= 1 << ((number - t.page) % 8)
		}
		return pack(byte(0), uint32(t.page), bitmap)
	}
	var maps [17]uint32
	span := (t.pageSize - 4) * 8
	for _, number := range t.used {
		if maps[number/span] == 0 {
			maps[number/span] = uint32(t.addPage(usagePage))
		}
		t.pages[maps[number/span]][4+number%span/8] |= 1 << (number % 8)
	}
	return pack(byte(1), maps)
}

// finish writes the definition, over several pages if need be.
func (t *tableBuilder) finish() {
	t.usage = t.addSlot(1, t.usageMap(), 0)
	data := make([]byte, t.indexesAt)
	le.PutUint32(data[t.rowCountAt:], uint32(t.rowCount))
	copy(data[t.columnCountAt-4:], pack(uint16(t.columnsEver), uint16(t.slotsEver), uint16(len(t.columns))))
	copy(data[t.usageAt:], pack(t.usage, t.usage))
	var names []byte
	for _, c := range t.columns {
		data = append(data, t.columnBlock(c)...)
		names = append(t.appendWord(names, len(t.encode(c.name))), t.encode(c.name)...)
	}
	current := t.pages[t.page]
	for i, piece := range slices.Collect(slices.Chunk(append(data, names...)[8:], t.pageSize-8)) {
		if i > 0 {
			next := t.addPage(definitionPage)
			le.PutUint32(current[4:], uint32(next))
			current = t.pages[next]
		}
		copy(current[8:], piece)
	}
}

func (t *tableBuilder) columnBlock(c column) []byte {
	block := make([]byte, t.columnSize)
	block[0], block[11], block[12] = byte(c.kind), 28, c.scale
	for at, value := range map[int]int{t.numberAt: c.number, t.slotAt: c.slot, t.offsetAt: c.offset, t.lengthAt: c.length} {
		le.PutUint16(block[at:], uint16(value))
	}
	if c.fixed {
		block[t.flagsAt] = 1
	}
	if c.calculated {
		block[t.flagsAt+1] = 0xC0
	}
	return block
}
