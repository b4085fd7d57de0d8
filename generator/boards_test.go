package generator_test

import (
	"encoding/json"
	"html"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"precook/generator/check"
	"precook/generator/internal/sharedtest"
	"precook/output"
)

// The configs that the docs give as examples are the ones that these need.
var boardConfigs = map[string]string{
	"guinea-title-no-header.csv":    "no-header.toml",
	"vietnam-internal-columns.xlsx": "chosen-columns.toml",
	"egypt-three-tables.xlsx":       "joined-tables.toml",
	"sheet-per-board.xlsx":          "compound-number.toml",
}

type boardCase struct {
	Count         int
	Samples       map[string][]string
	MustNotAppear map[string][]string `json:"must_not_appear"`
	ShouldWarn    []string            `json:"should_warn"`
	MustFail      bool                `json:"must_fail"`
	ErrorMentions []string            `json:"error_mentions"`
	NeedsConfig   bool                `json:"needs_config"`
	RefusalOK     bool                `json:"refusal_ok"`
}

func TestRealBoardsShapes(t *testing.T) {
	text, err := os.ReadFile(sharedtest.Path(t, "boards", "cases.json"))
	var cases map[string]boardCase
	if err != nil || json.Unmarshal(text, &cases) != nil || len(cases) == 0 {
		t.Fatal("cannot read cases.json: ", err)
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			d, path := newDesk(t), sharedtest.Path(t, "boards", name)
			switch {
			case c.MustFail:
				d.try(path).fails("duplicate-number", c.ErrorMentions...)
				return
			case c.RefusalOK && !c.NeedsConfig:
				d.try(path).fails("no-columns", "CSV")
				return
			case c.NeedsConfig:
				if d.try(path).err == nil {
					t.Error("built with no config")
				}
				d.options.Config = filepath.Join("..", "docs", "examples", boardConfigs[name])
			}
			c.check(d.build(path).has(c.Count))
		})
	}
}

func (c boardCase) check(o outcome) {
	for _, kind := range []output.Kind{output.HTML, output.JSON} {
		for number, texts := range c.Samples {
			for _, text := range texts {
				if !strings.Contains(html.UnescapeString(o.content(kind, number)), text) {
					o.Errorf("%s%s lacks %q", number, kind.Ext(), text)
				}
			}
		}
		for number, texts := range c.MustNotAppear {
			for _, text := range texts {
				if strings.Contains(html.UnescapeString(o.content(kind, number)), text) {
					o.Errorf("%s%s has %q", number, kind.Ext(), text)
				}
			}
		}
	}
	for _, number := range c.ShouldWarn {
		if !slices.ContainsFunc(o.Warnings, func(p check.Problem) bool { return p.Number == number }) {
			o.Errorf("no warning names %s", number)
		}
	}
}

func TestAccidentsThatReachABuild(t *testing.T) {
	accident := func(name string) string { return sharedtest.Path(t, "accidents", name) }
	d := newDesk(t)
	d.try(accident("number-in-exponent-form.csv")).fails("damaged-number", "row 3", "4.40981E+17", "as text")
	d.build(accident("tabs-named-xls.xls")).has(2, "007", "Anu Test||English=61||")
	d.build(accident("arabic-windows-1256.csv")).has(2, "9001", "محمد تجريبي||الرياضيات=55||")
	d.build(accident("ssms-utf16-no-bom.sql")).has(3, "000123", "Anu D'Testa||English=78|72.50|")
	d.try(accident("ssms-cut-short.sql")).fails("damaged-file", "line")
	for _, name := range []string{"bare-ampersand-row2.xlsx", "sheet-xml-cut-short.xlsx", "missing-shared-string.xlsx"} {
		d.try(accident(name)).fails("damaged-file", "sheet")
	}
	page := d.build(accident("markup-in-cells.csv")).content(output.HTML, "101")
	if !strings.Contains(page, "&lt;b&gt;Anu&lt;/b&gt; &amp; {{.Name}}") {
		t.Errorf("markup did not stay text:\n%s", page)
	}
}
