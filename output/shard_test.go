package output

import (
	"fmt"
	"iter"
	"math/rand/v2"
	"path"
	"slices"
	"testing"
)

func numbered(count int, key func(i int) string) iter.Seq[string] {
	keys := make([]string, count)
	for i := range keys {
		keys[i] = key(i)
	}
	return slices.Values(keys)
}

func TestShardsAreNeitherFullNorNearEmpty(t *testing.T) {
	const count = 60_000
	random := rand.New(rand.NewPCG(1, 2))
	for name, key := range map[string]func(int) string{
		"running":       func(i int) string { return fmt.Sprint(i + 1) },
		"sparse":        func(int) string { return fmt.Sprintf("%012d", random.Int64N(1e12)) },
		"by centre":     func(i int) string { return fmt.Sprintf("S%04d-%04d", i/20, i%20) },
		"lettered end":  func(i int) string { return fmt.Sprintf("%dZZ%c%c", i/676, 'A'+i%26, 'A'+i/26%26) },
		"constant end":  func(i int) string { return fmt.Sprint(i, "-2026") },
		"four in a row": func(i int) string { return fmt.Sprintf("%04X", i) },
	} {
		keys := numbered(count, key)
		rule, err := ChooseShards(keys, count)
		if err != nil {
			t.Fatal(name, err)
		}
		sizes := map[string]int{}
		for key := range keys {
			sizes[rule.Folder(key)]++
		}
		for folder, size := range sizes {
			if size > 10_000 || len(sizes) > 500 {
				t.Fatalf("%s: %s gives %d folders, with %d in %s", name, rule, len(sizes), size, folder)
			}
		}
		if name == "running" && (rule.Folder("9999") != "_" || rule.Folder("100001") != "10") {
			t.Errorf("running numbers got the rule %s", rule)
		}
	}
}

func TestShardRuleAsText(t *testing.T) {
	for text, want := range map[string]string{"_": "_", "[:-4]": "AB", "[-4:-2][-1:]": "124", "[-9:-7]/[-2:]": path.Join("_", "34")} {
		var rule ShardRule
		if err := rule.UnmarshalText([]byte(text)); err != nil || rule.String() != text || rule.Folder("AB1234") != want {
			t.Errorf("%s reads as %s and gives %s, want %s (%v)", text, rule, rule.Folder("AB1234"), want, err)
		}
	}
	for _, text := range []string{"", "4", "[4:]", "[-2:-4]", "[:-4]/", "[:-4]x"} {
		if new(ShardRule).UnmarshalText([]byte(text)) == nil {
			t.Errorf("%q was taken for a rule", text)
		}
	}
}

func TestShardIsNeverAWindowsDevice(t *testing.T) {
	rule, err := ChooseShards(slices.Values([]string{"CON0001", "AUX0001"}), 2)
	if err != nil || rule.Folder("CON0001") != "_" {
		t.Errorf("got the rule %s, %v", rule, err)
	}
}
