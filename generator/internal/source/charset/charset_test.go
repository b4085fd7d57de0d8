package charset

import (
	"strings"
	"testing"

	"precook/generator/check"
)

func encode(t testing.TB, c Charset, text string) []byte {
	t.Helper()
	data, err := c.NewEncoder().Bytes([]byte(text))
	if err != nil {
		t.Fatalf("%q in %s: %v", text, c.Name, err)
	}
	return data
}

func TestNamesAsPeopleTypeThem(t *testing.T) {
	for name, want := range map[string]string{
		"UTF8": "utf-8", "utf-16": "utf-16le", "Windows-1256": "windows-1256", "cp1251": "windows-1251", "WIN1250": "windows-1250",
		"1252": "windows-1252", "latin1": "windows-1252", "ibm850": "cp850", "Shift-JIS": "shift_jis", "ISO-8859-2": "iso-8859-2",
	} {
		if c, err := ByName(name); err != nil || c.Name != want {
			t.Errorf("%s: got %s, %v", name, c.Name, err)
		}
	}
	for _, c := range codePages {
		if again, err := ByName(c.Name); err != nil || again != c {
			t.Errorf("%s: got %s, %v", c.Name, again.Name, err)
		}
	}
	for _, name := range []string{"", "klingon", "cp9", "replacement", "utf-7"} {
		if _, err := ByName(name); err == nil {
			t.Errorf("%q was accepted", name)
		}
	}
}

func TestDetectUnicode(t *testing.T) {
	const text = "നമ്പർ,പേര്\r\n1,അഞ്ജലി\r\n"
	for _, c := range []Charset{UTF8, UTF16LE, UTF16BE} {
		for _, bom := range []string{"", "\uFEFF"} {
			data := encode(t, c, bom+text)
			found := Detect(data)
			if got := string(found.Append(nil, data[found.BOM:])); got != text || found.Guessed {
				t.Errorf("%s with BOM %q was read as %s: %q", c.Name, bom, found.Name, got)
			}
		}
	}
	if found := Detect([]byte(text)[:4]); found.Charset != UTF8 {
		t.Errorf("a cut character made it %s", found.Name)
	}
}

func TestGuessGivesBackTheNames(t *testing.T) {
	for codePage, samples := range map[int][]string{
		1252:  {"José Muñoz", "Hélène Lefèvre,François", "Jürgen Müller", "João Conceição", "Søren Åberg", "D’Souza", "ZOÉ N’GUESSAN", "Anu\u00a0K", "Niccolò", strings.Repeat("Anu\u00a0,N’da – ", 50)},
		1250:  {"Łukasz Wiśniewski,Małgorzata Dąbrowska", "Jiří Dvořák,Zdeněk Černý", "Ştefan Ţăranu,Mădălina", "Petrović,Kovačić"},
		1251:  {"Иванов Сергей,Петрова Анна", "ИВАНОВ СЕРГЕЙ,ПЕТРОВА АННА", "Олексій Ковальчук"},
		1253:  {"Γιώργος Παπαδόπουλος,Μαρία", "ΓΕΩΡΓΙΟΣ ΠΑΠΑΔΟΠΟΥΛΟΣ,ΜΑΡΙΑ ΝΙΚΟΛΑΟΥ"},
		1254:  {"Ayşe Yılmaz,İbrahim Doğan"},
		1255:  {"דוד כהן,שרה לוי,אברהם מזרחי"},
		1256:  {"محمد تجريبي", "فاطمة عبد الله,أحمد حسن"},
		1257:  {"Jānis Bērziņš,Līga Kalniņa"},
		850:   {"Hélène Lefèvre,François"},
		10000: {"Hélène Lefèvre,François"},
		866:   {"Иванов Сергей,Петрова Анна"},
		874:   {"สมชาย ใจดี,สุดา รักเรียน"},
		932:   {"山田太郎,さとう はなこ"},
		936:   {"王小明,张伟,李秀英,陈静"},
		949:   {"김민준,이서연,박지훈"},
		950:   {"王小明,張偉,李秀英,陳靜"},
	} {
		for _, names := range samples {
			text := "No,Name\n1," + names + ",55\n"
			data := encode(t, codePages[codePage], text)
			found := Detect(data)
			if got := string(found.Append(nil, data)); got != text || !found.Guessed {
				t.Errorf("%s in %d was read as %s: %q", names, codePage, found.Name, got)
			}
		}
	}
}

func TestWarningShowsWordsAndOffersTheFlag(t *testing.T) {
	p := Windows1252.GuessWarning(check.Place{}, []byte("1,Jos\xe9 K,5\n2,Jos\xe9 K,6\n3,Zo\xeb,7"))
	if p.Value != `"José K", "Zoë"` || !strings.Contains(p.Hint, "--encoding windows-1252") {
		t.Errorf("got %+v", p)
	}
}
