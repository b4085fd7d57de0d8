package exam

import (
	"fmt"
	"slices"
	"strings"

	"precook/generator/check"
	"precook/generator/internal/cell"
	"precook/generator/internal/grid"
	"precook/generator/internal/roles"
	"precook/generator/internal/source"
	"precook/generator/internal/vocab"
)

// isPlainRecord is the quick test that nearly every row passes: its key is one
// word with a digit, and it has other cells.
func (s *scanner) isPlainRecord(row *source.Row) bool {
	if s.key == roles.None || s.key >= len(row.Cells) || isBlank(row.Cells[:s.key]) && isBlank(row.Cells[s.key+1:]) {
		return s.key == roles.None
	}
	digits := false
	for _, c := range cell.Trim(row.Cells[s.key]) {
		if c == ' ' {
			return false
		}
		digits = digits || '0' <= c && c <= '9'
	}
	// A total row may count the candidates in the key's column, but has no name.
	return digits && (s.name == roles.None || s.name < len(row.Cells) && len(row.Cells[s.name]) > 0)
}

// saysTotal wants the word in the first filled cell or in place of the name.
func (s *scanner) saysTotal(row grid.Row) bool {
	first := slices.IndexFunc(row.Cells, func(text string) bool { return text != "" })
	if first < 0 || s.name != roles.None && s.name != first && row.At(s.name) != "" {
		return false
	}
	meaning, exact := vocab.OfHeader(row.Cells[first])
	return (meaning == vocab.Total || meaning == vocab.Average) && (exact || first != s.name)
}

// setAside reports whether a row is not a record, and accounts for it.
func (s *scanner) setAside(raw *source.Row) bool {
	t := s.table
	row, _ := trimmedRow(raw)
	key := row.At(s.key)
	switch {
	case t.Kind == source.Database:
		return false
	case t.repeatsHeader(row):
		t.skip(skipRepeat, 1)
	case s.saysTotal(row):
		t.skip(skipTotal, 1)
	case row.Filled() == 1 && t.head.Width > 1 && !(cell.IsIdentifier(key) && !cell.IsDate(key) && !strings.Contains(key, " ")):
		s.doubtful = append(s.doubtful, row)
	case key != "" && (!s.keysDigits || cell.HasDigit(key)) || slices.ContainsFunc(raw.Notes, isUncomputed):
		return false
	case s.name != roles.None && (row.At(s.name) == "" || row.Filled() <= 2 && row.Filled() < t.head.Width-1) && len(s.doubtful) < maxFooterRows:
		s.doubtful = append(s.doubtful, row)
	default:
		return false
	}
	return true
}

const maxFooterRows = 20

// resolveDoubt deals with a row without a key that has records after it.
func (s *scanner) resolveDoubt(row grid.Row) {
	if row.Filled() == 1 && (s.name == roles.None || row.At(s.name) == "" || s.name == 0) {
		s.skipText(row, "between candidates")
		return
	}
	s.table.skip(skipError, 1)
	s.report.Fail(missingNumber(s.table.place(row.Number, s.table.columns[s.key]), row.At(s.key), describe(row)))
}

func (s *scanner) skipText(row grid.Row, where string) {
	s.table.skip(skipText, 1)
	s.report.Warn(check.Problem{
		Code: "skipped-row", At: s.table.place(row.Number, roles.None),
		Text: fmt.Sprintf("skipped a row with no register number %s: %s", where, describe(row)),
		Hint: "if it is a candidate, give it a number; if not, delete it",
	})
}

func describe(row grid.Row) string {
	filled := slices.DeleteFunc(slices.Clone(row.Cells), func(text string) bool { return text == "" })
	return fmt.Sprintf("%.80q", strings.Join(filled, ", "))
}
