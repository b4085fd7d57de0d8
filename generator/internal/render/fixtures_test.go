package render_test

import (
	"bytes"
	"compress/gzip"
	"flag"
	"fmt"
	"html/template"
	"io"
	"math/rand/v2"
	"os"
	"strconv"
	"testing"

	"precook/generator/internal/pages"
	"precook/generator/internal/render"
	"precook/generator/internal/result"
	"precook/generator/internal/sharedtest"
)

func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "2003", "rapid.checks": "40", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

var exam = &result.Exam{
	Title:    `SSLC <March> & "April"`,
	Logo:     "data:image/png;base64,AA+/",
	BasePath: "/a b/",
	Text:     map[string]string{"total": "Total <all>", "withheld": "Held", "Passed": "जीत"},
	Words:    map[string]template.HTML{"total": "<i>Total</i> &amp;", "published": "<b>Out</b>"},
}

var fields = result.Fields{
	"school":         {Kind: result.DetailField, Label: "School"},
	"name":           {Kind: result.NameField},
	"physics theory": {Label: "Physics", Part: "Theory"},
}

// A board is the words of one kind of invented results.
type board struct {
	name                            string
	people, places, subjects, parts []string
	grades                          []string // in place of marks
}

var english = board{
	name:     "English",
	people:   []string{"Anjali", "Nair", "Muhammed", "Rahul", "Thomas", "Fathima", "Krishnan", "Devika", "Joseph", "K", "P"},
	places:   []string{"Govt High School", "St Mary's HSS", "Kollam", "Thrissur", "Kannur", "Model School", "Palakkad"},
	subjects: []string{"Malayalam I", "Malayalam II", "English", "Hindi", "Social Science", "Physics", "Chemistry", "Biology", "Mathematics", "IT"},
}

var boards = []board{
	english,
	{"parts", english.people, english.places, english.subjects, []string{"Theory", "Practical", "Internal"}, nil},
	{"grades", english.people, english.places, english.subjects, nil, []string{"A+", "A", "B+", "B", "C+", "C"}},
	{
		name:     "Malayalam",
		people:   []string{"അഞ്ജലി", "നായർ", "മുഹമ്മദ്", "രാഹുൽ", "തോമസ്", "ഫാത്തിമ", "കൃഷ്ണൻ", "ദേവിക"},
		places:   []string{"ഗവ. ഹൈസ്കൂൾ", "കൊല്ലം", "തൃശ്ശൂർ", "കണ്ണൂർ", "പാലക്കാട്"},
		subjects: []string{"മലയാളം I", "മലയാളം II", "ഇംഗ്ലീഷ്", "ഹിന്ദി", "സാമൂഹ്യശാസ്ത്രം", "ഊർജ്ജതന്ത്രം", "രസതന്ത്രം", "ജീവശാസ്ത്രം", "ഗണിതം", "വിവരസാങ്കേതികവിദ്യ"},
	},
	{
		name:     "Arabic",
		people:   []string{"محمد", "أحمد", "فاطمة", "عبد الرحمن", "مريم", "إبراهيم", "يوسف", "السيد"},
		places:   []string{"مدرسة النصر الثانوية", "القاهرة", "الجيزة", "الإسكندرية", "أسوان"},
		subjects: []string{"اللغة العربية", "اللغة الإنجليزية", "اللغة الفرنسية", "التاريخ", "الجغرافيا", "الفيزياء", "الكيمياء", "الأحياء", "الرياضيات", "التربية الدينية"},
	},
}

func (b board) candidates(seed uint64, n int) []result.Candidate {
	random := rand.New(rand.NewPCG(seed, 0))
	pick := func(words []string) string { return words[random.IntN(len(words))] }
	mark := func() string {
		if b.grades != nil {
			return pick(b.grades)
		}
		return strconv.Itoa(20 + random.IntN(81))
	}
	candidates := make([]result.Candidate, n)
	for i := range candidates {
		number := strconv.Itoa(100001 + random.IntN(583444))
		c := result.Candidate{
			Number: number, Key: number, Name: pick(b.people) + " " + pick(b.people), Status: result.Published,
			Result: pick([]string{"Passed", "Passed", "Passed", "Failed"}), Total: strconv.Itoa(300 + random.IntN(700)),
			Details: []result.Detail{{Label: "School", Value: pick(b.places) + " " + pick(b.places)}, {Label: "District", Value: pick(b.places)}},
		}
		for _, name := range b.subjects {
			subject := result.Subject{Name: name, Mark: mark()}
			for _, part := range b.parts {
				subject.Max, subject.Parts = "300", append(subject.Parts, result.Part{Name: part, Mark: mark(), Max: "100"})
			}
			c.Subjects = append(c.Subjects, subject)
		}
		candidates[i] = c
	}
	return candidates
}

func builtIn(t testing.TB) *render.Template {
	t.Helper()
	set, err := pages.Load(pages.Options{Title: "SSLC Examination, March 2026", Board: "Board of Public Examinations", BasePath: "/"})
	if err != nil {
		t.Fatal(err)
	}
	file, text := set.ResultTemplate()
	parsed, err := render.Parse(file, text, set.Exam(), fields, nil)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func portal(t testing.TB) *render.Template {
	t.Helper()
	text, err := os.ReadFile(sharedtest.Path(t, "bench", "portal", "result.html"))
	if err != nil {
		t.Fatal(err)
	}
	return parse(t, string(text))
}

// fataler is what testing.T and rapid.T share.
type fataler interface {
	Helper()
	Fatal(...any)
	Fatalf(string, ...any)
}

func parse(t fataler, text string) *render.Template {
	t.Helper()
	parsed, err := render.Parse("result.html", text, exam, fields, nil)
	if err != nil {
		t.Fatalf("%s\n%v", text, err)
	}
	return parsed
}

func newWorker(t fataler, parsed *render.Template, samples []result.Candidate) *render.Worker {
	t.Helper()
	renderer, err := parsed.Prepare(samples)
	if err != nil {
		t.Fatal(err)
	}
	return renderer.NewWorker()
}

func inflate(packed []byte) ([]byte, error) {
	source := bytes.NewReader(packed)
	reader, err := gzip.NewReader(source)
	if err != nil {
		return nil, err
	}
	reader.Multistream(false)
	text, err := io.ReadAll(reader)
	if err == nil && source.Len() > 0 {
		err = fmt.Errorf("%d bytes after the first member", source.Len())
	}
	return text, err
}
