package ods

import (
	"testing"

	"precook/generator/internal/source/sourcetest"
)

func TestPublicFiles(t *testing.T) { sourcetest.Shared(t, Open, "ods/") }
