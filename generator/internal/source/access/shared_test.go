package access

import (
	"context"
	"testing"

	"precook/generator/internal/source"
	"precook/generator/internal/source/sourcetest"
)

func withPassword(password string) sourcetest.Opener {
	return func(ctx context.Context, in source.Input) (source.Book, error) {
		in.Password = func() (string, error) { return password, nil }
		return Open(ctx, in)
	}
}

func TestPublicFiles(t *testing.T) {
	sourcetest.Shared(t, withPassword("password"), "access/")
}
