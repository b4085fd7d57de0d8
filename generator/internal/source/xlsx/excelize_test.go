package xlsx

import (
	"bytes"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"precook/generator/internal/source/grid/gridtest"
	"precook/generator/internal/source/sourcetest"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// randomRow keeps to values that excelize shows correctly.
func randomRow(random *rand.Rand, styles []int) []any {
	pieces := []string{"a", "Z", " ", "<", "&", `"`, "_", "\n", "é", "അ", "😀", "]]>", "007"}
	row := []any{random.IntN(1e9)}
	for range 8 {
		var text strings.Builder
		for range random.IntN(20) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		row = append(row, text.String(), excelize.Cell{StyleID: styles[random.IntN(len(styles))], Value: 100 + float64(random.IntN(400_000))/4})
	}
	return append(row, random.IntN(2) == 0)
}

func TestAgreesWithExcelize(t *testing.T) {
	file, random := excelize.NewFile(), rand.New(rand.NewPCG(3, 4))
	var styles []int
	for _, code := range []string{"General", "0", "0.00", "000000", "#,##0.0", "0%", "yyyy-mm-dd", "hh:mm:ss", `0.0" pts"`} {
		styles = append(styles, must(file.NewStyle(&excelize.Style{CustomNumFmt: &code})))
	}
	stream := must(file.NewStreamWriter("Sheet1"))
	for r := 1; r <= 100; r++ {
		if err := stream.SetRow(must(excelize.CoordinatesToCellName(1, r)), randomRow(random, styles)); err != nil {
			t.Fatal(err)
		}
	}
	if err := stream.Flush(); err != nil {
		t.Fatal(err)
	}
	data := must(file.WriteToBuffer()).Bytes()
	want := must(must(excelize.OpenReader(bytes.NewReader(data))).GetRows("Sheet1"))
	book := sourcetest.Open(t, Open, sourcetest.Bytes("random.xlsx", data))
	got := must(sourcetest.Grid(t, book, 0))
	if len(got) != len(want) {
		t.Fatalf("%d rows, want %d", len(got), len(want))
	}
	for r := range want {
		if !reflect.DeepEqual(got[r], want[r]) {
			t.Fatalf("row %d is\n%q, and for excelize\n%q", r+1, got[r], want[r])
		}
	}
	dump(t, book)
}

func TestExcelsBuiltinPasswordNeedsNoneFromTheUser(t *testing.T) {
	plain := gridtest.Zip(t, workbook("<row><c><v>39</v></c></row>"+strings.Repeat("<row/>", 700))) // Encrypt spoils one under 4 KB
	locked := must(excelize.Encrypt(plain, &excelize.Options{Password: builtinPassword}))
	if got := gridtest.Dump(t, OpenEncrypted, sourcetest.Bytes("marks.xlsx", locked)); got != "1:39" {
		t.Errorf("got %q", got)
	}
}
