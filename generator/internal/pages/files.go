package pages

import (
	"precook/generator/internal/render"
	"precook/generator/internal/result"
	"precook/output"
)

// A Site is what the pages need to know of a build.
type Site struct {
	Manifest       *output.Manifest
	Schools, Stats bool // whether it has those pages
}

// A File is one file of a site, under its slash-separated name.
type File struct {
	Name    string
	Content []byte
}

// Files returns a site's files other than its results. The same input gives
// the same bytes.
func (s *Set) Files(site Site) ([]File, error) {
	var files []File
	for _, name := range []string{"index.html", output.NotFoundPage, output.HoldingPage} {
		src, err := s.folder.page(name)
		if err != nil {
			return nil, err
		}
		content, err := render.Page(src.file, src.text, struct{ Exam *result.Exam }{s.exam})
		if err != nil {
			return nil, err
		}
		files = append(files, File{name, content})
	}
	return files, nil
}
