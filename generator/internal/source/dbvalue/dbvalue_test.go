package dbvalue

import (
	"math"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"
	"time"
)

func TestValuesReadAsAPersonSeesThem(t *testing.T) {
	double := func(v float64) []byte { text, _ := AppendDouble(nil, v); return text }
	for _, c := range []struct {
		got  []byte
		want string
	}{
		{AppendCurrency(nil, 0), "0.00"},
		{AppendCurrency(nil, -833), "-0.0833"},
		{AppendCurrency(nil, 1_000_000), "100.00"},
		{AppendCurrency(nil, math.MinInt64), "-922337203685477.5808"},
		{Decimal{Negative: true, Scale: 3}.Append([]byte("10"), 0), "100"},
		{Decimal{Low: 100}.Append(nil, 2), "100"},
		{double(math.Copysign(0, -1)), "0"},
		{double(1.5e-9), "0.0000000015"},
		{double(math.Inf(1)), Invalid},
		{AppendTime(nil, time.Date(987, 6, 5, 0, 0, 0, 0, time.UTC)), "0987-06-05"},
		{AppendTime(nil, time.Date(2010, 12, 31, 0, 0, 1, 0, time.UTC)), "2010-12-31 00:00:01"},
		{AppendTime(nil, time.Date(10000, 1, 1, 0, 0, 0, 0, time.UTC)), Invalid},
	} {
		if string(c.got) != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}

func TestDecimalAgreesWithBigNumbers(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		d := Decimal{High: random.Uint64() >> random.IntN(128), Low: random.Uint64() >> random.IntN(64), Scale: uint8(random.IntN(40))}
		whole := new(big.Int).Lsh(new(big.Int).SetUint64(d.High), 64)
		whole.Add(whole, new(big.Int).SetUint64(d.Low))
		unit := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(d.Scale)), nil)
		want := strings.TrimSuffix(strings.TrimRight(new(big.Rat).SetFrac(whole, unit).FloatString(40), "0"), ".")
		if got := string(d.Append(nil, 0)); got != want {
			t.Fatalf("%+v is %s, want %s", d, got, want)
		}
	}
}
