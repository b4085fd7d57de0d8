package poll

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

// The file has three records, each in a disk block of its own. Votes go to
// one, the one before may still be on its way to the disk, and the third is
// safe from any torn write. The largest sound record is the count.
const (
	fileFormat   = 1
	records      = 3
	blockSize    = 4096
	recordHead   = "precook poll, format %04d"
	recordFormat = recordHead + ", votes %019d and %019d, check "
	recordSize   = len("precook poll, format 0000, votes  and , check 00000000\n") + 2*19
	syncInterval = 250 * time.Millisecond
)

// recordOffset skips the file's first byte, which the lock makes unreadable on Windows.
func recordOffset(record int) int64 {
	return int64(1 + record*blockSize)
}

func formatRecord(totals Counts) []byte {
	record := fmt.Appendf(make([]byte, 0, recordSize), recordFormat, fileFormat, totals[0], totals[1])
	return fmt.Appendf(record, "%08x\n", crc32.ChecksumIEEE(record))
}

type fileStore struct {
	file    *os.File
	lock    *flock.Flock
	stop    chan struct{}
	syncing sync.WaitGroup

	mu      sync.Mutex
	totals  Counts
	record  int
	dirty   bool
	syncErr error
}

func openFile(path string) (*fileStore, Counts, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return nil, Counts{}, fmt.Errorf("cannot keep the poll's votes: %w\n  name a file in a folder that you may write to", err)
	}
	f := &fileStore{file: file, lock: flock.New(path), stop: make(chan struct{})}
	if err := f.load(); err != nil {
		f.lock.Close()
		file.Close()
		return nil, Counts{}, fmt.Errorf("%s: %w", path, err)
	}
	if folder, err := os.Open(filepath.Dir(path)); err == nil {
		_ = folder.Sync() // makes a new file's name durable, where the system offers that
		folder.Close()
	}
	f.syncing.Go(f.keepSyncing)
	return f, f.totals, nil
}

func (f *fileStore) load() error {
	if locked, err := f.lock.TryLock(); err != nil {
		return err
	} else if !locked {
		return errors.New("another precook is counting votes in this file\n  stop it, or let the servers share a count with --poll redis://HOST")
	}
	info, err := f.file.Stat()
	if err == nil && info.Size() > 0 {
		f.totals, f.record, err = readTotals(f.file)
	}
	if err != nil {
		return err
	}
	return f.writeAll()
}

// readTotals also says which record held them.
func readTotals(file io.ReaderAt) (totals Counts, newest int, err error) {
	found, format := false, fileFormat
	for record := range records {
		text := make([]byte, recordSize)
		if _, err := file.ReadAt(text, recordOffset(record)); err != nil && err != io.EOF {
			return totals, 0, err
		}
		var read Counts
		_, _ = fmt.Sscanf(string(text), recordFormat, &format, &read[0], &read[1]) // the comparison judges it
		if string(text) == string(formatRecord(read)) && (!found || read[0]+read[1] > totals[0]+totals[1]) {
			totals, newest, found = read, record, true
		}
	}
	switch {
	case found:
		return totals, newest, nil
	case format != fileFormat:
		return totals, 0, fmt.Errorf("the votes are in format %d, and this precook reads format %d\n  install a newer precook", format, fileFormat)
	}
	return totals, 0, errors.New("this is not a file of votes, or it is damaged\n  precook will not overwrite it; give --poll another name")
}

// writeAll leaves the newest record for last, so that one is sound throughout.
func (f *fileStore) writeAll() error {
	for range records {
		f.record = (f.record + 1) % records
		if _, err := f.file.WriteAt(formatRecord(f.totals), recordOffset(f.record)); err != nil {
			return err
		}
		if err := f.file.Sync(); err != nil {
			return err
		}
	}
	return nil
}

func (f *fileStore) add(votes Counts) (Counts, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if votes == (Counts{}) || f.syncErr != nil {
		return f.totals, f.syncErr
	}
	totals := f.totals.plus(votes)
	if _, err := f.file.WriteAt(formatRecord(totals), recordOffset(f.record)); err != nil {
		return f.totals, err
	}
	f.totals, f.dirty = totals, true
	return totals, nil
}

func (f *fileStore) keepSyncing() {
	ticker := time.NewTicker(syncInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			f.sync()
		case <-f.stop:
			return
		}
	}
}

// sync lets votes go on, into the next record, while the disk works.
func (f *fileStore) sync() {
	f.mu.Lock()
	due := f.dirty || f.syncErr != nil
	if f.dirty {
		f.record, f.dirty = (f.record+1)%records, false
	}
	f.mu.Unlock()
	if due {
		err := f.file.Sync()
		f.mu.Lock()
		f.syncErr = err
		f.mu.Unlock()
	}
}

func (f *fileStore) close() error {
	close(f.stop)
	f.syncing.Wait()
	return errors.Join(f.writeAll(), f.file.Close(), f.lock.Close())
}
