package safecsv

import (
	"bytes"
	"encoding/csv"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"precook/generator/internal/sharedtest"
)

// Each cell, and what a reader of CSV gets.
var cells = [][2]string{
	{"78", "78"}, {"-2.5", "-2.5"}, {"-", "-"}, {"A+", "A+"}, {`Aïcha "D" مريم`, `Aïcha "D" مريم`},
	{"=1+1", "'=1+1"}, {"+1+1", "'+1+1"}, {"-1+1", "'-1+1"}, {"@SUM(1)", "'@SUM(1)"}, {" =1+1", " '=1+1"}, {"a;=1+1", "a;'=1+1"},
	{"00901", "00901\t"}, {"123456789012345678", "123456789012345678\t"}, {"24E017", "24E017\t"}, {"12/20", "12/20\t"},
}

func TestCells(t *testing.T) {
	for _, c := range append(cells, [2]string{"12,35", "12,35"}, [2]string{"", ""}, [2]string{"a\n=1", "a\n'=1"}) {
		for _, separator := range []byte{',', ';'} {
			reader := csv.NewReader(bytes.NewReader(AppendRow(nil, separator, "first", c[0], "last")))
			reader.Comma = rune(separator)
			if got, err := reader.Read(); err != nil || len(got) != 3 || got[1] != c[1] {
				t.Errorf("%q: got %q, %v", c[0], got, err)
			}
		}
	}
}

func TestASpreadsheetShowsEveryCellAsWritten(t *testing.T) {
	office, dir, text := sharedtest.Program(t, "soffice"), t.TempDir(), []byte(Start)
	for _, c := range cells {
		text = AppendRow(text, ',', c[0])
	}
	if err := os.WriteFile(filepath.Join(dir, "list.csv"), text, 0o600); err != nil {
		t.Fatal(err)
	}
	// The filter's options are: commas, quotes, UTF-8, from row 1, and detect numbers and dates.
	convert := exec.Command(office, "-env:UserInstallation=file://"+filepath.ToSlash(dir)+"/profile", "--headless",
		"--infilter=CSV:44,34,76,1,,1033,false,true", "--convert-to", "xlsx", "--outdir", dir, filepath.Join(dir, "list.csv"))
	if out, err := convert.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	book, err := excelize.OpenFile(filepath.Join(dir, "list.xlsx"))
	if err != nil {
		t.Fatal(err)
	}
	defer book.Close()
	rows, err := book.GetRows(book.GetSheetName(0))
	if err != nil || len(rows) != len(cells) {
		t.Fatalf("%q, %v", rows, err)
	}
	for i, c := range cells {
		if strings.TrimSpace(rows[i][0]) != strings.TrimSpace(c[1]) {
			t.Errorf("%q shows as %q", c[0], rows[i][0])
		}
	}
}
