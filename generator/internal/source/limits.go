package source

import (
	"fmt"

	"precook/generator/check"
)

// Limits that every reader keeps, so that a damaged file is refused quickly
// and cannot fill the memory or the disk. All are far above real use.
const (
	MaxCellBytes = 1 << 20
	MaxRowBytes  = 16 << 20
	MaxColumns   = 16384 // Excel's own
	MaxRows      = 500_000_000
	MaxTables    = 10_000

	maxExpansion  = 200
	freeExpansion = 256 << 20
)

// MaxExpanded is the most that compressed input of that size may grow to.
func MaxExpanded(compressed int64) int64 {
	return max(freeExpansion, compressed*maxExpansion)
}

// OverLimit is the error for input past a limit; what is a plural such as
// "bytes in one cell".
func OverLimit(at check.Place, limit int64, what string) *check.Problem {
	return &check.Problem{
		Code: "over-limit",
		At:   at,
		Text: fmt.Sprintf("more than %d %s, which is the most that precook reads", limit, what),
		Hint: "the file may be damaged; export only the results table again",
	}
}

// Damaged is the error for a file that is cut short or breaks its format.
func Damaged(at check.Place, format string, args ...any) *check.Problem {
	return &check.Problem{
		Code: "damaged-file",
		At:   at,
		Text: fmt.Sprintf(format, args...),
		Hint: "the file is damaged or incomplete; copy, save or export it again",
	}
}
