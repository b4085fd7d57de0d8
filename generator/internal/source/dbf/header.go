package dbf

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"slices"

	"precook/generator/check"
	"precook/generator/internal/source"
)

var (
	le = binary.LittleEndian
	be = binary.BigEndian
)

const fixedHeaderSize = 32

type header struct {
	version    byte
	language   byte // names the code page
	level7     bool
	records    int64 // with the deleted ones
	start      int64
	recordSize int
	fields     []field
	flags      field // Visual FoxPro's hidden _NullFlags; of size 0 without one
}

type field struct {
	name         []byte
	kind         byte
	offset, size int
	decimals     int
	// Bits in the flags, or -1.
	nullBit, shortBit int
}

// A descriptorLayout says how a header lists its fields.
type descriptorLayout struct{ first, size, kindAt, sizeAt int }

var (
	classicFields = descriptorLayout{first: fixedHeaderSize, size: 32, kindAt: 11, sizeAt: 16}
	level7Fields  = descriptorLayout{first: 68, size: 48, kindAt: 32, sizeAt: 33}
)

func readHeader(in source.Input) (header, error) {
	const encryptedAt, languageAt, longest = 15, 29, 1 << 16
	at := check.Place{File: in.Name}
	data, err := readUpTo(in.Data, make([]byte, min(in.Size, longest)), 0)
	if err != nil {
		return header{}, fmt.Errorf("read %s: %w", in.Name, err)
	}
	if len(data) < fixedHeaderSize || len(data) < int(le.Uint16(data[8:])) {
		return header{}, source.Damaged(at, "the file ends before its first record")
	}
	h := header{
		version: data[0], language: data[languageAt],
		records: int64(le.Uint32(data[4:])), start: int64(le.Uint16(data[8:])), recordSize: int(le.Uint16(data[10:])),
	}
	mayBeLevel7 := h.version&7 == 4
	switch {
	case !h.readFields(data[:h.start], classicFields) && !(mayBeLevel7 && h.readFields(data[:h.start], level7Fields)):
		return h, source.Damaged(at, "the table's list of fields is broken")
	case data[encryptedAt] == 1:
		return h, unreadable(at, "the table is encrypted")
	case h.records > source.MaxRows:
		return h, source.OverLimit(at, source.MaxRows, "rows")
	}
	for _, f := range h.fields {
		if !h.knows(f) {
			return h, unreadable(at, fmt.Sprintf("the field %q has the type %q and the size %d, which precook does not read", f.name, f.kind, f.size))
		}
	}
	return h, h.checkCount(in, at)
}

func unreadable(at check.Place, text string) error {
	return &check.Problem{
		Code: "unsupported-format", At: at, Text: text,
		Hint: "open it in the program that made it, and export it as Excel or CSV",
	}
}

// readUpTo fills as much of dst as the file has.
func readUpTo(file io.ReaderAt, dst []byte, offset int64) ([]byte, error) {
	n, err := file.ReadAt(dst, offset)
	if err == io.EOF {
		err = nil
	}
	return dst[:n], err
}

// readFields reports whether the list has that layout and fits the record.
func (h *header) readFields(data []byte, l descriptorLayout) bool {
	const endOfFields = 0x0D
	var descriptors [][]byte
	plain, wide := 1, 0 // the record starts with its mark
	for at := l.first; at+l.size <= len(data) && data[at] != endOfFields && data[at] != 0; at += l.size {
		d := data[at:][:l.size]
		if d[l.kindAt] <= ' ' || d[l.kindAt] > 'Z' {
			return false
		}
		if plain += int(d[l.sizeAt]); d[l.kindAt] == 'C' {
			wide += 256 * int(d[l.sizeAt+1])
		}
		descriptors = append(descriptors, d)
	}
	// Clipper and FoxPro keep the upper byte of a text's length in the place
	// of the decimals. Other programs leave rubbish there, or pad the record.
	useWide := plain+wide == h.recordSize
	const mostPadding = 8
	if !useWide && (plain > h.recordSize || plain+mostPadding < h.recordSize) {
		return false
	}
	h.level7, h.fields = l == level7Fields, nil
	h.placeFields(descriptors, l, useWide)
	return len(h.fields) > 0
}

func (h *header) placeFields(descriptors [][]byte, l descriptorLayout, useWide bool) {
	const flagsAt, nullable, flagsKind = 18, 0x02, '0'
	offset, bits := 1, 0
	nextBit := func(wanted bool) int {
		if !wanted {
			return -1
		}
		bits++
		return bits - 1
	}
	for _, d := range descriptors {
		name, _, _ := bytes.Cut(d[:l.kindAt], []byte{0})
		f := field{name: trimEnd(name), kind: d[l.kindAt], offset: offset, size: int(d[l.sizeAt]), decimals: int(d[l.sizeAt+1])}
		if f.kind == 'C' && useWide {
			f.size += 256 * f.decimals
		}
		offset += f.size
		if f.kind == flagsKind {
			h.flags = f
			continue
		}
		f.shortBit = nextBit(f.kind == 'V' || f.kind == 'Q')
		f.nullBit = nextBit(d[flagsAt]&nullable != 0)
		h.fields = append(h.fields, f)
	}
}

// checkCount compares the header's count of records with the file's length.
func (h *header) checkCount(in source.Input, at check.Place) error {
	room := (in.Size - h.start) / int64(h.recordSize)
	if room < h.records {
		return source.Damaged(at, "the file ends after %d of its %d records", room, h.records)
	}
	if room == h.records {
		return nil
	}
	// Leftovers may follow the end mark. A record there means a wrong count.
	next, err := readUpTo(in.Data, make([]byte, h.recordSize), h.start+h.records*int64(h.recordSize))
	if err != nil {
		return fmt.Errorf("read %s: %w", in.Name, err)
	}
	if next = trimEnd(next); len(next) > 0 && slices.Contains([]byte{liveMark, deletedMark}, next[0]) {
		return source.Damaged(at, "the table says that it has %d records, but the file holds %d", h.records, room)
	}
	return nil
}
