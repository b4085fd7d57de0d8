package codes

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

const knownKey = "precook codes key 1\nkey 000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f91267e8a\n"

// Slips outlive versions of precook. These codes were worked out with Python's hmac.
func TestCodesNeverChange(t *testing.T) {
	for text, want := range map[string]string{
		knownKey: "GFTD3XYAZH68",
		"\ufeff" + strings.ReplaceAll(knownKey, "\n", "\r\n"): "GFTD3XYAZH68",
		knownKey + `replaced school "100001"`:                 "GFTD3XYAZH68",
		knownKey + `replaced candidate "100001"`:              "YAQDZ71Y6HDQ",
	} {
		key, err := parse("key", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		if got := key.NewMaker().Code(Candidate, "100001"); got != want || !IsKeyFile([]byte(text)) {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestKeyIsPrivateAndMadeOnce(t *testing.T) {
	path := filepath.Join(t.TempDir(), "board.key")
	made, err := Create(path)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := Create(path); err == nil {
		t.Error("a key was overwritten")
	}
	if info, _ := os.Stat(path); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("mode %v", info.Mode())
	}
	const school = "lycée \"x\"\ntrarza"
	before := made.NewMaker().Code(School, school)
	if err := made.Replace(School, []string{school}); err != nil {
		t.Fatal(err)
	}
	loaded, err := Load(path)
	if err != nil {
		t.Fatal(err)
	}
	if got := loaded.NewMaker().Code(School, school); got == before || got != made.NewMaker().Code(School, school) {
		t.Errorf("the replaced code is %s, and was %s", got, before)
	}
}

func TestDamagedKeys(t *testing.T) {
	for text, want := range map[string]string{
		"":                                       "not a key file",
		"precook codes key 2\n":                  "newer precook",
		"precook codes key 1\n":                  "damaged",
		knownKey[:60]:                            "damaged",
		strings.Replace(knownKey, "0a", "0b", 1): "damaged",
		knownKey + "replaced candidate \"10000\n": "line 3",
	} {
		if _, err := parse("key", []byte(text)); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "00010203") {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func FuzzKeyFile(f *testing.F) {
	f.Add(knownKey + "# note\nreplaced candidate \"1\"\n")
	f.Fuzz(func(t *testing.T, text string) {
		if key, err := parse("key", []byte(text)); err == nil && (len(key.secret) != keySize || !IsKeyFile([]byte(text))) {
			t.Errorf("took %q for a key", text)
		}
	})
}
