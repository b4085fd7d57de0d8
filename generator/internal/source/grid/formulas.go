package grid

import (
	"bytes"

	"precook/generator/check"
	"precook/generator/internal/source"
)

// Results watches the stored results of a sheet's formulas. Libraries that
// cannot work formulas out store 0 for each, and ask Excel to do it on opening.
type Results struct{ zero, other bool }

// Add counts one result.
func (r *Results) Add(zero bool) { r.zero, r.other = r.zero || zero, r.other || !zero }

// WarnIfPlaceholders warns when there were results, and all were 0.
func (r *Results) WarnIfPlaceholders(in source.Input, sheet check.Place) {
	if r.zero && !r.other {
		in.Warn(check.Problem{
			Code: "formulas-all-zero",
			At:   sheet,
			Text: "every formula gives 0, so the program that made this file may not have worked them out",
			Hint: "open the file in Excel, save it, and use the saved file",
		})
	}
}

// IsErrorText tells what a failed formula shows, such as #DIV/0! or Err:502.
// LibreOffice stores the value 0 beside it, which must not pass for a mark.
func IsErrorText(shown []byte) bool {
	return bytes.HasPrefix(shown, []byte("Err:")) || len(shown) > 1 && shown[0] == '#' && shown[1] >= 'A'
}
