package grid_test

import (
	"errors"
	"maps"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"precook/generator/check"
	"precook/generator/internal/source"
	"precook/generator/internal/source/htmltable"
	"precook/generator/internal/source/ods"
	"precook/generator/internal/source/sourcetest"
	"precook/generator/internal/source/spreadsheetml"
	"precook/generator/internal/source/xls"
	"precook/generator/internal/source/xlsx"
)

// shown is what the rows of testdata/make.py must read as.
var shown = map[string]string{
	"padded": "000123", "long": "30105150123456", "scientific": "123456789012", "too long": "440981123456789000",
	"half": "72.68", "noise": "0.3", "optional": "5.5", "grouped": "(1,234,567.50)", "negative": "-5", "percent": "85.6%",
	"laid out": "KL012-0034", "absent": "AB", "fraction": "72 1/2",
	"date": "2006-01-01", "moment": "2006-01-01 18:00:00", "duration": "36:00:00",
	"text number": "007", "scripts": "അഞ്ജലി محمد 😀", "markup": `<b>A & "B"</b> _x0041_`, "spaces": "two  spaces\nand a line",
	"text formula": "Passed", "empty formula": "", "boolean": "FALSE", "error": "#DIV/0!", "same": "same",
}

func fixture(t *testing.T, name string) source.Input {
	in := sourcetest.File(t, filepath.Join("testdata", name))
	in.Password = func() (string, error) { return "pässword 1", nil }
	in.Warn = func(p check.Problem) { t.Errorf("warning: %v", &p) }
	return in
}

func TestOneWorkbookReadsAlikeInEveryFormat(t *testing.T) {
	for name, open := range map[string]sourcetest.Opener{
		"english.xlsx": xlsx.Open, "english.xls": xls.Open, "english.ods": ods.Open,
		"german.xlsx": xlsx.Open, "german.xls": xls.Open, "german.ods": ods.Open,
		"locked.xlsx": xlsx.OpenEncrypted,
	} {
		t.Run(name, func(t *testing.T) {
			book := sourcetest.Open(t, open, fixture(t, name))
			checkValues(t, book, shown)
			checkNotesAndLayout(t, book)
			want := []source.Table{{Name: "Résultats & co", Kind: source.Sheet}, {Name: "Hidden", Kind: source.Sheet, Hidden: true}}
			if !reflect.DeepEqual(book.Tables(), want) {
				t.Fatalf("the sheets are %+v", book.Tables())
			}
			long, err := sourcetest.Grid(t, book, 1)
			if err != nil || !reflect.DeepEqual(long, [][]string{{strings.Repeat("é", 9000) + strings.Repeat("അ", 5000)}}) {
				t.Errorf("the long text changed (%v)", err)
			}
			if name != "locked.xlsx" { // each opening hashes the password 50,000 times
				sourcetest.Suite(t, open, fixture(t, name))
			}
		})
	}
}

// These two exports lose some of the workbook.
func TestMarkupExports(t *testing.T) {
	for name, c := range map[string]struct {
		open    sourcetest.Opener
		changed map[string]string
	}{
		"english.html": {htmltable.Open, map[string]string{"scientific": "" /* hidden */, "spaces": "two spaces\nand a line"}},
		"english.xml": {spreadsheetml.Open, map[string]string{ // it keeps only formats that have a name
			"padded": "123", "too long": "440981123456789000", "optional": "5.50", "grouped": "-1234567.5", "negative": "-5",
			"percent": "85.60%", "laid out": "120034", "absent": "-1", "fraction": "72.50", "duration": "12:00",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			want := maps.Clone(shown)
			maps.Copy(want, c.changed)
			checkValues(t, sourcetest.Open(t, c.open, fixture(t, name)), want)
			sourcetest.Suite(t, c.open, fixture(t, name))
		})
	}
}

func checkValues(t *testing.T, book source.Book, want map[string]string) {
	t.Helper()
	rows, err := sourcetest.Grid(t, book, 0)
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]string{}
	for _, row := range rows {
		row = append(row, "", "")
		got[row[0]] = row[1]
	}
	for label, value := range want {
		if text, ok := got[label]; text != value || !ok && value != "" {
			t.Errorf("%s is %q, want %q", label, text, value)
		}
	}
}

func checkNotesAndLayout(t *testing.T, book source.Book) {
	t.Helper()
	type facts struct {
		notes    map[int]source.NoteKind
		stored   string
		hidden   []int
		lastRows [2]int
		layout   source.Layout
	}
	got := facts{notes: map[int]source.NoteKind{}}
	var err error
	got.layout, err = book.Scan(t.Context(), 0, func(row *source.Row) error {
		for _, note := range row.Notes {
			got.notes[row.Number] = note.Kind
			got.stored += string(note.Stored)
		}
		if row.Hidden {
			got.hidden = append(got.hidden, row.Number)
		}
		got.lastRows = [2]int{got.lastRows[1], row.Number}
		return nil
	})
	want := facts{
		map[int]source.NoteKind{4: source.Imprecise, 5: source.Rounded}, "72.675", []int{3}, [2]int{27, 28},
		source.Layout{HiddenColumns: []int{4}, Merges: []source.Merge{{Top: 1, Left: 2, Bottom: 2, Right: 3}}},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v (%v), want %+v", got, err, want)
	}
}

func TestLockedFilesSayWhatToDo(t *testing.T) {
	wrong := func() (string, error) { return "password 1", nil }
	for _, c := range []struct {
		name       string
		open       sourcetest.Opener
		password   func() (string, error)
		code, hint string
	}{
		{"locked.xlsx", xlsx.OpenEncrypted, nil, "password-needed", "--password-file"},
		{"locked.xlsx", xlsx.OpenEncrypted, wrong, "wrong-password", "--password-file"},
		{"locked.xls", xls.Open, nil, "unsupported-format", "Save As"},
		{"locked.ods", ods.Open, nil, "unsupported-format", "Save As"},
	} {
		in := fixture(t, c.name)
		in.Password = c.password
		_, err := c.open(t.Context(), in)
		p, ok := errors.AsType[*check.Problem](err)
		if !ok || p.Code != c.code || !strings.Contains(p.Text, "password") || !strings.Contains(p.Hint, c.hint) {
			t.Errorf("%s: %v, want %s", c.name, err, c.code)
		}
	}
}
