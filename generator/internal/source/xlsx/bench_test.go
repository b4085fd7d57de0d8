package xlsx

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/klauspost/compress/flate"

	"precook/generator/internal/source"
	"precook/generator/internal/source/grid/gridtest"
	"precook/generator/internal/source/sourcetest"
)

// exam makes a workbook of 18 columns in the spelling of one of three programs.
func exam(t testing.TB, writer string, rows int) []byte {
	random := rand.New(rand.NewPCG(1, 2))
	var sheet, table strings.Builder
	index := map[string]int{}
	spelling := map[string]struct{ row, number, text string }{
		"excelize": {"", "", ""},
		"excel":    {` spans="1:18" x14ac:dyDescent="0.25"`, "", ` t="s"`},
		"libreoffice": {` customFormat="false" ht="12.8" hidden="false" customHeight="false" outlineLevel="0" collapsed="false"`,
			` s="0" t="n"`, ` s="0" t="s"`},
	}[writer]
	for r := 1; r <= rows; r++ {
		fmt.Fprintf(&sheet, `<row r="%d"%s>`, r, spelling.row)
		for col := range 18 {
			number, text := random.IntN(101), ""
			switch col {
			case 0:
				number = 100000 + r
			case 1:
				text = fmt.Sprintf("Student %x K", random.IntN(rows))
			case 2, 3, 4, 5, 17:
				text = fmt.Sprintf("Govt High School %d", r/200%(3000/col))
			}
			fmt.Fprintf(&sheet, `<c r="%c%d"`, 'A'+col, r)
			switch {
			case text == "":
				fmt.Fprintf(&sheet, `%s><v>%d</v></c>`, spelling.number, number)
			case spelling.text == "":
				fmt.Fprintf(&sheet, ` t="inlineStr"><is><t>%s</t></is></c>`, text)
			default:
				if _, ok := index[text]; !ok {
					index[text] = len(index)
					fmt.Fprintf(&table, "<si><t>%s</t></si>", text)
				}
				fmt.Fprintf(&sheet, `%s><v>%d</v></c>`, spelling.text, index[text])
			}
		}
		sheet.WriteString("</row>")
	}
	return gridtest.Zip(t, workbook(sheet.String(), parts{"xl/sharedStrings.xml": "<sst>" + table.String() + "</sst>"}))
}

func scanAll(t testing.TB, book source.Book, rows int) {
	seen := 0
	if _, err := book.Scan(t.Context(), 0, func(*source.Row) error { seen++; return nil }); err != nil || seen != rows {
		t.Fatalf("%d rows of %d: %v", seen, rows, err)
	}
}

func BenchmarkScan(b *testing.B) {
	const rows = 100_000
	for _, writer := range []string{"excelize", "excel", "libreoffice"} {
		data := exam(b, writer, rows)
		b.Run(writer, func(b *testing.B) {
			for b.Loop() {
				scanAll(b, sourcetest.Open(b, Open, sourcetest.Bytes("exam.xlsx", data)), rows)
			}
		})
		b.Run(writer+"-inflate-only", func(b *testing.B) {
			z, _ := zip.NewReader(bytes.NewReader(data), int64(len(data)))
			for b.Loop() {
				for _, file := range z.File {
					raw, _ := file.OpenRaw()
					io.Copy(io.Discard, flate.NewReader(raw))
				}
			}
		})
	}
}

func TestAllocationsDoNotGrowWithRows(t *testing.T) {
	const rows = 1000
	book := sourcetest.Open(t, Open, sourcetest.Bytes("exam.xlsx", exam(t, "excel", rows)))
	for _, general := range []bool{false, true} {
		allocations := testing.AllocsPerRun(1, func() { scanWith(t, book, general, func(*source.Row) error { return nil }) })
		if allocations > rows/4 {
			t.Errorf("%v allocations for %d rows (general scanner: %v)", allocations, rows, general)
		}
	}
}
