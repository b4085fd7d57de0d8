package render

import (
	"errors"
	"html/template"
	"io"
	"regexp"
	"strconv"
	"strings"
	"text/template/parse"
	"unicode/utf8"

	"precook/generator/check"
)

// A source is the text of a template file.
type source struct{ file, text string }

// rootName stands for the file in Go's messages, where a real path's colons
// and percent signs would be misread.
const rootName = "(page)"

func newSource(file, text string) source {
	return source{file, strings.TrimPrefix(text, "\uFEFF")} // Notepad's mark
}

func (s source) parse() (*template.Template, error) { return template.New(rootName).Parse(s.text) }

// load parses, checks and escapes a template that will be given such data.
func (s source) load(data any) (*template.Template, *findings, error) {
	if problem := s.checkEncoding(); problem != nil {
		return nil, nil, problem
	}
	html, err := s.parse()
	if err != nil {
		return nil, nil, s.explain(err)
	}
	if html.Tree == nil || parse.IsEmptyTree(html.Tree.Root) {
		return nil, nil, s.problem(0, "the template writes nothing", "write the page outside any {{define}}, or delete the file to use the built-in page")
	}
	found := checkTypes(s, html, data)
	if found.mistake != nil {
		return nil, nil, found.mistake
	}
	if err := escape(html); err != nil {
		return nil, nil, s.explain(err)
	}
	return html, found, nil
}

func (s source) checkEncoding() *check.Problem {
	for at, r := range s.text {
		if r == 0 || r == utf8.RuneError && !strings.HasPrefix(s.text[at:], string(utf8.RuneError)) {
			return s.problem(parse.Pos(at), "the template is not UTF-8 text", "save it again with the encoding UTF-8")
		}
	}
	return nil
}

// escape makes html/template add its escapers to the parse trees, which it
// does only when first executed.
func escape(html *template.Template) error {
	if refusal, ok := errors.AsType[*template.Error](html.Execute(closedWriter{}, nil)); ok {
		return refusal
	}
	return nil
}

type closedWriter struct{}

func (closedWriter) Write([]byte) (int, error) { return 0, io.ErrClosedPipe }

// escapedTrees returns the escaped parse trees of the page and what it calls.
//
// A template that is called inside a tag or a script is escaped as a copy
// under a longer name, which html/template does not show. It will use a
// template that already has that name, so each round supplies those it missed.
func (s source) escapedTrees() (map[string]*parse.Tree, error) {
	const copyMark = "$htmltemplate_"
	copies := map[string]string{}
	for {
		html, err := s.parse()
		if err != nil {
			return nil, err
		}
		for name, original := range copies {
			if _, err := html.AddParseTree(name, html.Lookup(original).Tree.Copy()); err != nil {
				return nil, err
			}
		}
		if err := escape(html); err != nil {
			return nil, err
		}
		trees := treesOf(html)
		known := len(copies)
		for _, tree := range trees {
			visit(tree.Root, func(node parse.Node) {
				if call, ok := node.(*parse.TemplateNode); ok && trees[call.Name] == nil {
					if original, _, _ := strings.Cut(call.Name, copyMark); trees[original] != nil {
						copies[call.Name] = original
					}
				}
			})
		}
		if len(copies) == known {
			return trees, nil
		}
	}
}

func treesOf(html *template.Template) map[string]*parse.Tree {
	trees := map[string]*parse.Tree{}
	for _, t := range html.Templates() {
		if t.Tree != nil {
			trees[t.Name()] = t.Tree
		}
	}
	return trees
}

// visit calls f for a node and everything in it.
func visit(node parse.Node, f func(parse.Node)) {
	var inner []parse.Node
	switch node := node.(type) {
	case *parse.ListNode:
		if node == nil {
			return
		}
		inner = node.Nodes
	case *parse.PipeNode:
		if node == nil {
			return
		}
		for _, command := range node.Cmds {
			inner = append(inner, command.Args...)
		}
	case *parse.ActionNode:
		inner = []parse.Node{node.Pipe}
	case *parse.TemplateNode:
		inner = []parse.Node{node.Pipe}
	case *parse.ChainNode:
		inner = []parse.Node{node.Node}
	case *parse.IfNode:
		inner = []parse.Node{node.Pipe, node.List, node.ElseList}
	case *parse.WithNode:
		inner = []parse.Node{node.Pipe, node.List, node.ElseList}
	case *parse.RangeNode:
		inner = []parse.Node{node.Pipe, node.List, node.ElseList}
	}
	f(node)
	for _, node := range inner {
		visit(node, f)
	}
}

