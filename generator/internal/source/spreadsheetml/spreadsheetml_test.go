package spreadsheetml

import (
	"testing"

	"precook/generator/internal/source/grid/gridtest"
	"precook/generator/internal/source/sourcetest"
)

func TestPublicFiles(t *testing.T) { sourcetest.Shared(t, Open, "fake-xls/merge_cells") }

func workbook(table string, moreSheets ...string) string {
	text := `<?xml version="1.0"?><Workbook><Styles><Style ss:ID="pad"><NumberFormat ss:Format="000"/></Style><Style ss:ID="child" ss:Parent="pad"/>` +
		`<Style ss:ID="date"><NumberFormat ss:Format="Short Date"/></Style><Style ss:ID="bold"><Font ss:Bold="1"/></Style>` +
		`</Styles><Worksheet ss:Name="S"><Table>` + table + `</Table></Worksheet>`
	for _, sheet := range moreSheets {
		text += sheet
	}
	return text + "</Workbook>"
}

const seven = `<Cell><Data ss:Type="Number">7</Data></Cell>`

var cases = map[string]string{
	workbook(`<Row ss:StyleID="date"><Cell ss:StyleID="bold"><Data ss:Type="Number">7</Data></Cell>` + seven + `</Row>`): "1:7|1900-01-07",
	workbook(`<Column ss:Index="2" ss:Span="1" ss:Hidden="1" ss:StyleID="child"/><Row>` + seven + seven + `</Row>` +
		`<Row ss:Span="2"/><Row ss:StyleID="pad" ss:Hidden="1">` + seven + `</Row>`): "1:7|007\n5:007 (hidden)\nhidden [1 2] merged []",
	workbook(`<Row ss:Index="3"><Cell ss:Index="2" ss:MergeAcross="1"><ss:Data ss:Type="String"><B>a</B>&#10;b</ss:Data><Comment><Data>no</Data></Comment></Cell>` +
		`<Cell ss:StyleID="date"><Data ss:Type="DateTime">2006-01-01T10:00:00.000</Data></Cell></Row>`): "3:|a\nb||2006-01-01\nhidden [] merged [{3 1 3 2}]",
	workbook(`<Row><Cell ss:Formula="=1"/><Cell ss:Formula="=1"><Data ss:Type="Number"/></Cell><Cell ss:Formula="=1"><Data ss:Type="String"/></Cell>` +
		`<Cell><Data ss:Type="Boolean">1</Data></Cell></Row>`): "1:|||TRUE (A uncomputed) (B uncomputed)",
	workbook("", `<Worksheet ss:Name="T"><Table><Row>`+seven+`</Row></Table><WorksheetOptions><Visible>SheetHidden</Visible></WorksheetOptions></Worksheet>`): "S hidden=false\nT hidden=true\n1:7",

	workbook(`<Row><Cell><Data ss:Type="Number">AB</Data></Cell></Row>`): `f, sheet "S", row 1, column A: the cell holds "AB", which does not fit its type`,
	workbook(`<Row/><Row ss:Index="1"/>`):                                `f, sheet "S", row 1: row 1 comes after row 1`,
	workbook(`<Row><Cell/><Cell ss:Index="1"/></Row>`):                   `f, sheet "S", row 1: cell 1 comes after cell 1`,
	workbook(`<Row/><Row><Cell><Data>A & B</Data></Cell></Row>`):         `f, sheet "S", row 2: the content is broken: an "&" is not written as "&amp;"`,
}

func TestWorkbooks(t *testing.T) {
	for file, want := range cases {
		if got := gridtest.Dump(t, Open, sourcetest.Bytes("f", []byte(file))); got != want {
			t.Errorf("%s\ngives %q, want %q", file, got, want)
		}
	}
}

func FuzzWorkbook(f *testing.F) {
	var seeds [][]byte
	for file := range cases {
		seeds = append(seeds, []byte(file))
	}
	sourcetest.Fuzz(f, Open, seeds...)
}
