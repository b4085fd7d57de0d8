package ods

import (
	"archive/zip"
	"context"
	"io"
	"io/fs"
	"testing"

	"precook/generator/internal/source"
	"precook/generator/internal/source/grid/gridtest"
	"precook/generator/internal/source/sourcetest"
)

func TestPublicFiles(t *testing.T) { sourcetest.Shared(t, Open, "ods/") }

// document leaves the prefixes out, which the reader does not look at.
func document(table string) string {
	return `<document-content><automatic-styles>` +
		`<number-style name="N"><number decimal-places="1" min-integer-digits="3"/></number-style>` +
		`<style name="base" family="table-cell" data-style-name="N"/><style name="padded" family="table-cell" parent-style-name="base"/>` +
		`<number-style name="O"><number decimal-places="2" min-decimal-places="0" min-integer-digits="1"/></number-style>` +
		`<style name="optional" family="table-cell" data-style-name="O"/>` +
		`<style name="loop" family="table-cell" parent-style-name="loop"/>` +
		`</automatic-styles><body><spreadsheet><table name="S">` + table + `</table></spreadsheet></body></document-content>`
}

func row(cells string) string { return "<table-row>" + cells + "</table-row>" }

const seven = `<table-cell value-type="float" value="7"><p>7,00</p></table-cell>`

var cases = map[string]string{
	document(row(`<table-cell style-name="optional" value-type="float" value="70"/><table-cell style-name="optional" value-type="float" value="0.05"/>`)): "1:70|0.05",
	document(`<table-column/><table-column-group><table-column default-cell-style-name="padded" visibility="collapse"/></table-column-group>` +
		`<table-header-rows>` + row(`<table-cell value-type="float" value="7" number-columns-repeated="3"/>`) + `</table-header-rows>`): "1:7|007.0|7\nhidden [1] merged []",
	document(`<table-row number-rows-repeated="1000000"><table-cell number-columns-repeated="16384"/></table-row>` +
		`<table-row-group><table-row number-rows-repeated="2" visibility="filter">` + seven + `</table-row></table-row-group>`): "1000001:7 (hidden)\n1000002:7 (hidden)",
	document(row(`<table-cell number-columns-spanned="2"><annotation><p>no</p></annotation><p>a<s c="2"/><span>b</span><tab/>c</p><p>d</p></table-cell>` +
		`<covered-table-cell><p>no</p></covered-table-cell><table-cell style-name="loop" value-type="float" value="1E3"/>`)): "1:a  b\tc\nd||1000\nhidden [] merged [{1 0 1 1}]",
	document(row(`<table-cell formula="=1"/><table-cell formula="=1" value-type="float"/><table-cell formula="=1" value-type="string" string-value=""/>` +
		`<table-cell formula="=1" value-type="float" value="0"><p>Err:502</p></table-cell>`)): "1:|||Err:502 (A uncomputed) (B uncomputed)",

	document(row(`<table-cell value-type="float" value="7,5"/>`)):                     `f, sheet "S", row 1, column A: the cell holds "7,5", which does not fit its type`,
	document(row(seven) + row(`<table-cell><p>&</p></table-cell>`)):                   "1:7\n" + `f, sheet "S", row 2: the content is broken: an "&" is not written as "&amp;"`,
	document(row(`<table-cell number-columns-repeated="16384"/>` + seven)):            `f, sheet "S", row 1: more than 16384 columns, which is the most that precook reads`,
	document(`<table-row number-rows-repeated="400000000">` + seven + `</table-row>`): `f, sheet "S", row 1: more than 268435456 bytes when unpacked, which is the most that precook reads`,
	`<document-content><body><text/></body></document-content>`:                       "f: this OpenDocument file is not a spreadsheet",
}

// openContent takes the content alone, so that fuzzing gets past the zip's checksum.
func openContent(t testing.TB) sourcetest.Opener {
	return func(ctx context.Context, in source.Input) (source.Book, error) {
		content, _ := io.ReadAll(io.NewSectionReader(in.Data, 0, in.Size))
		packed := sourcetest.Bytes(in.Name, gridtest.Zip(t, map[string]string{contentPart: string(content)}))
		return Open(ctx, packed)
	}
}

func TestContent(t *testing.T) {
	for content, want := range cases {
		if got := gridtest.Dump(t, openContent(t), sourcetest.Bytes("f", []byte(content))); got != want {
			t.Errorf("%s\ngives %q, want %q", content, got, want)
		}
	}
}

func FuzzContent(f *testing.F) {
	archive, err := zip.OpenReader("../grid/testdata/german.ods")
	if err != nil {
		f.Fatal(err)
	}
	defer archive.Close()
	saved, err := fs.ReadFile(archive, contentPart)
	if err != nil {
		f.Fatal(err)
	}
	seeds := [][]byte{saved}
	for content := range cases {
		seeds = append(seeds, []byte(content))
	}
	sourcetest.Fuzz(f, openContent(f), seeds...)
}
