package sourcetest

import "testing"

func TestShownValuesMatchOnlyWhatIsStored(t *testing.T) {
	for _, c := range []struct {
		shown, stored string
		same          bool
	}{
		{"3.5", "3.5000", true}, {"0.53", "0.525625", true}, {"0.52", "0.525625", false}, {"7", "8", false},
		{"1,234", "1234", true}, {"52.6%", "0.525625", true}, {"1E+3", "1000", false},
		{"TRUE", "1", true}, {"FALSE", "1", false},
		{"2020-06-17", "2020-06-17 00:00:00.000", true}, {"2020-06-17", "2020-06-17 00:00:01", false},
		{"2020-06-17T01:00", "2020-06-17 01:00:00", true}, {"2020-06-18", "2020-06-17 00:00:00", false},
		{"", "89504e47", true}, {"", "12345678", false}, {"", "0", false}, {"0", "", false},
	} {
		if sameValue(c.shown, c.stored) != c.same {
			t.Errorf("%q against %q: want %v", c.shown, c.stored, c.same)
		}
	}
}
