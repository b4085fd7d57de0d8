package secret

import (
	"fmt"
	"math"
	"strings"

	"precook/output"
)

const (
	// What one computer can try on a host that does not limit it.
	guessesPerSecond = 1000
	// With fewer pairs of equal secrets, their count says little.
	enoughPairs = 10
	day         = 24 * 60 * 60
)

// Spread estimates from a sample of secrets, as [Scheme.Read] gives them, how
// many equally likely values they are as hard to guess as.
func (s *Scheme) Spread(sample []string) float64 {
	seen, pairs := map[string]int{}, 0
	for _, secret := range sample {
		secret = s.Kind.Normalize(secret)
		pairs += seen[secret]
		seen[secret]++
	}
	possible := possibleTexts(seen)
	if s.Kind == output.DateSecret {
		possible = possibleDates(seen)
	}
	if n := float64(len(sample)); pairs >= enoughPairs || pairs > 0 && len(seen) == 1 {
		return min(possible, n*(n-1)/2/float64(pairs))
	}
	return possible
}

func possibleDates(dates map[string]int) float64 {
	years := map[string]bool{}
	for date := range dates {
		years[date[:4]] = true
	}
	return float64(len(years)) * 365
}

// possibleTexts multiplies the choices at each place, up to the shortest text's end.
func possibleTexts(texts map[string]int) float64 {
	shortest := maxLength
	for text := range texts {
		shortest = min(shortest, len(text))
	}
	possible := 1.0
	for place := range shortest {
		var used [256]bool
		for text := range texts {
			used[text[place]] = true
		}
		// A handful of PINs cannot show all ten digits.
		if choices := marked(used[:]); choices > 1 || len(texts) == 1 {
			possible *= float64(max(choices, 10))
		}
	}
	return max(possible, float64(len(texts)))
}

// Guessing says how long it would take to open results by trying secrets.
func Guessing(spread float64, candidates int) string {
	one := spread / 2 / guessesPerSecond
	text := fmt.Sprintf("at %d tries a second, guessing one takes %s, and guessing all takes %s.",
		guessesPerSecond, howLong(one), howLong(one*float64(candidates)))
	if one < day {
		text += " That stops only casual look-ups; --codes-key stops guessing."
	}
	return text
}

func howLong(seconds float64) string {
	const year = 365 * day
	if seconds > 1e6*year {
		return "over a million years"
	}
	for _, unit := range []struct {
		name    string
		seconds float64
	}{{"years", year}, {"days", day}, {"hours", 60 * 60}, {"minutes", 60}, {"seconds", 1}} {
		if n := math.Round(seconds / unit.seconds); n == 1 && seconds >= unit.seconds {
			return "about 1 " + strings.TrimSuffix(unit.name, "s")
		} else if seconds >= unit.seconds {
			return fmt.Sprintf("about %.0f %s", n, unit.name)
		}
	}
	return "under a second"
}
