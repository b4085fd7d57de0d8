//go:build reference

package xlsx

import (
	"context"
	"errors"
	"io"

	"github.com/xuri/excelize/v2"

	"precook/generator/internal/source"
	"precook/generator/internal/source/grid"
)

// Open reads cells with excelize's row iterator. This is the plain path that
// the benchmark measures against, and is never shipped: it gives no notes or
// layout, and does not notice damage.
func Open(ctx context.Context, in source.Input) (source.Book, error) {
	b, err := openBook(ctx, in)
	if err != nil {
		return nil, err
	}
	file, err := excelize.OpenReader(io.NewSectionReader(in.Data, 0, in.Size))
	if err != nil {
		return nil, source.Damaged(b.place(), "%v", err)
	}
	return &referenceBook{b, file}, nil
}

type referenceBook struct {
	*book
	file *excelize.File
}

func (b *referenceBook) Close() error { return b.file.Close() }

func (b *referenceBook) Scan(ctx context.Context, table int, visit func(*source.Row) error) (source.Layout, error) {
	rows, err := b.file.Rows(b.tables[table].Name)
	if err != nil {
		return source.Layout{}, err
	}
	defer rows.Close()
	row := grid.NewBuilder(b.tables[table].Place(b.in.Name))
	for err == nil && rows.Next() {
		var cells []string
		cells, err = rows.Columns()
		row.Clear()
		row.Number++
		for col, cell := range cells {
			row.Borrow(col, []byte(cell))
		}
		err = errors.Join(err, ctx.Err(), row.Emit(visit))
	}
	return new(grid.Layout).Result(errors.Join(err, rows.Error()))
}
