package formats

import (
	"context"
	"fmt"

	"precook/generator/check"
	"precook/generator/internal/source"
)

// A fullSheetWatch warns when a book's last sheet ends on Excel's last row.
// Excel drops what does not fit, and nothing in the saved file says so.
type fullSheetWatch struct {
	source.Book
	in source.Input
}

func (w fullSheetWatch) Scan(ctx context.Context, index int, visit func(*source.Row) error) (source.Layout, error) {
	const oldExcelRows, excelRows = 1 << 16, 1 << 20
	tables := w.Tables()
	if index < len(tables)-1 || tables[index].Kind == source.Database {
		return w.Book.Scan(ctx, index, visit)
	}
	last := 0
	layout, err := w.Book.Scan(ctx, index, func(row *source.Row) error {
		last = row.Number
		return visit(row)
	})
	if err == nil && (last == oldExcelRows || last == excelRows) {
		w.in.Warn(check.Problem{
			Code: "maybe-cut-short",
			At:   tables[index].Place(w.in.Name),
			Text: fmt.Sprintf("the last row is %d, which is where a sheet of Excel ends, so later rows may have been dropped", last),
			Hint: "compare the number of candidates with the source's; if some are missing, export it as CSV, and do not save that from Excel",
		})
	}
	return layout, err
}
