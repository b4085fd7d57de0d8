package hostconf

import (
	"unicode"
	"unicode/utf8"

	"precook/output"
)

// A spelling is a run of characters that a key drops, or turns into a run of
// ASCII characters. Lua has no Unicode tables to work that out.
type spelling struct {
	First, Last rune
	ASCII       byte // of First, or 0 if they are dropped
}

// Spellings covers what a keyboard or a pasted message adds to a number: the
// digits of any script, wide letters, spaces and invisible marks.
func (*view) Spellings() []spelling {
	const firstWide, lastWide = '\uFF01', '\uFF5E'
	var runs []spelling
	for r := rune(utf8.RuneSelf); r <= unicode.MaxRune; r++ {
		if (r < firstWide || r > lastWide) && !unicode.In(r, unicode.Nd, unicode.White_Space, unicode.Cc, unicode.Cf, unicode.Variation_Selector) {
			continue
		}
		next := spelling{First: r, Last: r}
		if key := output.Key(string(r)); len(key) == 1 {
			next.ASCII = key[0]
		} else if key != "" {
			continue
		}
		if last := len(runs) - 1; last >= 0 && runs[last].continuesWith(next) {
			runs[last].Last = r
		} else {
			runs = append(runs, next)
		}
	}
	return runs
}

func (s spelling) continuesWith(next spelling) bool {
	if s.ASCII == 0 {
		return next.First == s.Last+1 && next.ASCII == 0
	}
	return next.First == s.Last+1 && rune(next.ASCII) == rune(s.ASCII)+next.First-s.First
}
