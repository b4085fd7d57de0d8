package pages

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tdewolff/minify/v2/css"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"precook/templates"
)

const (
	maxTextSize     = 4 << 20
	maxIncludeDepth = 8
)

var (
	includeAction = regexp.MustCompile(`\{\{\s*include\s+"([^"]*)"\s*\}\}`)
	lineBreak     = regexp.MustCompile(`\s*\n\s*`)
)

// A folder is a board's template folder, or "", laid over the built-in files.
type folder string

// A source is the text of one file.
type source struct {
	file string // as messages name it
	text string
	own  bool // the board's, not built in
}

func openFolder(dir string) (folder, error) {
	if dir == "" {
		return "", nil
	}
	const hint = "name the folder that holds result.html"
	info, err := os.Stat(dir)
	if err != nil {
		return "", problem("template", dir, hint, "cannot open the template folder: %v", cause(err))
	}
	if !info.IsDir() {
		return "", problem("template", dir, hint, "this is a file, not a template folder")
	}
	entries, _ := os.ReadDir(dir)
	if !slices.ContainsFunc(entries, isTemplateEntry) {
		return "", problem("template", dir, hint, "nothing in this folder has the name of a page, such as result.html or index.html")
	}
	return folder(dir), nil
}

func isTemplateEntry(entry fs.DirEntry) bool {
	_, err := fs.Stat(templates.FS(), entry.Name())
	return err == nil || entry.Name() == staticFolder
}

// read returns the board's file of that name, or else the built-in one. The
// error is fs.ErrNotExist when there is neither.
func (f folder) read(name string) (source, error) {
	if !fs.ValidPath(name) || strings.ContainsAny(name, `\:`) {
		return source{}, fs.ErrNotExist
	}
	if f != "" {
		file := filepath.Join(string(f), filepath.FromSlash(name))
		if _, err := os.Lstat(file); !errors.Is(err, fs.ErrNotExist) {
			text, err := readText("template", file)
			return source{file: file, text: text, own: true}, err
		}
	}
	text, err := fs.ReadFile(templates.FS(), name)
	return source{file: "built-in " + name, text: string(text)}, err
}

// page returns a template with each {{include "name"}} replaced by that file.
// A board's own page keeps its lines, so that messages point at the right one.
func (f folder) page(name string) (source, error) { return f.expand(name, 0) }

func (f folder) expand(name string, depth int) (source, error) {
	src, err := f.read(name)
	if err != nil {
		return src, err
	}
	if src.text, err = shrink(name, src); err != nil {
		return src, err
	}
	var out strings.Builder
	done := 0
	for _, at := range includeAction.FindAllStringSubmatchIndex(src.text, -1) {
		included := src.text[at[2]:at[3]]
		mistake := problem("template", src.file, "name a file in the template folder, or a built-in one", "cannot include %q", included)
		mistake.At.Line = 1 + strings.Count(src.text[:at[0]], "\n")
		if depth == maxIncludeDepth || out.Len() > maxTextSize {
			mistake.Hint = "a file must not include itself"
			return src, mistake
		}
		part, err := f.expand(included, depth+1)
		if errors.Is(err, fs.ErrNotExist) {
			return src, mistake
		} else if err != nil {
			return src, err
		}
		out.WriteString(src.text[done:at[0]] + part.text)
		done = at[1]
	}
	src.text = out.String() + src.text[done:]
	return src, nil
}

// shrink minifies styles and built-in markup. In built-in markup a
// line break never stands for a space.
func shrink(name string, src source) (string, error) {
	var small strings.Builder
	var err error
	switch {
	case path.Ext(name) == ".css":
		err = css.Minify(nil, &small, strings.NewReader(src.text), nil)
	case src.own:
		return src.text, nil
	default:
		return lineBreak.ReplaceAllString(src.text, ""), nil
	}
	if err != nil {
		return "", problem("template", src.file, "correct the file", "%v", err)
	}
	return small.String(), nil
}

// readText reads a file as Notepad may have saved it: UTF-8 or UTF-16.
func readText(code, file string) (string, error) {
	data, err := readFile(code, file, maxTextSize)
	if err != nil {
		return "", err
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(encoding.Nop.NewDecoder()), data)
	if err != nil || !utf8.Valid(data) {
		return "", problem(code, file, "save it again, with UTF-8 as the encoding", "the file is not UTF-8 text")
	}
	return string(data), nil
}

func readFile(code, name string, limit int64) ([]byte, error) {
	var data []byte
	file, err := os.Open(name)
	if err == nil {
		defer file.Close()
		data, err = io.ReadAll(io.LimitReader(file, limit+1))
	}
	if err != nil {
		return nil, problem(code, name, "check the file's name and place", "cannot read the file: %v", cause(err))
	}
	if int64(len(data)) > limit {
		return nil, problem(code, name, "use a smaller file", "the file is larger than %d MB", limit>>20)
	}
	return data, nil
}

// cause drops the file's name, which a problem's place already gives.
func cause(err error) error {
	if onPath, ok := errors.AsType[*fs.PathError](err); ok {
		return onPath.Err
	}
	return err
}
