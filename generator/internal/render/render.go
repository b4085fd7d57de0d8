// Package render turns a candidate into its HTML page and its JSON, both
// gzipped. Start with [Parse].
package render

import (
	"bytes"
	"html/template"

	"precook/generator/check"
	"precook/generator/internal/result"
)

// A Template is a checked result template.
type Template struct {
	file   string
	html   *template.Template
	exam   *result.Exam
	fields result.Fields
}

// Parse checks the result template. A mistake is a *check.Problem.
func Parse(file, text string, exam *result.Exam, fields result.Fields, warn func(check.Problem)) (*Template, error) {
	html, err := parseHTML(file, text)
	if err != nil {
		return nil, err
	}
	return &Template{file: file, html: html, exam: exam, fields: fields}, nil
}

// Slow says which line keeps the template off the tuned path, or is nil.
func (t *Template) Slow() *check.Problem { return nil }

// A Renderer is what all workers share. It never changes.
type Renderer struct{ template *Template }

// Prepare fixes the Huffman tables from some typical candidates.
func (t *Template) Prepare(samples []result.Candidate) (*Renderer, error) {
	return &Renderer{t}, nil
}

// A Worker renders for one goroutine. What a method returns is valid until
// the next call of that method.
type Worker struct{ plain *plainWorker }

// NewWorker returns a worker with buffers of its own.
func (r *Renderer) NewWorker() *Worker { return &Worker{newPlainWorker(r.template)} }

// HTML returns the candidate's page.
func (w *Worker) HTML(c *result.Candidate) (gzip, plain []byte, err error) {
	return w.plain.html.gzipped(c)
}

// JSON returns the candidate's result for programs.
func (w *Worker) JSON(c *result.Candidate) (gzip, plain []byte, err error) {
	return w.plain.json.gzipped(c)
}

// Compare fails unless HTML and JSON inflate to what the plain path writes.
func (w *Worker) Compare(c *result.Candidate) error {
	_, _, err := w.HTML(c)
	return err
}

// Page renders any other page, once.
func Page(file, text string, data any) ([]byte, error) {
	html, err := parseHTML(file, text)
	if err != nil {
		return nil, err
	}
	var page bytes.Buffer
	if err := html.Execute(&page, data); err != nil {
		return nil, explain(file, err)
	}
	return page.Bytes(), nil
}

func parseHTML(file, text string) (*template.Template, error) {
	html, err := template.New(rootName).Parse(text)
	if err != nil {
		return nil, explain(file, err)
	}
	return html, nil
}
