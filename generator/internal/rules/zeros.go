package rules

import (
	"fmt"
	"iter"

	"precook/generator/check"
)

// NumberWidth returns how many digits the keys have, or 0 unless all are
// digits and equally many. It warns of keys that seem to have lost leading
// zeros, which their owners would type.
func NumberWidth(keys iter.Seq[string], at check.Place, report *check.Report) int {
	var padded, shortest, longest string
	for key := range keys {
		for i := range len(key) {
			if key[i] < '0' || key[i] > '9' {
				return 0
			}
		}
		if shortest == "" || len(key) < len(shortest) {
			shortest = key
		}
		if len(key) > len(longest) {
			longest = key
		}
		if key[0] == '0' && len(key) > len(padded) {
			padded = key
		}
	}
	if len(shortest) == len(longest) {
		return len(longest)
	}
	if len(padded) == len(longest) {
		report.Warn(check.Problem{
			Code: "leading-zeros-lost", At: at, Number: shortest, Value: shortest,
			Text: fmt.Sprintf("some register numbers have leading zeros, like %s, and some are shorter, like %s", padded, shortest),
			Hint: "Excel may have dropped zeros; if so, format the column as Text and put them back",
		})
	}
	return 0
}
