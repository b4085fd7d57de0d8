package xlsx

import (
	"maps"
	"os"
	"strings"
	"testing"

	"precook/generator/internal/source"
	"precook/generator/internal/source/grid/gridtest"
	"precook/generator/internal/source/sourcetest"
)

type parts map[string]string

const (
	sheetPart = "xl/worksheets/sheet1.xml"
	relations = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
)

// workbook has one sheet with those rows. Its styles 1 to 4 are 000000, 0.00,
// a date, and a prefix for text.
func workbook(rows string, replaced ...parts) parts {
	p := parts{
		"_rels/.rels":                `<Relationships><Relationship Id="a" Type="` + relations + `/officeDocument" Target="xl/workbook.xml"/></Relationships>`,
		"xl/workbook.xml":            `<workbook><sheets><sheet name="Marks" sheetId="1" r:id="a"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="a" Type="` + relations + `/worksheet" Target="worksheets/sheet1.xml"/></Relationships>`,
		"xl/sharedStrings.xml":       `<sst><si><t>Asha</t></si><si><r><t>Ra</t></r><r><rPr><b/></rPr><t>vi</t></r><rPh><t>x</t></rPh></si><si/><si><t>A&amp;B</t></si></sst>`,
		"xl/styles.xml": `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="000000"/><numFmt numFmtId="165" formatCode="&quot;Mr &quot;@"/></numFmts>` +
			`<cellXfs><xf/><xf numFmtId="164"/><xf numFmtId="2"/><xf numFmtId="14"/><xf numFmtId="165"/></cellXfs></styleSheet>`,
		sheetPart: "<worksheet><sheetData>" + rows + "</sheetData></worksheet>",
	}
	for _, other := range replaced {
		maps.Copy(p, other)
	}
	return p
}

func (p parts) open(t testing.TB) source.Book {
	t.Helper()
	return sourcetest.Open(t, Open, sourcetest.Bytes("marks.xlsx", gridtest.Zip(t, p)))
}

func scanWith(t testing.TB, b source.Book, general bool, visit func(*source.Row) error) (source.Layout, error) {
	return (&sheetScan{book: b.(*book), visit: visit, withoutShortcut: general}).run(t.Context(), 0)
}

// dump describes the first sheet, which must read the same with and without
// the shortcut.
func dump(t testing.TB, b source.Book) string {
	t.Helper()
	var dumps [2]string
	for i := range dumps {
		var lines []string
		_, err := scanWith(t, b, i == 1, func(row *source.Row) error {
			lines = append(lines, gridtest.Describe(row))
			return nil
		})
		if err != nil {
			lines = append(lines, err.Error())
		}
		dumps[i] = strings.Join(lines, "\n")
	}
	if dumps[0] != dumps[1] {
		t.Fatalf("the shortcut reads\n%q\nand the general scanner\n%q", dumps[0], dumps[1])
	}
	return dumps[0]
}

func readFile(t testing.TB, path string) string {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
