package grid

import (
	"precook/generator/check"
	"precook/generator/internal/source"
)

// SaveAsWorkbook is the error for a kind of spreadsheet that precook does not read.
func SaveAsWorkbook(at check.Place, kind string) *check.Problem {
	return &check.Problem{
		Code: "unsupported-format",
		At:   at,
		Text: "this is " + kind + ", which precook does not read",
		Hint: "open it in Excel or LibreOffice, choose File > Save As, and pick Excel Workbook (.xlsx)",
	}
}

// WrongType is the error for a cell whose value is not of the type that it names.
func (b *Builder) WrongType(col int, value []byte) error {
	return source.Damaged(b.CellPlace(col), "the cell holds %.40q, which does not fit its type", string(value))
}

// MissingString is the error for a cell that points past the shared strings.
func (b *Builder) MissingString(col, index int) error {
	return source.Damaged(b.CellPlace(col), "the cell's text (shared string %d) is missing from the workbook", index)
}
