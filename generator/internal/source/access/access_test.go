package access

import (
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"precook/generator/check"
	"precook/generator/internal/source"
	"precook/generator/internal/source/sourcetest"
)

var (
	numberColumn = column{name: "No", kind: kindLong}
	nameColumn   = column{name: "Name", kind: kindText}
	memoColumn   = column{name: "Remarks", kind: kindMemo}
)

func input(b *builder) source.Input { return sourcetest.Bytes("exam.mdb", b.bytes()) }

func eachLayout(t *testing.T, test func(*testing.T, *builder)) {
	t.Run("Jet 3", func(t *testing.T) { test(t, newBuilder(jet3)) })
	t.Run("Jet 4", func(t *testing.T) { test(t, newBuilder(jet4)) })
}

// firstTable gives the header and rows, their cells joined by bars.
func firstTable(t *testing.T, in source.Input) ([]string, error) {
	t.Helper()
	book, err := Open(t.Context(), in)
	if err != nil {
		return nil, err
	}
	grid, err := sourcetest.Grid(t, book, 0)
	var rows []string
	for _, row := range grid {
		rows = append(rows, strings.Join(row, "|"))
	}
	return rows, err
}

func wantTable(t *testing.T, in source.Input, want ...string) {
	t.Helper()
	if got, err := firstTable(t, in); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %.200q and error %v\nwant %.200q", got, err, want)
	}
}

func wantProblem(t *testing.T, err error, code, text string) {
	t.Helper()
	if p, ok := errors.AsType[*check.Problem](err); !ok || p.Code != code || p.Hint == "" || !strings.Contains(p.Error(), text) {
		t.Errorf("got %v, want a %s problem with a hint and %q", err, code, text)
	}
}

// smallExam has a bit of everything in few pages.
func smallExam(b *builder) *builder {
	t := b.newTable(numberColumn, nameColumn, memoColumn, column{name: "Born", kind: kindDate},
		column{name: "Mean", kind: kindDouble}, column{name: "Fee", kind: kindDecimal}, column{name: "Paid", kind: kindBool})
	t.add(int32(1), strings.Repeat("Anjali ", 40), inlineLong(b.encode("good")), 40000.0, 72.5, nil, true)
	t.store(t.record(int32(2), "Deleted"), hiddenRow)
	t.store(pack(t.store(t.record(int32(3), "Moved"), hiddenRow)), movedRow)
	t.add(int32(4), "Omar", b.pagedLong(b.encode(strings.Repeat("x", 2100))), nil, nil, pack(byte(0), [4]uint32{3: 7}))
	t.rowCount++
	t.list("Results", 0, property{"No", "Format", b.encode("000")})
	b.catalog.add(int32(-5), "Toppers", int16(objectQuery), uint32(0))
	return b
}

func TestSuite(t *testing.T) {
	eachLayout(t, func(t *testing.T, b *builder) { sourcetest.Suite(t, Open, input(smallExam(b))) })
}

func calculated(value ...any) []byte {
	return pack([16]byte{}, uint32(len(pack(value...))), pack(value...), [3]byte{})
}

