package output

import (
	"bytes"
	"os"
	"path/filepath"
	"time"
)

// A folderWriter creates each file as soon as a batch is given it.
type folderWriter struct {
	root string
	// stamp is zero unless the clock would give files another time than the build's.
	stamp   time.Time
	batches []*folderBatch
}

func newFolderWriter(root string, built time.Time) (*folderWriter, error) {
	w := &folderWriter{root: root}
	if time.Since(built).Abs() > time.Minute {
		w.stamp = built
	}
	return w, os.Mkdir(root, 0o777)
}

// A folderBatch keeps the folders that it last wrote to open, one for pages
// and one for JSON, which saves the kernel a walk of the path for each file.
type folderBatch struct {
	writer *folderWriter
	open   [2]struct {
		name   string
		folder *os.File
	}
}

func (w *folderWriter) newBatch() storeBatch {
	b := &folderBatch{writer: w}
	w.batches = append(w.batches, b)
	return b
}

func (b *folderBatch) add(name, content []byte) error {
	split := bytes.LastIndexByte(name, '/') + 1
	folder, err := b.folder(name[:split])
	if err != nil {
		return err
	}
	base := string(name[split:])
	if err := createIn(folder, base, content); err != nil {
		return err
	}
	if stamp := b.writer.stamp; !stamp.IsZero() {
		return os.Chtimes(filepath.Join(folder.Name(), base), stamp, stamp)
	}
	return nil
}

func (b *folderBatch) folder(name []byte) (*os.File, error) {
	slot := &b.open[0]
	if bytes.HasPrefix(name, []byte("j/")) {
		slot = &b.open[1]
	}
	if slot.folder != nil && slot.name == string(name) {
		return slot.folder, nil
	}
	slot.folder.Close()
	slot.name = string(name)
	path := filepath.Join(b.writer.root, filepath.FromSlash(slot.name))
	var err error
	if slot.folder, err = os.Open(path); os.IsNotExist(err) {
		if err = os.MkdirAll(path, 0o777); err == nil {
			slot.folder, err = os.Open(path)
		}
	}
	return slot.folder, err
}

func (b *folderBatch) flush() error {
	return nil
}

func (w *folderWriter) finish() error {
	w.close()
	return syncTree(w.root)
}

func (w *folderWriter) close() {
	for _, b := range w.batches {
		for _, slot := range b.open {
			slot.folder.Close()
		}
	}
	w.batches = nil
}
