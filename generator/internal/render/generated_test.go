package render_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"precook/generator/internal/render"
	"precook/generator/internal/result"
)

// An author writes random templates whose types are right.
type author struct {
	t       *rapid.T
	defined strings.Builder
	calls   int
}

// A setting is what a template can use at some point.
type setting struct {
	dot    string // "page", "subject", "part", "detail" or "text"
	inLoop bool
	depth  int
}

var textsOf = map[string][]string{
	"page":    {".Name", ".Number", ".Total", ".Result", `(.Field "School")`, ".Exam.Title"},
	"subject": {".Name", ".Mark", ".Max"},
	"part":    {".Name", ".Mark"},
	"detail":  {".Label", ".Value"},
	"text":    {"."},
}

const preamble = `{{$v := ""}}{{$i := 0}}`

func (a *author) pick(options ...string) string { return rapid.SampledFrom(options).Draw(a.t, "pick") }

// expand picks a pattern and fills its holes: @T with a text, @N a number, @C a
// condition and @B a block.
func (a *author) expand(s setting, patterns ...string) string {
	s.depth++
	var out strings.Builder
	for pattern := a.pick(patterns...); pattern != ""; pattern = pattern[1:] {
		if pattern[0] != '@' {
			out.WriteByte(pattern[0])
			continue
		}
		pattern = pattern[1:]
		out.WriteString(map[byte]func(setting) string{'T': a.text, 'N': a.number, 'C': a.condition, 'B': a.block}[pattern[0]](s))
	}
	return out.String()
}

func (a *author) text(s setting) string {
	if s.depth > 4 || rapid.IntRange(0, 2).Draw(a.t, "simple") < 2 {
		return a.pick(append(textsOf[s.dot], "$v", "$.Status", `"Passed"`, `""`, "$.Exam.Text.total")...)
	}
	return a.expand(s, "(or @T @T)", "(and @T @T @T)", "(@T | or @T)", `(printf "%s-%d" @T @N)`, "(index $.Exam.Text @T)",
		"($.Field @T)", "(slice @T 0 @N)", "(index $.Subjects @N).Name")
}

func (a *author) number(s setting) string {
	if s.depth > 4 {
		return "$i"
	}
	return a.expand(s, "0", "1", "$i", "(len @T)", "(len $.Subjects)", "(or @N @N)")
}

func (a *author) condition(s setting) string {
	if s.depth > 4 {
		return a.text(s)
	}
	compare := a.pick("eq", "ne", "lt", "le", "gt", "ge")
	return a.expand(s, "@T", "@N", "$.Details", "$.Exam.Trial", "true", "("+compare+" @T @T)", "("+compare+" @N @N)",
		"(eq @T @T @T)", "(not @C)", "(and @C @C)", "(or @C @C)", "(eq (not @C) (not @C))")
}

func (a *author) block(s setting) string {
	var out strings.Builder
	for range rapid.IntRange(1, 3).Draw(a.t, "statements") {
		out.WriteString(a.statement(s))
	}
	return out.String()
}

