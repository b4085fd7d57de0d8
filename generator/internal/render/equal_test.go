package render_test

import (
	"bytes"
	"encoding/json"
	"html/template"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"precook/generator/internal/render"
	"precook/generator/internal/result"
)

var awkward = []string{
	"", " ", "Passed", "withheld", "published", "School", "Physics", "Theory", "78", "A+", "total",
	`<script>alert("x")</script>`, "'", "&amp;", "\x00", "\xff", "\xe2\x80", "\u2028", "\u2029", "\ufffd", "\ufdd0",
	"\\", "\n\t\r\b\f\x7f", "%", "%4", "%41", "javascript:", "https://a/b?c=d#e", "`${", "-->", "=", ",", "محمد", "അഞ്ജലി", "😀",
}

var anyText = rapid.Custom(func(t *rapid.T) string {
	switch kind := rapid.IntRange(0, 199).Draw(t, "kind"); {
	case kind == 150:
		text := rapid.SampledFrom(awkward[1:]).Draw(t, "repeated")
		return strings.Repeat(text, rapid.SampledFrom([]int{300, 31_000, 33_000, 66_000}).Draw(t, "size")/len(text))
	case kind%5 == 3:
		return rapid.String().Draw(t, "text")
	case kind%5 == 4:
		return string(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes"))
	}
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom(awkward), 0, 3).Draw(t, "words"), "")
})

// anyCandidate goes by reflection, so that a new field cannot be forgotten.
var anyCandidate = rapid.Custom(func(t *rapid.T) (c result.Candidate) {
	fill(t, reflect.ValueOf(&c).Elem())
	return c
})

func fill(t *rapid.T, v reflect.Value) {
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			fill(t, v.Field(i))
		}
	case reflect.Slice:
		n := rapid.IntRange(0, 3).Draw(t, "length")
		v.Set(reflect.MakeSlice(v.Type(), n, n))
		for i := range n {
			fill(t, v.Index(i))
		}
	default:
		v.SetString(anyText.Draw(t, "value"))
	}
}

// requireSameAsGo compares with an html/template that package render has not
// touched. Where that fails, so must the worker.
func requireSameAsGo(t fataler, text string, w *render.Worker, c result.Candidate) {
	t.Helper()
	page := result.NewPage(exam, fields)
	page.Candidate = c
	var want bytes.Buffer
	wantErr := template.Must(template.New("").Parse(text)).Execute(&want, page)
	packed, plain, err := w.HTML(&c)
	if (err != nil) != (wantErr != nil) {
		t.Fatalf("%s\nerror %v, want %v", text, err, wantErr)
	}
	if err == nil {
		requireBoth(t, text, packed, plain, want.Bytes())
	}
}

func requireBoth(t fataler, what string, packed, plain, want []byte) {
	t.Helper()
	got, err := inflate(packed)
	if err != nil || !bytes.Equal(got, want) || !bytes.Equal(plain, want) {
		t.Fatalf("%s\ninflated %.900q (%v)\nplain    %.900q\nwant     %.900q", what, got, err, plain, want)
	}
}