func TestValues(t *testing.T) {
	format := func(code string) []property { return []property{{"c", "Format", wide(code)}} }
	result := func(k kind) []property { return []property{{"c", "ResultType", []byte{byte(k)}}} }
	for _, c := range []struct {
		column column
		design []property
		stored any
		want   string
		note   source.Note
	}{
		{column: column{kind: kindBool}, stored: true, want: "TRUE"},
		{column: column{kind: kindBool}, stored: false, want: "FALSE"},
		{column: column{kind: kindByte}, stored: uint8(255), want: "255"},
		{column: column{kind: kindInteger}, stored: int16(-32768), want: "-32768"},
		{column: column{kind: kindInteger}, stored: nil, want: ""},
		{column: column{kind: kindLong}, stored: int32(-47), want: "-47"},
		{column: column{kind: kindBigInt}, stored: int64(math.MaxInt64), want: "9223372036854775807"},
		{column: column{kind: kindCurrency}, stored: int64(-35000), want: "-3.50"},
		{column: column{kind: kindSingle}, stored: float32(72.68), want: "72.68"},
		{column: column{kind: kindSingle}, stored: float32(1e-7), want: "0.0000001"},
		{column: column{kind: kindSingle}, stored: float32(123456789), want: "123456790", note: source.Note{Kind: source.Imprecise}},
		{column: column{kind: kindDouble}, stored: 0.30000000000000004, want: "0.3"},
		{column: column{kind: kindDouble}, stored: 210000000001.0, want: "210000000001"},
		{column: column{kind: kindDouble}, stored: 1e17, want: "100000000000000000", note: source.Note{Kind: source.Imprecise}},
		{column: column{kind: kindDecimal, scale: 4}, stored: pack(byte(0x80), [4]uint32{0, 1, 0, 4}), want: "-1844674407370955.162"},
		{column: column{kind: kindDate}, stored: 40162.0, want: "2009-12-15"},
		{column: column{kind: kindDate}, stored: 40161.9999999, want: "2009-12-15"},
		{column: column{kind: kindDate}, stored: -1.25, want: "1899-12-29 06:00:00"},
		{column: column{kind: kindDate}, stored: 0.4375, want: "10:30:00"},
		{column: column{kind: kindDate}, stored: math.NaN(), want: "#NUM!"},
		{column: column{kind: kindLongDate}, stored: []byte("0000000000000737954:0000000819123456789"), want: "2021-06-14 22:45:12.3456789"},
		{column: column{kind: kindGUID}, stored: []byte("\x33\x22\x11\x00\x55\x44\x77\x66\x08\x99\xAA\xBB\xCC\xDD\xEE\xFF"), want: "{00112233-4455-6677-0899-AABBCCDDEEFF}"},
		{column: column{kind: kindText}, stored: " Anjali അഞ്ജലി 😀 ", want: " Anjali അഞ്ജലി 😀 "},
		{column: column{kind: kindText}, stored: []byte("\xFF\xFEJos\xE9 \x00\x1C\x04\x38\x04\x00!"), want: "José Ми!"},
		{column: column{kind: kindText}, stored: []byte("\x00\xD8a\x00"), want: "\uFFFDa"},
		{column: column{kind: kindMemo}, stored: inlineLong(wide("one\r\ntwo")), want: "one\r\ntwo"},
		{column: column{kind: kindBinary}, stored: []byte{1, 2}},
		{column: column{kind: kindOLE}, stored: inlineLong([]byte{1, 2})},
		{column: column{kind: kindComplex}, stored: int32(1)},

		{column: column{kind: kindLong}, design: format("000000"), stored: int32(123), want: "000123"},
		{column: column{kind: kindDouble}, design: format("Fixed"), stored: 9.996, want: "10.00", note: source.Note{Kind: source.Rounded, Stored: []byte("9.996")}},
		{column: column{kind: kindSingle}, design: append(format("Standard"), property{"c", "DecimalPlaces", []byte{1}}), stored: float32(1200), want: "1200.0"},
		{column: column{kind: kindDouble}, design: format("Percent"), stored: 0.756, want: "75.60%"},
		{column: column{kind: kindCurrency}, design: format("$#,##0.00"), stored: int64(12345678), want: "1234.5678"},
		{column: column{kind: kindText}, design: format("000"), stored: "7", want: "7"},

		{column: column{kind: kindDouble, calculated: true}, design: result(kindCurrency), stored: calculated(int64(15000)), want: "1.50"},
		{column: column{kind: kindInteger, calculated: true}, design: result(kindBool), stored: calculated(byte(0)), want: "FALSE"},
		{column: column{kind: kindText, calculated: true}, design: result(kindMemo), stored: inlineLong(calculated(wide("Passed"))), want: "Passed"},
		{column: column{kind: kindDouble, calculated: true}, design: result(kindDecimal), stored: calculated([]byte{14, 0, 2, 0x80}, uint32(0), uint64(7268)), want: "-72.68"},
	} {
		b := newBuilder(jet4)
		c.column.name = "C"
		table := b.newTable(c.column)
		table.add(c.stored)
		table.list("T", 0, c.design...)
		got, note := "no row", source.Note{}
		_, err := sourcetest.Open(t, Open, input(b)).Scan(t.Context(), 0, func(row *source.Row) error {
			if got = string(row.Cells[0]); len(row.Notes) > 0 {
				note = row.Notes[0]
				note.Stored = slices.Clone(note.Stored)
			}
			return nil
		})
		if err != nil || got != c.want || !reflect.DeepEqual(note, c.note) {
			t.Errorf("type %d, %v: got %q, note %v, error %v; want %q, note %v", c.column.kind, c.stored, got, note, err, c.want, c.note)
		}
	}
}

