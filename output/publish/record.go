package publish

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"
)

// Files in a record's folder.
const (
	sentFile     = "sent"     // pairs of hashes: an object's version, and its meaning
	unpurgedFile = "unpurged" // names changed by runs that did not finish, one a line
	pairSize     = 2 * len(hash{})
)

// A record remembers what was sent to one target. It lies in the user's cache
// folder, far from any web root. The zero value remembers nothing.
type record struct {
	folder string
	lock   *flock.Flock
	sent   *os.File
}

// versionOf names one upload of an object, so that the record is not believed
// about an object that was replaced from elsewhere.
func versionOf(name, etag string) hash {
	return hashOf(nil, name, strings.Trim(etag, `"`))
}

func (j *job) openRecord(target string) (*record, error) {
	cache, err := os.UserCacheDir()
	r := &record{folder: filepath.Join(cache, "precook", "publish", fmt.Sprintf("%x", hashOf(nil, target)))}
	if err == nil {
		err = os.MkdirAll(r.folder, 0o700)
	}
	locked := false
	if err == nil {
		r.lock = flock.New(filepath.Join(r.folder, "lock"))
		locked, err = r.lock.TryLock()
	}
	switch {
	case err != nil:
		j.warn("cannot keep a record of what is sent, so the next run will ask about every object: %v", err)
		return &record{}, nil
	case !locked:
		return nil, errors.New("another precook is publishing to the same place\n  wait for it to finish, then run this again")
	}
	return r, nil
}

func (r *record) read(name string) []byte {
	if r.folder == "" {
		return nil
	}
	content, _ := os.ReadFile(filepath.Join(r.folder, name))
	return content
}

// known maps versions to meanings. A torn or damaged pair matches no object.
func (r *record) known() map[hash]hash {
	pairs := r.read(sentFile)
	known := make(map[hash]hash, len(pairs)/pairSize)
	for ; len(pairs) >= pairSize; pairs = pairs[pairSize:] {
		known[hash(pairs)] = hash(pairs[pairSize/2:])
	}
	return known
}

func (r *record) unpurged() []string {
	return slices.DeleteFunc(strings.Split(string(r.read(unpurgedFile)), "\n"), func(name string) bool { return !isPublished(name) })
}

// begin forgets every object that is about to change. New metadata on the same
// bytes keeps the ETag, so after a kill its old pair would still match.
func (r *record) begin(unchanged []*object, purge []string) (err error) {
	if r.folder == "" {
		return nil
	}
	pairs := make([]byte, 0, len(unchanged)*pairSize)
	for _, o := range unchanged {
		pairs = append(append(pairs, o.version[:]...), o.have[:]...)
	}
	err = cmp.Or(r.replace(unpurgedFile, []byte(strings.Join(purge, "\n"))), r.replace(sentFile, pairs))
	if err == nil {
		r.sent, err = os.OpenFile(filepath.Join(r.folder, sentFile), os.O_WRONLY|os.O_APPEND, 0)
	}
	if err != nil {
		return fmt.Errorf("cannot write the record of what is sent, so nothing was sent: %w\n  free some space, or remove that folder", err)
	}
	return nil
}

func (r *record) replace(name string, content []byte) error {
	path := filepath.Join(r.folder, name)
	file, err := os.OpenFile(path+".new", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	if err := cmp.Or(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

// add may be called from many goroutines. A lost pair costs one request later.
func (r *record) add(version, meaning hash) {
	if r.sent != nil {
		_, _ = r.sent.Write(append(version[:], meaning[:]...))
	}
}

func (r *record) finish() {
	if r.folder != "" {
		_ = os.Remove(filepath.Join(r.folder, unpurgedFile))
	}
}

func (r *record) close() {
	if r.folder != "" {
		r.sent.Close()
		_ = r.lock.Unlock()
	}
}
