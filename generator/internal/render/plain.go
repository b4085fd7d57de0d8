package render

import (
	"bytes"
	"encoding/json"

	"github.com/klauspost/compress/gzip"

	"precook/generator/internal/result"
)

const plainLevel = 6

// A plainWorker is the plain path: the fallback, and the reference that the
// tuned path must equal.
type plainWorker struct{ html, json plainFormat }

func newPlainWorker(t *Template) *plainWorker {
	page := result.NewPage(t.exam, t.fields)
	var w plainWorker
	w.html.write = func(out *bytes.Buffer, c *result.Candidate) error {
		page.Candidate = *c
		err := t.html.Execute(out, page)
		page.Candidate = result.Candidate{}
		if err != nil {
			problem := explain(t.file, err)
			problem.Text += ", for register number " + c.Number
			return problem
		}
		return nil
	}
	w.json.write = writeJSON
	return &w
}

func writeJSON(out *bytes.Buffer, c *result.Candidate) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(c); err != nil {
		return err
	}
	out.Truncate(out.Len() - len("\n"))
	return nil
}

// A plainFormat writes and compresses one kind of file.
type plainFormat struct {
	write        func(*bytes.Buffer, *result.Candidate) error
	text, packed bytes.Buffer
	compressor   *gzip.Writer // made at first use, since it is large
}

func (f *plainFormat) gzipped(c *result.Candidate) (packed, plain []byte, err error) {
	f.text.Reset()
	if err := f.write(&f.text, c); err != nil {
		return nil, nil, err
	}
	if f.compressor == nil {
		if f.compressor, err = gzip.NewWriterLevel(nil, plainLevel); err != nil {
			return nil, nil, err
		}
	}
	f.packed.Reset()
	f.compressor.Reset(&f.packed)
	if _, err := f.compressor.Write(f.text.Bytes()); err != nil {
		return nil, nil, err
	}
	if err := f.compressor.Close(); err != nil {
		return nil, nil, err
	}
	return f.packed.Bytes(), f.text.Bytes(), nil
}
