package xlsx

import (
	"context"

	"precook/generator/internal/source"
	"precook/generator/internal/source/grid"
	"precook/generator/internal/source/numfmt"
	"precook/generator/internal/source/xmlscan"
	"precook/generator/internal/source/xmlzip"
)

// A style holds a format with the answers that every cell asks of it.
type style struct {
	*numfmt.Format
	keepsWholeNumbers, keepsText bool
}

func (b *book) readStyles(ctx context.Context) error {
	var ids []int
	codes := map[int]string{}
	read := func(p xmlzip.Part) error {
		for name := range p.Children() {
			section := string(name)
			for name := range p.Children() {
				switch {
				case len(ids)+len(codes) > grid.MaxStyles:
					return source.OverLimit(b.place(), grid.MaxStyles, "cell styles")
				case section == "numFmts" && string(name) == "numFmt":
					codes[p.Int("numFmtId", 0)] = string(p.Attr("formatCode"))
				case section == "cellXfs" && string(name) == "xf":
					ids = append(ids, p.Int("numFmtId", 0))
				case section == "cellXfs" && string(name) == "AlternateContent":
					ids = append(ids, alternateFormatID(p.Scanner))
				}
			}
		}
		return nil
	}
	if b.stylesPart != "" {
		if err := b.read(ctx, b.stylesPart, read); err != nil {
			return err
		}
	}
	if len(ids) == 0 {
		ids = []int{0}
	}
	for _, f := range numfmt.ForStyles(ids, codes, b.date1904) {
		b.styles = append(b.styles, style{f, f.KeepsWholeNumbers(), f.KeepsText()})
	}
	return nil
}

// alternateFormatID reads one style that is given in several versions, as
// Hancom Office writes it. The last version is the standard one.
func alternateFormatID(xml *xmlscan.Scanner) (id int) {
	for range xml.Children() {
		for range xml.Each("xf") {
			id = xml.Int("numFmtId", 0)
		}
	}
	return id
}
