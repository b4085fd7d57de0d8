//go:build !reference

package xlsx

import (
	"context"

	"precook/generator/internal/source"
)

// Open reads a workbook's list of sheets.
func Open(ctx context.Context, in source.Input) (source.Book, error) {
	b, err := openBook(ctx, in)
	if err != nil {
		return nil, err
	}
	return b, nil
}
