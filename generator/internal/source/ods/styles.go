package ods

import (
	"strings"

	"precook/generator/check"
	"precook/generator/internal/source"
	"precook/generator/internal/source/grid"
	"precook/generator/internal/source/numfmt"
	"precook/generator/internal/source/xmlscan"
)

// styles gathers a document's styles by name.
type styles struct {
	cells        map[string]cellStyle
	data         map[string]dataStyle
	hiddenSheets map[string]bool
}

type cellStyle struct{ parent, data string }

func newStyles() *styles {
	return &styles{map[string]cellStyle{}, map[string]dataStyle{}, map[string]bool{}}
}

// read takes the styles among the current element's children.
func (s *styles) read(xml *xmlscan.Scanner, at check.Place) error {
	for element := range xml.Children() {
		name := string(xml.Attr("name"))
		switch kind := string(element); kind {
		case "style":
			s.readStyle(xml, name)
		case "number-style", "percentage-style", "currency-style", "date-style", "time-style", "boolean-style", "text-style":
			s.data[name] = readDataStyle(xml, kind)
		}
		if len(s.cells)+len(s.data)+len(s.hiddenSheets) > grid.MaxStyles {
			return source.OverLimit(at, grid.MaxStyles, "cell styles")
		}
	}
	return nil
}

func (s *styles) readStyle(xml *xmlscan.Scanner, name string) {
	switch string(xml.Attr("family")) {
	case "table-cell":
		s.cells[name] = cellStyle{string(xml.Attr("parent-style-name")), string(xml.Attr("data-style-name"))}
	case "table":
		for range xml.Each("table-properties") {
			s.hiddenSheets[name] = string(xml.Attr("display")) == "false"
		}
	}
}

func (s *styles) compile() map[string]*numfmt.Format {
	const maxAncestors = 32 // ends a loop of parents
	formats, byData := map[string]*numfmt.Format{}, map[string]*numfmt.Format{}
	for name, style := range s.cells {
		for i := 0; style.data == "" && i < maxAncestors; i++ {
			style = s.cells[style.parent]
		}
		if byData[style.data] == nil {
			byData[style.data] = numfmt.CompileLibreOffice(s.code(s.data[style.data]))
		}
		formats[name] = byData[style.data]
	}
	return formats
}

// code joins a style and those that it chooses among into one format code.
func (s *styles) code(style dataStyle) string {
	var sections []string
	for _, choice := range style.choices {
		sections = append(sections, "["+choice.condition+"]"+s.data[choice.style].code)
	}
	return strings.Join(append(sections, style.code), ";")
}