// tunedTemplates all run on the tuned path.
var tunedTemplates = map[string]string{
	"text":      `{{.Name}}<title>{{.Number}}</title><textarea>{{.Total}}</textarea><!-- {{.Name}} -->a < b`,
	"attribute": `<p title="{{.Name}}" class='{{.Status}}' id={{.Key}} {{.Result}}=1 lang={{.Exam.Lang}} title="{{.Exam.Words.total}}">`,
	"address":   `<a href="{{.Name}}"><a href="/r/{{.Key}}?n={{.Number}}#{{.Total}}"><a href={{.Result}}><img srcset="{{.Name}}" src="{{.Exam.Logo}}"><a href="{{.Exam.BasePath}}">`,
	"script":    "<script>f({{.Name}}, '{{.Key}}', /{{.Total}}/, `{{.Result}}`, {{len .Subjects}}, {{not .Name}}, {{.Exam.Text}})</script><p onclick=\"f({{.Name}}, '{{.Key}}')\">",
	"style":     `<style>p{color:{{.Name}};content:"{{.Key}}";background:url({{.Total}})}</style><p style="width:{{.Total}}px">`,
	"meta":      `<meta http-equiv=refresh content="0; url={{.Name}}"><meta name=description content="{{.Name}}">`,
	"escapers":  `{{.Name | html}}{{html .Key}}<a href="?q={{.Name | urlquery}}&r={{urlquery .Key}}">{{js .Name}}{{.Exam.Words.total | html}}`,
	"constants": `{{.Exam.Title}}{{.Exam.Text.total}}{{.Exam.Text.none}}{{.Exam.Words.total}}{{if .Exam.Trial}}{{.Subjects}}{{else}}{{1.5}}{{'a'}}{{end}}{{printf "%5s" .Exam.Lang}}{{with .Exam}}{{.Title}}{{$.Name}}{{end}}`,
	"words":     `{{index .Exam.Text .Status}}{{index .Exam.Words .Status}}{{or .Name .Exam.Words.total}}{{or .Exam.Text.none .Total "-"}}{{and .Subjects .Name | not}}`,
	"columns":   `{{.Field "SCHOOL"}}{{.Field "Physics"}}{{"Physics Theory" | .Field}}{{range .Details}}{{$.Field .Label}}{{end}}{{.Candidate.Name}}`,
	"branches":  `{{if eq .Result "Passed" "78"}}a{{else if lt .Name .Key}}b{{else if ge (len .Name) 3}}c{{end}}{{with .Total}}{{.}}{{else with .Name}}{{.}}{{else}}none{{end}}`,
	"loops":     `{{range $i, $s := .Subjects}}{{if $i}}, {{end}}{{range .Parts}}{{if not .Mark}}{{continue}}{{end}}{{$s.Name}}{{$i}}{{if .Max}}{{break}}{{end}}.{{else}}{{.Mark}}{{end}}{{else}}none{{end}}`,
	"unrolled":  `{{range $k, $v := .Exam.Text}}{{if eq $k $.Status}}{{break}}{{end}}{{$v}}{{end}}{{range $i := 3}}{{if eq $i (len $.Details)}}{{continue}}{{end}}{{.}}{{end}}{{range 0}}a{{else}}b{{end}}`,
	"variables": `{{$best := ""}}{{$any := false}}{{range .Subjects}}{{$old := $best}}{{if gt .Mark $best}}{{$best = .Mark}}{{$any = true}}{{end}}{{$old}}{{end}}{{$best}}{{$any}}`,
	"records":   `{{if .Subjects}}{{$s := index .Subjects 0}}{{range .Subjects}}{{$t := $s}}{{$s = .}}{{$t.Name}}{{end}}{{$s.Mark}}{{end}}{{range or .Details .Legend}}{{.Label}}{{end}}`,
	"calls":     `{{define "v"}}{{.}}{{end}}{{define "w"}}{{template "v" $.Name}}{{end}}{{template "w" .}}<a title="{{template "w" .}}" href="?{{template "v" .Key}}">{{block "b" .Exam}}{{.Title}}{{end}}{{template "v"}}`,
	"optional":  `{{define "n"}}{{if .}}{{.Name}}{{else}}nobody{{end}}{{end}}{{template "n" .}}{{template "n"}}`,
	"labels":    `{{range .Subjects}}<td title="{{.Name}}" id={{.Name}}><a href="{{.Name}}">{{.Name}}{{.Max}}<script>f({{.Name}})</script>{{end}}{{.Result}}`,
	"failing":   `{{(index .Subjects 1).Name}}{{slice .Number 1 3}}{{slice .Key 2}}`,
	"piped":     `{{(index .Subjects 2).Name | or .Exam.Title}}`,
	"printf":    `{{printf "%s: %3d %v" .Name (len .Subjects) (not .Key)}}{{print .Name 1 2}}{{.Key | printf "%q" | println}}`,
	"far":       `<h1 class="heading">{{.Name}}` + strings.Repeat("<p>filler</p>", 2400) + `{{if .Total}}<h1 class="heading">{{end}}{{.Name}}`,
}

