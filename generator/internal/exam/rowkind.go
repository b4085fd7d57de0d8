package exam

import (
	"bytes"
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

// A keyShape is what the keys of a table's first rows are like.
type keyShape struct {
	// keysDigits is true when most keys have a digit.
	keysDigits bool
	// Hardly any key has fewer bytes than shortKey.
	shortKey, usualKey int
	// titles are what the rows above the header have in the key's column.
	titles []string
}

func shapeOfKeys(t *table, key int) keyShape {
	var lengths []int
	records := slices.DeleteFunc(t.headRecords(), func(row grid.Row) bool { return row.At(key) == "" })
	for _, row := range records {
		if cell.HasDigit(row.At(key)) {
			lengths = append(lengths, len(row.At(key)))
		}
	}
	shape := keyShape{keysDigits: 2*len(lengths) >= len(records)}
	if slices.Sort(lengths); len(lengths) > 1 {
		shape.shortKey, shape.usualKey = lengths[max(1, len(lengths)/10)], lengths[len(lengths)/2]
	}
	for _, row := range t.head.Above {
		if cell.HasDigit(row.At(key)) {
			shape.titles = append(shape.titles, row.At(key))
		}
	}
	return shape
}

// isUsual is false of "Page 1 of 2", and of a count of the candidates.
func (k *keyShape) isUsual(key []byte) bool {
	for _, title := range k.titles {
		if title == string(key) {
			return false
		}
	}
	return (len(key) == k.usualKey || len(key) >= k.shortKey && bytes.IndexByte(key, ' ') < 0) && hasDigit(key)
}

// isPlainRecord is the quick test that nearly every row passes: its key is like
// the others, and it has a name and other cells.
func (s *scanner) isPlainRecord(row *source.Row) bool {
	switch cells := row.Cells; {
	case s.key == roles.None:
		return true
	case s.key >= len(cells) || isBlank(cells[:s.key]) && isBlank(cells[s.key+1:]):
		return false
	case s.name != roles.None && (s.name >= len(cells) || len(cells[s.name]) == 0):
		return false
	default:
		return s.isUsual(cell.Trim(cells[s.key]))
	}
}

// summaryLabel reports whether text names a row of figures, and whether all of
// it does.
func summaryLabel(text string) (is, exact bool) {
	meaning, exact := vocab.OfHeader(text)
	is = meaning == vocab.Total || meaning == vocab.Average || meaning == vocab.Summary || meaning == vocab.Maximum
	return is, is && exact
}

// saysTotal is for a row without a key. It wants the word in the first filled
// cell, with no name beside it.
func (s *scanner) saysTotal(row grid.Row) bool {
	first := slices.IndexFunc(row.Cells, func(text string) bool { return text != "" })
	if first < 0 || s.name != roles.None && s.name != first && row.At(s.name) != "" {
		return false
	}
	is, exact := summaryLabel(row.Cells[first])
	return exact || is && first != s.name
}

// countsCandidates is true of a total row that has a count in place of a key.
// A candidate may be called Mean or Total, but has a number like the others'.
func (s *scanner) countsCandidates(row grid.Row) bool {
	label := slices.IndexFunc(row.Cells[:min(len(row.Cells), max(s.key, s.name)+1)], func(text string) bool {
		_, exact := summaryLabel(text)
		return exact
	})
	if label < 0 || label != s.name && s.name != roles.None && row.At(s.name) != "" {
		return false
	}
	key := row.At(s.key)
	count, _, isNumber := cell.ParseDecimal(key)
	return isNumber && count <= cell.Decimal(s.table.tally.Read)*cell.One && (len(key) < s.shortKey || label != s.name)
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
	case !cell.IsIdentifier(key) && s.saysTotal(row), s.countsCandidates(row):
		t.skip(skipTotal, 1)
	case row.Filled() == 1 && t.head.Width > 1 && !isLoneKey(key):
		s.doubtful = append(s.doubtful, row)
	case key != "" && (!s.keysDigits || cell.HasDigit(key)) || slices.ContainsFunc(raw.Notes, isUncomputed):
		return false
	case s.mayBeFooter(row) && len(s.doubtful) < maxFooterRows:
		s.doubtful = append(s.doubtful, row)
	default:
		return false
	}
	return true
}

const maxFooterRows = 20

// isLoneKey tells a candidate who has nothing but a number from a line of text.
func isLoneKey(key string) bool {
	return cell.IsIdentifier(key) && !cell.IsDate(key) && !strings.Contains(key, " ")
}

// mayBeFooter is for a row without a key: it has no name, or nothing like marks.
func (s *scanner) mayBeFooter(row grid.Row) bool {
	if s.name == roles.None {
		return vocab.OfValue(row.At(s.key)) != vocab.Unknown // "Passed", and how many
	}
	return row.At(s.name) == "" || row.Filled() <= 2 && row.Filled() < s.table.head.Width-1
}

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
