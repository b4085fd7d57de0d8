package output

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// A folderWriter creates each file as soon as a batch is given it, so it is
// its own batch.
type folderWriter struct {
	root *os.File
	// stamp is zero unless the clock would give files another time than the build's.
	stamp time.Time
}

func newFolderWriter(path string, built time.Time) (_ *folderWriter, err error) {
	w := new(folderWriter)
	if time.Since(built).Abs() > time.Minute {
		w.stamp = built
	}
	if err = os.Mkdir(path, 0o777); err == nil {
		w.root, err = os.Open(path)
	}
	return w, err
}

func (w *folderWriter) newBatch() storeBatch {
	return w
}

func (w *folderWriter) add(name, content []byte) error {
	path := func() string { return filepath.Join(w.root.Name(), string(name)) }
	err := createIn(w.root, string(name), content)
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(filepath.Dir(path()), 0o777); err == nil {
			err = createIn(w.root, string(name), content)
		}
	}
	if err == nil && !w.stamp.IsZero() {
		err = os.Chtimes(path(), w.stamp, w.stamp)
	}
	return err
}

func (w *folderWriter) flush() error {
	return nil
}

func (w *folderWriter) finish() error {
	w.close()
	return syncTree(w.root.Name())
}

func (w *folderWriter) close() {
	w.root.Close()
}
