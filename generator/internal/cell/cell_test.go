package cell

import (
	"fmt"
	"math/big"
	"strings"
	"testing"
)

func TestDecimalsInAnyWriting(t *testing.T) {
	for text, want := range map[string]string{
		"7": "7", "080": "80", "12,35": "12.35", "٧٢٫٥": "72.5", "৭০": "70", "-0.25": "-0.25", ".5": "0.5", "85.5 %": "85.5",
		"1,234.50": "1234.5", "9.9999999999999": "9.999999999", "-0.0000000001": "-0.000000001",
	} {
		if value, _, ok := ParseDecimal(text); !ok || value.String() != want {
			t.Errorf("%q reads as %v, %v; want %s", text, value, ok, want)
		}
	}
	for _, text := range []string{"", "-", ".", "AB", "7O", "1.2.3", "1e3", "12 5", "9999999999"} {
		if value, _, ok := ParseDecimal(text); ok || value != 0 {
			t.Errorf("%q reads as %v", text, value)
		}
	}
}

func FuzzDecimal(f *testing.F) {
	for _, seed := range []string{"0", "9.996", "-3.1234567891", "999999999.9"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		value, _, ok := ParseDecimal(text)
		if !ok || strings.Trim(text, "0123456789.-") != "" {
			return
		}
		exact, _ := new(big.Rat).SetString(text)
		if exact == nil || big.NewRat(int64(value), 1e9).Cmp(exact) > 0 || big.NewRat(int64(value)+1, 1e9).Cmp(exact) <= 0 {
			t.Errorf("%q reads as %v", text, value)
		}
	})
}

func TestPackedMarks(t *testing.T) {
	for text, want := range map[string]string{
		"Toán:   6.25   Ngữ văn:   5.50":     "[{Toán 6.25} {Ngữ văn 5.50}]",
		"CIV - 'B'   LIT ENG - 'A' B/M-'C'":  "[{CIV B} {LIT ENG A} {B/M C}]",
		"Maths=12,5; Paper - II=9, Art = AB": "[{Maths 12,5} {Paper - II 9} {Art AB}]",
		"Maths - 61, English-70":             "[{Maths 61} {English 70}]",
		"Maths: Physics: 5":                  "[]",
		"Maths: 61 (A) Physics: 5":           "[]",
		"Maths: 61 and more":                 "[]",
		"Absent":                             "[]",
	} {
		if pairs, _ := AppendPacked(nil, text); fmt.Sprint(pairs) != want {
			t.Errorf("%q gives %v, want %s", text, pairs, want)
		}
	}
}

func FuzzPacked(f *testing.F) {
	f.Add("A: 1,5 B - 'C'; D=2")
	f.Fuzz(func(t *testing.T, text string) {
		pairs, _ := AppendPacked(nil, text)
		for _, pair := range pairs {
			if pair.Subject == "" || pair.Mark == "" || !strings.Contains(text, pair.Subject) || !strings.Contains(text, pair.Mark) {
				t.Errorf("%q gives %q", text, pair)
			}
		}
	})
}

func TestTrimKeepsWhatWasMeant(t *testing.T) {
	for text, want := range map[string]string{
		"\u200f9004\u00a0": "9004", `="007"`: "007", "NULL": "", "Null": "Null", "=1+1": "=1+1", `="a"&"b"`: `="a"&"b"`, "അവന്\u200d": "അവന്\u200d",
	} {
		if got := string(Trim([]byte(text))); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}
