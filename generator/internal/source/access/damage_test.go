package access

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"precook/generator/check"
	"precook/generator/internal/source"
	"precook/generator/internal/source/sourcetest"
)

// A victim is a sound table of two pages, whose second row has a chained memo.
type victim struct {
	*tableBuilder
	second, memo pointer
}

func newVictim() victim {
	b := newBuilder(jet4)
	v := victim{tableBuilder: b.newTable(numberColumn, memoColumn)}
	v.add(int32(1))
	v.newPage()
	memo := b.pagedLong(wide(strings.Repeat("x", 5000)))
	v.second, v.memo = v.add(int32(2), memo), pointer(le.Uint32(memo[4:]))
	v.list("Results", 0)
	return v
}

func (v victim) setRowEntry(entry int) {
	le.PutUint16(v.pages[v.second.page()][v.slotsAt+2:], uint16(entry))
}

func (v victim) moveSecond(to pointer) {
	v.setRowEntry(movedRow | (v.pageSize - 4))
	copy(v.rowAt(v.second), pack(to))
}

func TestDamageIsAnErrorWithItsPlace(t *testing.T) {
	const memoAt = 6 // in a row
	for _, c := range []struct {
		name, code, text string
		spoil            func(victim)
	}{
		{"wiped page", "damaged-file", "1 of 2 could be read", func(v victim) { clear(v.pages[v.used[0]]) }},
		{"another table's page", "damaged-file", `table "Results": page 4`, func(v victim) { v.pages[v.used[0]][4]++ }},
		{"too many rows on a page", "damaged-file", "list of rows", func(v victim) { v.pages[v.used[0]][v.slotsAt+1] = 0xFF }},
		{"row outside its page", "damaged-file", "outside page", func(v victim) { v.setRowEntry(0x1FFF) }},
		{"row of too many columns", "damaged-file", "is broken", func(v victim) { v.rowAt(v.second)[1] = 0xFF }},
		{"row moved onto itself", "damaged-file", "cannot be found", func(v victim) { v.moveSecond(v.second) }},
		{"row moved past the end", "damaged-file", "page 9999", func(v victim) { v.moveSecond(9999 << 8) }},
		{"memo in a loop", "damaged-file", "row 2, column Remarks", func(v victim) { copy(v.rowAt(v.memo), pack(v.memo)) }},
		{"memo cut short", "damaged-file", "incomplete", func(v victim) { clear(v.rowAt(v.memo)[:4]) }},
		{"memo of a gigabyte", "over-limit", "in one cell", func(v victim) { v.rowAt(v.second)[memoAt+3] = 0x3F }},
		{"definition in a loop", "damaged-file", "never ends", func(v victim) { v.pages[v.page][4] = byte(v.page) }},
		{"too many indexes", "damaged-file", "list of columns", func(v victim) { v.pages[v.page][v.indexCountAt+3] = 0xFF }},
		{"unknown type", "damaged-file", "broken column", func(v victim) { v.pages[v.page][v.indexesAt] = 0x77 }},
		{"map past the end", "damaged-file", "file ends after", func(v victim) { v.rowAt(v.usage)[20] = 1 }},
		{"unknown map", "damaged-file", "list of a table's pages", func(v victim) { v.rowAt(v.usage)[0] = 7 }},
		{"wiped catalog", "damaged-file", "exam.mdb: page", func(v victim) { clear(v.pages[v.catalog.used[0]]) }},
		{"not Access", "damaged-file", "does not start as", func(v victim) { v.pages[0][engineAt] = 'X' }},
	} {
		t.Run(c.name, func(t *testing.T) {
			v := newVictim()
			c.spoil(v)
			_, err := firstTable(t, input(v.builder))
			wantProblem(t, err, c.code, c.text)
		})
	}
}

func TestHarmlessFaultsStillReadEveryRow(t *testing.T) {
	for _, c := range []struct {
		name, warning string
		spoil         func(victim)
	}{
		{"sound", "", func(victim) {}},
		{"count too low", "", func(v victim) { v.pages[v.page][v.rowCountAt] = 0 }},
		{"count too high", "row-count", func(v victim) { v.pages[v.page][v.rowCountAt] = 9 }},
		{"map with a page too many", "", func(v victim) { v.rowAt(v.usage)[5] |= 1 }},
		{"line end after the last page", "", func(v victim) { v.pages = append(v.pages, []byte("\r\n")) }},
		{"another table is broken", "damaged-file", func(v victim) { v.catalog.add(int32(1), "Old", int16(objectTable), uint32(0)) }},
	} {
		v := newVictim()
		c.spoil(v)
		in, warning := input(v.builder), ""
		in.Warn = func(p check.Problem) { warning += p.Code }
		if rows, err := firstTable(t, in); err != nil || len(rows) != 3 || warning != c.warning {
			t.Errorf("%s: %d rows, warning %q, error %v", c.name, len(rows)-1, warning, err)
		}
	}
}

// A fuzzer spends most of its time on a page's empty middle; this aims at the rest.
func TestChangedBytesNeverPanic(t *testing.T) {
	eachLayout(t, func(t *testing.T, b *builder) {
		sound := smallExam(b).bytes()
		var telling []int
		for i, c := range sound[:len(sound)-2] {
			if c != 0 && c != 'x' {
				telling = append(telling, i, i+1, i+2)
			}
		}
		random := rand.New(rand.NewPCG(1, 2))
		for range 600 {
			data := slices.Clone(sound)
			for range 1 + random.IntN(4) {
				data[telling[random.IntN(len(telling))]] = byte(random.IntN(256) >> random.IntN(8))
			}
			book, err := Open(t.Context(), sourcetest.Bytes("exam.mdb", data))
			if err == nil && len(book.Tables()) > 0 {
				_, err = sourcetest.Grid(t, book, 0)
			}
			if p, ok := errors.AsType[*check.Problem](err); err != nil && (!ok || p.At.File == "") {
				t.Fatalf("%v is not a problem with a place", err)
			}
		}
	})
}

func FuzzOpen(f *testing.F) {
	sourcetest.Fuzz(f, withPassword(testPassword), smallExam(newBuilder(jet3)).bytes(), smallExam(newBuilder(jet4)).bytes())
}

// FuzzRecord decodes any bytes as a row with a column of every type.
func FuzzRecord(f *testing.F) {
	var scanners []*scanner
	for _, l := range []*layout{jet3, jet4} {
		b := newBuilder(l)
		table := b.newTable(nameColumn, memoColumn)
		for k := kindBool; k <= kindLongDate; k++ {
			if k.known() {
				table.addColumn(column{name: "plain", kind: k})
				table.addColumn(column{name: "calculated", kind: k, calculated: true})
			}
		}
		f.Add(table.record("Anjali", inlineLong(wide("good")), true, calculated(byte(1)), byte(7)))
		file, err := openFile(f.Context(), input(b))
		if err != nil {
			f.Fatal(err)
		}
		scanners = append(scanners, newScanner(file, &table.table))
	}
	f.Fuzz(func(t *testing.T, row []byte) {
		for _, s := range scanners {
			s.long.budget = source.MaxRowBytes
			if s.record.reset(s.file.layout, row) && s.decodeRow() == nil && !utf8.Valid(s.text) {
				t.Errorf("the row is not UTF-8: %q", s.text)
			}
		}
	})
}