func TestJet3TextFollowsItsCodePageOrTheFlag(t *testing.T) {
	b := newBuilder(jet3)
	le.PutUint16(b.pages[0][codePageAt:], 1251)
	table := b.newTable(column{name: "\xC8\xEC\xFF", kind: kindText})
	table.add("\xC8\xE2\xE0\xED")
	table.list("T", 0)
	in := input(b)
	wantTable(t, in, "Имя", "Иван")
	in.Encoding = "windows-1252"
	wantTable(t, in, "Èìÿ", "Èâàí")
}

// longRows cross each of Jet 3's first jumps in every column.
func longRows(b *builder) (want []string) {
	table := b.newTable(column{name: "A", kind: kindText}, column{name: "B", kind: kindText}, column{name: "C", kind: kindText})
	want = []string{"A|B|C"}
	for n := 1; n < 760; n++ {
		x, y, z := strings.Repeat("x", min(n, 255)), strings.Repeat("y", min(max(n-255, 0), 255)), strings.Repeat("z", max(n-510, 1))
		table.add(x, y, z)
		want = append(want, x+"|"+y+"|"+z)
	}
	table.list("Results", 0)
	return want
}

func TestLongRows(t *testing.T) {
	eachLayout(t, func(t *testing.T, b *builder) {
		want := longRows(b)
		wantTable(t, input(b), want...)
	})
}

func TestLongTexts(t *testing.T) {
	eachLayout(t, func(t *testing.T, b *builder) {
		short, long := strings.Repeat("abc", 100), strings.Repeat("0123456789", 3000)
		table := b.newTable(memoColumn)
		table.add(b.pagedLong(b.encode(short)))
		table.add(b.pagedLong(b.encode(long)))
		table.list("T", 0)
		wantTable(t, input(b), "Remarks", short, long)
	})
}

func TestDeletedAndAddedColumns(t *testing.T) {
	eachLayout(t, func(t *testing.T, b *builder) {
		table := b.newTable(column{name: "Old", kind: kindInteger}, numberColumn)
		table.add(int16(9), int32(1))
		table.addColumn(memoColumn)
		table.addColumn(nameColumn)
		table.add(int16(9), int32(2), inlineLong(b.encode("gone")), "Omar")
		table.addColumn(column{name: "Mark", kind: kindByte})
		table.columns = []column{table.columns[1], table.columns[3], table.columns[4]}
		table.add(int32(3), "Sara", uint8(78))
		slices.Reverse(table.columns)
		table.list("T", 0)
		wantTable(t, input(b), "No|Name|Mark", "1", "2|Omar", "3|Sara|78")
	})
}

func TestDefinitionOverSeveralPages(t *testing.T) {
	eachLayout(t, func(t *testing.T, b *builder) {
		table := b.newTable()
		var names, marks []string
		var values []any
		for i := range 255 {
			names, marks, values = append(names, fmt.Sprint("Subject number ", i)), append(marks, fmt.Sprint(i)), append(values, uint8(i))
			table.addColumn(column{name: names[i], kind: kindByte})
		}
		table.add(values...)
		table.list("T", 0)
		wantTable(t, input(b), strings.Join(names, "|"), strings.Join(marks, "|"))
	})
}

