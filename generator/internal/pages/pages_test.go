package pages

import (
	"bytes"
	"testing"

	"precook/generator/internal/render"
	"precook/generator/internal/result"
)

func TestBuiltInPagesRender(t *testing.T) {
	s, err := Load(Options{})
	if err != nil {
		t.Fatal(err)
	}
	file, text := s.ResultTemplate()
	page := result.NewPage(s.Exam(), nil)
	page.Name = "Anjali K Nair"
	html, err := render.Page(file, text, page)
	if err != nil || !bytes.Contains(html, []byte(page.Name)) {
		t.Fatalf("%v\n%s", err, html)
	}
	if files, err := s.Files(Site{}); err != nil || len(files) < 3 {
		t.Fatal(len(files), err)
	}
}
