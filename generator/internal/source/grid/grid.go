// Package grid puts a spreadsheet's cells together into rows, within the
// limits that every reader keeps.
package grid

import (
	"precook/generator/check"
	"precook/generator/internal/source"
	"precook/generator/internal/source/numfmt"
)

// MaxStyles is far above the 65,490 that Excel opens.
const MaxStyles = 1 << 20

// A Builder holds one row at a time and reuses its memory. Cells are set from
// left to right, in columns below source.MaxColumns.
type Builder struct {
	source.Row
	sheet check.Place
	text  []byte // when this grows, earlier cells keep the old array
}

// NewBuilder returns a Builder whose errors name that sheet.
func NewBuilder(sheet check.Place) *Builder { return &Builder{sheet: sheet} }

// Clear empties the row.
func (b *Builder) Clear() {
	b.Cells, b.Notes, b.text = b.Cells[:0], b.Notes[:0], b.text[:0]
}

// Place locates the row.
func (b *Builder) Place() check.Place {
	at := b.sheet
	at.Row = b.Number
	return at
}

// CellPlace locates a cell of the row.
func (b *Builder) CellPlace(col int) check.Place {
	at := b.Place()
	at.Col = source.ColumnName(col)
	return at
}

// Borrow sets a cell to text that stays as it is until Clear.
func (b *Builder) Borrow(col int, text []byte) {
	if len(text) == 0 {
		return
	}
	for len(b.Cells) < col {
		b.Cells = append(b.Cells, nil)
	}
	b.Cells = append(b.Cells, text)
}

// keep adopts text, which is b.text with more appended, and returns the addition.
func (b *Builder) keep(text []byte) []byte {
	added := text[len(b.text):len(text):len(text)]
	if len(b.text) <= source.MaxRowBytes { // or else Emit refuses the row
		b.text = text
	}
	return added
}

// SetText sets a cell to a copy of text.
func (b *Builder) SetText(col int, f *numfmt.Format, text []byte) {
	b.Borrow(col, b.keep(f.AppendText(b.text, text)))
}

// SetNumber sets a cell to a number, and notes what its text does not show.
func (b *Builder) SetNumber(col int, f *numfmt.Format, n numfmt.Number) {
	text, rounded := f.Append(b.text, n)
	b.Borrow(col, b.keep(text))
	switch {
	case n.Imprecise():
		b.Notes = append(b.Notes, source.Note{Col: col, Kind: source.Imprecise})
	case rounded:
		b.Notes = append(b.Notes, source.Note{Col: col, Kind: source.Rounded, Stored: b.keep(n.Append(b.text))})
	}
}

// SetISO sets a cell to a date or time stored as text, or reports that it is none.
func (b *Builder) SetISO(col int, f *numfmt.Format, stored []byte) bool {
	text, ok := f.AppendISO(b.text, stored)
	b.Borrow(col, b.keep(text))
	return ok
}

var trueText, falseText, notANumber = []byte("TRUE"), []byte("FALSE"), []byte("#NUM!")

// SetFloat is SetNumber for a binary value.
func (b *Builder) SetFloat(col int, f *numfmt.Format, v float64) {
	if n, ok := numfmt.FromFloat(v); ok {
		b.SetNumber(col, f, n)
	} else {
		b.Borrow(col, notANumber)
	}
}

// SetDecimal is SetNumber for a value as XML stores it, and reports whether it is one.
func (b *Builder) SetDecimal(col int, f *numfmt.Format, stored []byte) bool {
	n, ok := numfmt.Parse(stored)
	switch {
	case ok:
		b.SetNumber(col, f, n)
	case string(stored) == "NaN", string(stored) == "INF", string(stored) == "-INF":
		b.Borrow(col, notANumber)
	default:
		return false
	}
	return true
}

// SetBool sets a cell to TRUE or FALSE.
func (b *Builder) SetBool(col int, v bool) {
	if v {
		b.Borrow(col, trueText)
	} else {
		b.Borrow(col, falseText)
	}
}

// SetUncomputed notes a formula that has no stored result.
func (b *Builder) SetUncomputed(col int) {
	b.Notes = append(b.Notes, source.Note{Col: col, Kind: source.Uncomputed})
}

// Fits returns an error unless a row may have that many columns.
func (b *Builder) Fits(columns int) error {
	if columns > source.MaxColumns {
		return source.OverLimit(b.Place(), source.MaxColumns, "columns")
	}
	return nil
}

// Empty reports whether the row has nothing to tell.
func (b *Builder) Empty() bool { return len(b.Cells)+len(b.Notes) == 0 }

// Emit passes the row to visit, unless it is empty or past a limit.
func (b *Builder) Emit(visit func(*source.Row) error) error {
	if b.Empty() {
		return nil
	}
	size := 0
	for col, cell := range b.Cells {
		if len(cell) > source.MaxCellBytes {
			return source.OverLimit(b.CellPlace(col), source.MaxCellBytes, "bytes in one cell")
		}
		size += len(cell)
	}
	if max(size, len(b.text)) > source.MaxRowBytes {
		return source.OverLimit(b.Place(), source.MaxRowBytes, "bytes in one row")
	}
	if b.Number > source.MaxRows {
		return source.OverLimit(b.sheet, source.MaxRows, "rows")
	}
	return visit(&b.Row)
}

// Progress says how far a position is from start to end, for source.Row.
func Progress(position, start, end int64) float32 {
	return min(1, float32(max(position-start, 0))/float32(max(end-start, 1)))
}