func TestMovedRowsAreReadOnceAndDeletedOnesNever(t *testing.T) {
	eachLayout(t, func(t *testing.T, b *builder) {
		table := b.newTable(nameColumn)
		hide := func(name string) []byte { return pack(table.store(table.record(name), hiddenRow)) }
		before, twice, dropped := hide("moved back"), hide("moved twice"), hide("moved, then deleted")
		hide("deleted")
		table.newPage()
		table.add("stayed")
		table.store(before, movedRow)
		table.store(pack(table.store(twice, hiddenRow|movedRow)), movedRow)
		table.store(dropped, hiddenRow|movedRow)
		table.store(nil, hiddenRow|movedRow)
		table.store(pack(b.addSlot(b.addDataPage(table.page), table.record("off the map"), hiddenRow)), movedRow)
		table.list("T", 0)
		wantTable(t, input(b), "Name", "moved back", "moved twice", "stayed", "off the map")
	})
}

// sparse is a file whose missing pages read as zeros, and take no memory.
type sparse struct {
	*builder
	head []byte
}

func (s sparse) ReadAt(dst []byte, offset int64) (int, error) {
	clear(dst)
	for i, part := range slices.Collect(slices.Chunk(dst, s.pageSize)) {
		copy(part, s.pages[int(offset)/s.pageSize+i])
	}
	if offset == 0 {
		copy(dst, s.head)
	}
	return len(dst), nil
}

func TestTableOverSeveralPagesOfUsageMap(t *testing.T) {
	eachLayout(t, func(t *testing.T, b *builder) {
		table := b.newTable(numberColumn)
		span := (b.pageSize - 4) * 8
		for i, page := range []int{10, span - 1, span, 3*span + 5} {
			b.pages = append(b.pages, make([][]byte, page-len(b.pages))...)
			table.newPage()
			table.add(int32(i))
		}
		table.list("T", 0)
		in := input(b)
		head, _ := io.ReadAll(io.NewSectionReader(in.Data, 0, int64(b.pageSize)))
		in.Data, in.Size = sparse{b, head}, int64(len(b.pages)*b.pageSize)
		wantTable(t, in, "No", "0", "1", "2", "3")
	})
}

func TestCatalogListsOnlyTheUsersObjects(t *testing.T) {
	b := newBuilder(jet4)
	for name, flags := range map[string]uint32{"MSysACEs": 2, "~TMPCLP1": 0x1001, "f_Data": 0x800A0000} {
		b.newTable(numberColumn).list(name, flags)
	}
	b.newTable(numberColumn).list("Draft", 8)
	b.catalog.add(int32(-1), "Entry form", int16(-32768), uint32(0))
	b.catalog.add(int32(-2), "~sq_fEntry form", int16(objectQuery), uint32(3))
	b.catalog.add(int32(-3), "Toppers", int16(objectQuery), uint32(0))
	b.catalog.add(int32(-4), "Marks", int16(objectFileLink), uint32(0x200000), `D:\exam\back.mdb`, "tblMarks")
	b.catalog.add(int32(-5), "dbo_Schools", int16(objectServerLink), uint32(0x100000))

	book := sourcetest.Open(t, Open, input(b))
	tables := book.Tables()
	if len(tables) != 4 || tables[0].Name != "Draft" || !tables[0].Hidden || tables[0].Unreadable != nil || tables[1].Hidden {
		t.Fatalf("tables are %+v", tables)
	}
	wantProblem(t, tables[1].Unreadable, "access-query", `exam.mdb, table "Toppers": this is a query`)
	wantProblem(t, tables[2].Unreadable, "linked-table", `"tblMarks" of D:\exam\back.mdb`)
	_, err := sourcetest.Grid(t, book, 3)
	wantProblem(t, err, "linked-table", "Export")
}

func TestScanDoesNotAllocateForEachRow(t *testing.T) {
	b := newBuilder(jet4)
	table := b.newTable(numberColumn, nameColumn, column{name: "Born", kind: kindDate}, column{name: "Mean", kind: kindDouble})
	for i := range 2000 {
		table.add(int32(i), "Anjali Nair", 40000.5, 72.68)
	}
	table.list("T", 0, property{"Mean", "Format", wide("0.0")})
	book := sourcetest.Open(t, Open, input(b))
	allocations := testing.AllocsPerRun(1, func() {
		if _, err := book.Scan(t.Context(), 0, func(*source.Row) error { return nil }); err != nil {
			t.Error(err)
		}
	})
	if allocations > 100 {
		t.Errorf("%v allocations for 2000 rows", allocations)
	}
}
