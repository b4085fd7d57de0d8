// Package gridtest helps the tests of the spreadsheet readers.
package gridtest

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"precook/generator/check"
	"precook/generator/internal/source"
	"precook/generator/internal/source/sourcetest"
)

// Describe writes a row as its number, its cells and anything special, such
// as "3:Asha|40.00 (B rounded 39.995) (hidden)".
func Describe(row *source.Row) string {
	line := fmt.Sprintf("%d:%s", row.Number, bytes.Join(row.Cells, []byte("|")))
	for _, note := range row.Notes {
		kind := []string{source.Rounded: "rounded ", source.Uncomputed: "uncomputed", source.Imprecise: "imprecise"}[note.Kind]
		line += fmt.Sprintf(" (%s %s%s)", source.ColumnName(note.Col), kind, note.Stored)
	}
	if row.Hidden {
		line += " (hidden)"
	}
	return line
}

// Dump gives a line for each row of each table, for its layout, for each
// warning, and for the error that ends the reading.
func Dump(t testing.TB, open sourcetest.Opener, in source.Input) string {
	var lines []string
	in.Warn = func(p check.Problem) { lines = append(lines, "warning "+p.Code) }
	book, err := open(t.Context(), in)
	for i := 0; err == nil && i < len(book.Tables()); i++ {
		if table := book.Tables()[i]; len(book.Tables()) > 1 {
			lines = append(lines, fmt.Sprintf("%s hidden=%v", table.Name, table.Hidden))
		}
		var layout source.Layout
		layout, err = book.Scan(t.Context(), i, func(row *source.Row) error {
			lines = append(lines, Describe(row))
			return nil
		})
		if len(layout.HiddenColumns)+len(layout.Merges) > 0 {
			lines = append(lines, fmt.Sprint("hidden ", layout.HiddenColumns, " merged ", layout.Merges))
		}
	}
	if err != nil {
		text, _, _ := strings.Cut(err.Error(), "\n")
		lines = append(lines, text)
	}
	return strings.Join(lines, "\n")
}

// Zip packs parts by name. Small ones are stored, so that a test can change them.
func Zip(t testing.TB, parts map[string]string) []byte {
	var data bytes.Buffer
	z := zip.NewWriter(&data)
	for _, name := range slices.Sorted(maps.Keys(parts)) {
		header := &zip.FileHeader{Name: name}
		if len(parts[name]) > 10_000 {
			header.Method = zip.Deflate
		}
		w, err := z.CreateHeader(header)
		if err != nil {
			t.Fatal(err)
		}
		io.WriteString(w, parts[name])
	}
	if err := z.Close(); err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

// Fixture reads one of the files saved by LibreOffice, for a reader's package.
func Fixture(t testing.TB, name string) []byte {
	data, err := os.ReadFile(filepath.Join("..", "grid", "testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}
