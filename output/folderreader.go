package output

import (
	"bytes"
	"io/fs"
	"os"
)

// A folderReader holds the folder open, so it keeps reading one edition when
// another is swapped in, and no link leads it outside.
type folderReader struct{ root *os.Root }

func openFolder(path string) (*folderReader, error) {
	root, err := os.OpenRoot(path)
	return &folderReader{root}, err
}

func (f *folderReader) appendFile(dst, name []byte) ([]byte, error) {
	file, err := f.root.Open(string(name))
	if err != nil {
		return dst, err
	}
	defer file.Close()
	out := bytes.NewBuffer(dst)
	_, err = out.ReadFrom(file)
	return out.Bytes(), err
}

func (f *folderReader) walk(visit func(name string) error) error {
	return fs.WalkDir(f.root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || name == zipIndexName {
			return err
		}
		return visit(name)
	})
}

func (f *folderReader) close() error {
	return f.root.Close()
}
