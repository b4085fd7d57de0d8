package secret

import (
	"strings"

	"precook/output"
)

// A Scheme says how to read every cell of one column.
type Scheme struct {
	Kind output.SecretKind
	// Width is the number of digits that PINs are filled up to with zeros.
	Width int
	// Guessed counts the PINs that get zeros although no config asked for it.
	Guessed int

	order dateOrder
	// lastYear ends the hundred years that a two-digit year can mean.
	lastYear int
	// bareDates makes five digits 4/03/08, and not one of Excel's day numbers.
	bareDates bool
}

// Read returns a cell as a student would type it, or "" if it is of no use.
func (s *Scheme) Read(cell string) string {
	cell = clean(cell)
	allDigits := cell != "" && leadingDigits(cell) == len(cell)
	switch {
	case s.Kind == output.TextSecret && allDigits:
		return strings.Repeat("0", max(0, s.Width-len(cell))) + cell
	case s.Kind == output.TextSecret:
		return cell
	case allDigits && (len(cell) == 6 || len(cell) == 5 && s.bareDates):
		return s.write(fromDigits(cell, 2))
	case allDigits && len(cell) == 5:
		return s.write(fromSerial(cell))
	}
	return s.write(spell(cell))
}

func (s *Scheme) write(spelled spelling) string {
	d, ok := spelled.in(s.order)
	if !ok {
		return ""
	}
	if d.year < 100 {
		d.year = s.lastYear - (s.lastYear-d.year)%100
	}
	// This runs for every candidate, where fmt would be slow.
	digit := func(n int) byte { return '0' + byte(n%10) }
	return string([]byte{
		digit(d.year / 1000), digit(d.year / 100), digit(d.year / 10), digit(d.year), '-',
		digit(d.month / 10), digit(d.month), '-',
		digit(d.day / 10), digit(d.day),
	})
}