func (a *author) statement(s setting) string {
	kind := a.pick("if", "range", "print", "words", "with", "set", "call", "leave")
	inner := s
	switch {
	case kind == "words":
		return a.pick("<tr><td class=mark>", "</td></tr>\n", "x", "<td class=mark>Total</td>", strings.Repeat("<li>long</li>", 50))
	case kind == "set":
		return a.expand(s, "{{$v = @T}}", "{{$v := @T}}", "{{$i = @N}}")
	case kind == "leave" && s.inLoop:
		return a.expand(s, "{{if @C}}{{break}}{{end}}", "{{if @C}}<hr>{{continue}}{{end}}")
	case s.depth > 2:
	case kind == "if":
		return a.expand(s, "{{if @C}}@B{{end}}", "{{if @C}}@B{{else}}@B{{end}}", "{{if $v = @T}}@B{{else if @C}}@B{{end}}")
	case kind == "with":
		inner.dot = "text"
		return a.expand(s, "{{with @T}}", "{{with $v := @T}}") + a.expand(inner, "@B") + a.expand(s, "{{end}}", "{{else}}@B{{end}}")
	case kind == "range":
		lists := map[string]string{"$.Subjects": "subject", "$.Details": "detail", "$.Exam.Text": "text", ".Parts": "part"}
		list := a.pick("$.Subjects", "$.Details", "$.Exam.Text")
		if s.dot == "subject" {
			list = ".Parts"
		}
		names := a.pick("", "$e := ", "$i, $e := ")
		if lists[list] == "text" {
			names = a.pick("", "$v := ")
		}
		inner.dot, inner.inLoop, s.inLoop = lists[list], true, false
		if names != "" { // else would see the list in them
			return "{{range " + names + list + "}}" + a.expand(inner, "@B") + "{{end}}"
		}
		return "{{range " + list + "}}" + a.expand(inner, "@B") + a.expand(s, "{{end}}", "{{else}}@B{{end}}")
	case kind == "call":
		a.calls++
		name := a.calls
		body := a.expand(setting{dot: "page", depth: s.depth}, "@B")
		fmt.Fprintf(&a.defined, `{{define "%d"}}%s%s{{end}}`, name, preamble, body)
		return fmt.Sprintf(`{{template "%d" $}}`, name)
	}
	return a.expand(s, "{{@T}}", "<b>{{@T}}</b>", "{{@N}}", "{{not @C}}", "{{or @T @N}}", `<a href="{{@T}}">`, `<a href="/{{@T}}?q={{@T}}">`,
		`<p title="{{@T}}" id={{@T}}>`, `<script>f({{@T}}, {{@N}}, "{{@T}}")</script>`)
}

func TestGeneratedTemplatesWriteWhatGoWrites(t *testing.T) {
	var tried, tuned int
	rapid.Check(t, func(t *rapid.T) {
		a := &author{t: t}
		text := preamble + a.expand(setting{dot: "page"}, "<html>@B@B") + a.defined.String()
		parsed := parse(t, text)
		candidates := append(english.candidates(1, 1), rapid.SliceOfN(anyCandidate, 2, 4).Draw(t, "candidates")...)
		worker := workerFromAnySample(parsed, candidates)
		if tried++; worker == nil {
			return
		}
		if parsed.Slow() == nil {
			tuned++
		}
		for _, c := range candidates {
			requireSameAsGo(t, text, worker, c)
		}
	})
	if tuned < tried*2/3 {
		t.Errorf("only %d of %d templates ran on the tuned path", tuned, tried)
	}
}

// workerFromAnySample trains on the first candidate that the template does not fail for.
func workerFromAnySample(parsed *render.Template, candidates []result.Candidate) *render.Worker {
	for i := range candidates {
		if renderer, err := parsed.Prepare(candidates[i : i+1]); err == nil {
			return renderer.NewWorker()
		}
	}
	return nil
}

// FuzzTemplate wants any text either refused or rendered as Go would.
func FuzzTemplate(f *testing.F) {
	for _, templates := range []map[string]string{tunedTemplates, slowTemplates} {
		for _, text := range templates {
			f.Add(text[:min(len(text), 400)], "<O'Neil & co>")
		}
	}
	f.Fuzz(func(t *testing.T, text, value string) {
		parsed, err := render.Parse("result.html", text, exam, fields, nil)
		printsAddress := strings.Contains(text, "%p") || strings.Contains(text, "%#")
		if err != nil || parsed.Slow() != nil || printsAddress || strings.HasPrefix(text, "\uFEFF") {
			return
		}
		candidates := append(boards[1].candidates(1, 1), result.Candidate{Number: value, Name: value, Total: value, Status: result.Withheld})
		if worker := workerFromAnySample(parsed, candidates); worker != nil {
			requireSameAsGo(t, text, worker, candidates[0])
			requireSameAsGo(t, text, worker, candidates[1])
		}
	})
}