// slowTemplates run on the plain path because of their second line.
var slowTemplates = map[string]string{
	"list":      "a\n{{.Subjects}}",
	"script":    "<script>\nconst result = {{.Candidate}}</script>",
	"recursion": "{{define \"r\"}}{{if .}}\n{{template \"r\" slice . 0 0}}{{end}}{{end}}{{template \"r\" .Name}}",
	"mixed":     "{{$x := 1}}{{if .Name}}\n{{$x = .Name}}{{end}}{{$x}}",
	"counting":  "a\n{{range len .Subjects}}*{{end}}",
	"else":      "{{range .Subjects}}\n{{range .Parts}}{{else}}{{break}}{{end}}{{.Name}}{{end}}",
}

// awkwardSamples make labels of values that need escaping.
func awkwardSamples() []result.Candidate {
	samples := english.candidates(1, 3)
	for _, text := range awkward {
		samples[0].Subjects = append(samples[0].Subjects, result.Subject{Name: text, Mark: "78"})
	}
	return samples
}

func TestTemplatesWriteWhatGoWrites(t *testing.T) {
	for _, templates := range []map[string]string{tunedTemplates, slowTemplates} {
		for name, text := range templates {
			t.Run(name, func(t *testing.T) {
				worker := newWorker(t, parse(t, text), awkwardSamples())
				rapid.Check(t, func(t *rapid.T) { requireSameAsGo(t, text, worker, anyCandidate.Draw(t, "candidate")) })
			})
		}
	}
}

func TestJSONIsWhatGoWrites(t *testing.T) {
	parsed := parse(t, "page")
	rapid.Check(t, func(t *rapid.T) {
		candidates := rapid.SliceOfN(anyCandidate, 2, 4).Draw(t, "candidates")
		worker := newWorker(t, parsed, candidates[1:])
		for _, c := range candidates {
			var want bytes.Buffer
			encoder := json.NewEncoder(&want)
			encoder.SetEscapeHTML(false)
			if err := encoder.Encode(c); err != nil {
				t.Fatal(err)
			}
			packed, plain, err := worker.JSON(&c)
			if err != nil {
				t.Fatal(err)
			}
			requireBoth(t, "JSON", packed, plain, bytes.TrimSuffix(want.Bytes(), []byte("\n")))
		}
	})
}

// Many different runs of labels fill the tables that hold labels and joints.
func TestHundredsOfSubjectsPassCompare(t *testing.T) {
	candidates := english.candidates(1, 120)
	for i := range candidates {
		for k := range 60 {
			name := "Paper " + strconv.Itoa((i*k+k*k)%230)
			candidates[i].Subjects = append(candidates[i].Subjects, result.Subject{Name: name, Mark: []string{"", "", "7"}[(i+k)%3]})
		}
	}
	worker := newWorker(t, builtIn(t), candidates[:90])
	for i := range candidates {
		if err := worker.Compare(&candidates[i]); err != nil {
			t.Fatal(err)
		}
	}
}

func TestRealTemplatesPassCompare(t *testing.T) {
	for name, load := range realTemplates {
		t.Run(name, func(t *testing.T) {
			worker := newWorker(t, load(t), english.candidates(1, 20))
			rapid.Check(t, func(t *rapid.T) {
				c := anyCandidate.Draw(t, "candidate")
				if err := worker.Compare(&c); err != nil {
					t.Fatal(err)
				}
			})
		})
	}
}

var realTemplates = map[string]func(testing.TB) *render.Template{"built-in": builtIn, "portal": portal}
