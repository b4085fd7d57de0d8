package spreadsheetml

import (
	"testing"

	"precook/generator/internal/source/sourcetest"
)

func TestPublicFiles(t *testing.T) { sourcetest.Shared(t, Open, "fake-xls/merge_cells") }
