package output

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/sync/errgroup"
)

// Names in the work folder. Anything else there is rubbish.
const (
	lockFile        = "lock"
	newEdition      = "new"      // being written
	readyEdition    = "ready"    // whole, and about to be the site
	previousEdition = "previous" // what the site was before
)

// A workFolder is the private folder beside a site, locked by this process.
type workFolder struct {
	site, folder string
	lock         *flock.Flock
}

// resolve follows links, so that a swap replaces the site and not a link to it.
func resolve(path string) string {
	path = absolute(path)
	if real, err := filepath.EvalSymlinks(path); err == nil {
		return real
	}
	// A link leads nowhere before the first build, and in the middle of a swap.
	target, err := os.Readlink(path)
	switch {
	case err != nil:
		return path
	case filepath.IsAbs(target):
		return filepath.Clean(target)
	}
	return filepath.Join(resolve(filepath.Dir(path)), target)
}

func absolute(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return filepath.Clean(path)
}

func workFolderOf(site string) *workFolder {
	site = resolve(site)
	return &workFolder{site: site, folder: filepath.Join(filepath.Dir(site), "."+filepath.Base(site)+".precook")}
}

func (w *workFolder) path(name string) string {
	return filepath.Join(w.folder, name)
}

// lockWork also completes a swap that was cut short.
func lockWork(site string) (*workFolder, error) {
	w := workFolderOf(site)
	locked, err := w.tryLock()
	if err != nil {
		return nil, fmt.Errorf("cannot write beside %s: %w\n  choose a place that you may write to", site, err)
	}
	if !locked {
		return nil, fmt.Errorf("another precook is building %s\n  wait for it to finish, then run this again", site)
	}
	if w.interrupted() {
		if err := rename(w.path(readyEdition), w.site); err != nil {
			w.unlock()
			return nil, err
		}
	}
	return w, nil
}

func (w *workFolder) tryLock() (bool, error) {
	if err := os.MkdirAll(filepath.Dir(w.folder), 0o777); err != nil {
		return false, err
	}
	// The site's parent may be a web root.
	if err := os.Mkdir(w.folder, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return false, err
	}
	w.lock = flock.New(w.path(lockFile))
	if locked, err := w.lock.TryLock(); !locked {
		return false, err
	}
	// The last holder may have removed the file that we opened.
	held, _ := w.lock.Stat()
	if named, err := os.Stat(w.path(lockFile)); err != nil || !os.SameFile(held, named) {
		return false, w.lock.Unlock()
	}
	return true, nil
}

// unlock leaves no folder behind unless it keeps an edition.
func (w *workFolder) unlock() {
	removed := os.Remove(w.path(lockFile)) == nil
	_ = w.lock.Unlock()
	if !removed {
		_ = os.Remove(w.path(lockFile)) // Windows removes only what nobody has open
	}
	_ = os.Remove(w.folder)
}

// interrupted reports whether a swap stopped between its two renames.
func (w *workFolder) interrupted() bool {
	return !exists(w.site) && exists(w.path(readyEdition))
}

func (w *workFolder) clear() error {
	entries, err := os.ReadDir(w.folder)
	for _, entry := range entries {
		if name := entry.Name(); name != lockFile && name != previousEdition {
			// Windows keeps an outdated edition while a server has it open.
			if failed := removeEdition(w.path(name)); name == newEdition || name == readyEdition {
				err = errors.Join(err, failed)
			}
		}
	}
	return err
}

// removeEdition gives the shards to several goroutines, since a folder site
// has a million files.
func removeEdition(path string) error {
	if info, err := os.Lstat(path); err == nil && info.IsDir() {
		var group errgroup.Group
		group.SetLimit(2 * runtime.GOMAXPROCS(0))
		_ = fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.IsDir() || !strings.Contains(name, "/") {
				return nil
			}
			group.Go(func() error { return os.RemoveAll(filepath.Join(path, name)) })
			return fs.SkipDir
		})
		_ = group.Wait() // what is left fails again below
	}
	return os.RemoveAll(path)
}

// swapIn makes an edition the site, and the site the previous edition.
func (w *workFolder) swapIn(edition string) error {
	ready, previous := w.path(readyEdition), w.path(previousEdition)
	outdated := w.path("outdated-" + strconv.FormatInt(time.Now().UnixNano(), 36))
	if err := rename(w.path(edition), ready); err != nil {
		return err
	}
	// If this one stayed, a crash could leave it posing as the edition before.
	if err := rename(previous, outdated); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return errors.Join(err, rename(ready, w.path(edition)))
	}
	if err := w.swap(ready, previous); err != nil {
		_ = rename(outdated, previous)
		_ = rename(ready, w.path(edition))
		return fmt.Errorf("could not replace the site, which is as it was: %w\n  close any program that has it open, and run this again", err)
	}
	syncFolder(filepath.Dir(w.site))
	return nil
}

func (w *workFolder) swap(ready, previous string) error {
	if !exists(w.site) {
		return rename(ready, w.site)
	}
	if exchange(ready, w.site) == nil {
		_ = rename(ready, previous) // the site is in; at worst there is no going back
		return nil
	}
	if err := rename(w.site, previous); err != nil {
		return err
	}
	if err := rename(ready, w.site); err != nil {
		return errors.Join(err, rename(previous, w.site))
	}
	return nil
}

// syncFolder makes a rename durable where the system offers that.
func syncFolder(path string) {
	if folder, err := os.Open(path); err == nil {
		_ = folder.Sync()
		folder.Close()
	}
}