// reassigned returns the names of the variables that are given a second value.
func reassigned(tree *parse.Tree) map[string]bool {
	names := map[string]bool{}
	visit(tree.Root, func(node parse.Node) {
		if pipe, ok := node.(*parse.PipeNode); ok && pipe.IsAssign {
			for _, variable := range pipe.Decl {
				names[variable.Ident[0]] = true
			}
		}
	})
	return names
}

func (s source) problem(at parse.Pos, text, hint string) *check.Problem {
	line := 1 + strings.Count(s.text[:min(int(at), len(s.text))], "\n")
	return &check.Problem{Code: "template", At: check.Place{File: s.file, Line: line}, Text: text, Hint: hint}
}

var goMessage = regexp.MustCompile(`(?s)^template: [^:]*:(\d+):(?:\d+:)? (?:executing "[^"]*" )?(.*)$`)

// explain turns an error of html/template into a problem with its place.
func (s source) explain(err error) *check.Problem {
	if refusal, ok := errors.AsType[*template.Error](err); ok {
		return s.explainRefusal(refusal)
	}
	problem := s.problem(0, err.Error(), "check the {{ }} on that line")
	problem.At.Line = 0
	if match := goMessage.FindStringSubmatch(problem.Text); match != nil {
		problem.At.Line, _ = strconv.Atoi(match[1])
		problem.Text = strings.ReplaceAll(match[2], "at "+rootName+":", "on line ")
	}
	switch text := problem.Text; {
	case text == "unexpected EOF":
		problem.Text, problem.Hint = "the template ends inside an if, a with, a range or a define", "add the missing {{end}}"
	case strings.HasSuffix(text, "not defined") && strings.HasPrefix(text, "function"):
		problem.Hint = "a value's name begins with a dot, as in {{.Name}}"
	case strings.Contains(text, "out of range"):
		problem.Hint = "not every result is that long: test first, as in {{if gt (len .Subjects) 2}}"
	}
	return problem
}

// explainRefusal is for HTML that cannot be escaped safely.
func (s source) explainRefusal(refusal *template.Error) *check.Problem {
	const hint = "close every tag, quotation mark, comment and script"
	problem := s.problem(0, refusal.Description, hint)
	switch refusal.ErrorCode {
	case template.ErrEndContext:
		return s.problem(parse.Pos(len(strings.TrimSpace(s.text))), "the page ends inside a tag, a comment, a script or a style", hint)
	case template.ErrBranchEnd:
		problem.Text = "one branch leaves a tag, a quotation mark or a script open, and the other does not"
	case template.ErrNoSuchTemplate:
		problem.Hint = "correct the name, or add a {{define}} for it to this file"
	case template.ErrAmbigContext:
		problem.Hint = "write the whole address inside each branch of the {{if}} before it"
	case template.ErrPredefinedEscaper:
		problem.Hint = "leave it out: values are escaped for you"
	case template.ErrBadHTML:
		problem.Text = "a tag is malformed: " + refusal.Description
	}
	if problem.At.Line = refusal.Line; refusal.Node != nil {
		problem.At = s.problem(refusal.Node.Position(), "", "").At
	} else if refusal.Line == 0 {
		problem.At.Line = s.lineQuotedIn(refusal.Description)
	}
	return problem
}

var lastQuote = regexp.MustCompile(`"(?:[^"\\]|\\.)*"$`)

// lineQuotedIn finds the text that a message with no place ends by quoting.
// It returns 0 unless that text is in one place only.
func (s source) lineQuotedIn(message string) int {
	quoted, err := strconv.Unquote(lastQuote.FindString(message))
	if err != nil || strings.Count(s.text, quoted) != 1 {
		return 0
	}
	return s.problem(parse.Pos(strings.Index(s.text, quoted)), "", "").At.Line
}
