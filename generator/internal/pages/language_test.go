package pages

import (
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"testing"

	"precook/templates"
)

func TestEveryLanguageHasEveryString(t *testing.T) {
	want := slices.Sorted(maps.Keys(builtInStrings(defaultLanguage)))
	for _, code := range []string{"ar", "es", "fr", "hi", "ml"} {
		if got := slices.Sorted(maps.Keys(builtInStrings(code))); !slices.Equal(got, want) {
			t.Errorf("%s has %q\nwant %q", code, got, want)
		}
	}
}

// A template writes nothing for a string that does not exist.
func TestPagesUseOnlyStringsThatExist(t *testing.T) {
	known, uses := builtInStrings(defaultLanguage), 0
	err := fs.WalkDir(templates.FS(), ".", func(name string, _ fs.DirEntry, err error) error {
		text, _ := fs.ReadFile(templates.FS(), name)
		for _, use := range regexp.MustCompile(`\.Exam\.(?:Words|Text)\.(\w+)`).FindAllSubmatch(text, -1) {
			if uses++; known[string(use[1])] == "" {
				t.Errorf("%s uses %s", name, use[0])
			}
		}
		return err
	})
	if err != nil || uses == 0 {
		t.Fatal(uses, err)
	}
}

func TestLanguages(t *testing.T) {
	for _, c := range []struct{ lang, strings, tag, dir, total string }{
		{"", "", "en", "ltr", "Total"},
		{"AR", "", "ar", "rtl", "المجموع"},
		{"ar-EG", "", "ar-EG", "rtl", "المجموع"},
		{"ml, en", "", "ml", "ltr", `ആകെ / <bdi lang="en">Total</bdi>`},
		{"fr,en", "", "fr", "ltr", "Total"},
		{"en", "\ufefftotal = 'Sum & more'\r\n", "en", "ltr", "Sum &amp; more"},
		{"en", "\xff\xfet\x00o\x00t\x00a\x00l\x00=\x00'\x00\xe9\x00'\x00", "en", "ltr", "é"},
		{"fr,en", "total = 'Somme'\n[en]\ntotal = 'Sum'", "fr", "ltr", `Somme / <bdi lang="en">Sum</bdi>`},
		{"ur", "total = 'کل'", "ur", "rtl", "کل"},
		{"sw", "[sw]\nresult = 'Matokeo'", "sw", "ltr", "Total"},
	} {
		e := load(t, Options{Lang: c.lang, StringsFile: fileOf(t, c.strings)}).Exam()
		if e.Lang != c.tag || e.Dir != c.dir || string(e.Words["total"]) != c.total {
			t.Errorf("%+v: got %s %s %s", c, e.Lang, e.Dir, e.Words["total"])
		}
	}
}

func TestLanguageMistakes(t *testing.T) {
	for _, c := range []struct{ lang, strings, mention string }{
		{"ta", "", "choose from ar, en, es, fr, hi, ml"},
		{"Malayalam", "", `"Malayalam"`},
		{"en,fr,ar", "", "name one, or two"},
		{"en", "totl = 'x'", `no string named "totl"`},
		{"en", "total = 3", "total has no words"},
		{"en", "mark = 'x'\ntotal = Sum", "line 2"},
		{"en", "total = '\xe9'", "not UTF-8"},
	} {
		_, err := Load(Options{Lang: c.lang, StringsFile: fileOf(t, c.strings)})
		wantProblem(t, err, c.mention)
	}
}

func FuzzStringsFile(f *testing.F) {
	f.Add("ml,en", "total = 'x'\n[en]\nmark = 'y'")
	f.Add("ur", "[ur.x]\n[[a]]")
	f.Fuzz(func(t *testing.T, lang, text string) {
		if s, err := Load(Options{Lang: lang, StringsFile: fileOf(t, text)}); err == nil && s.Exam().Words["total"] == "" {
			t.Error("a string was lost")
		}
	})
}
