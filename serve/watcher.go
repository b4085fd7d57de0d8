package serve

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"precook/output"
)

const (
	watchInterval = output.NoticeTime / 4
	// reopenInterval spaces the tries at a site that has not visibly changed.
	reopenInterval = time.Second / 2
	// swapPatience is how long a request waits between the two renames of a swap.
	swapPatience = 2 * time.Second
)

// A view is the site and its hold at one moment.
type view struct {
	seen    time.Time
	edition *edition
	hold    *output.Hold
	carried bool  // the hold's file went away with the site
	holding *page // with the opening time filled in
}

// closed reports whether visitors get only the holding page.
func (v *view) closed() bool {
	return v.edition.site == nil || v.hold != nil && v.hold.Closed(time.Now())
}

// A watcher follows the site's path and its hold file.
type watcher struct {
	name, path string // as the user gave it, and absolute
	preload    bool
	log        func(format string, args ...any)
	latest     atomic.Pointer[view]
	broken     atomic.Bool // the edition fails, and nothing better opens

	mu        sync.Mutex
	tried     stamp
	triedAt   time.Time
	failure   string // why the last try failed
	announced string // the hold, as last logged
	stopped   bool
}

func newWatcher(name string, preload bool, log func(string, ...any)) (*watcher, error) {
	path, err := filepath.Abs(name)
	if err != nil {
		return nil, err
	}
	w := &watcher{name: name, path: path, preload: preload, log: log}
	seen := time.Now()
	e, err := w.open(noEdition())
	if errors.Is(err, fs.ErrNotExist) || err != nil && isEmptyFolder(path) {
		log("There is no site at %s yet. Visitors get a holding page until it is built or copied there.", name)
		e, w.failure = noEdition(), err.Error()
	} else if err != nil {
		return nil, err
	}
	w.publish(&view{}, e, seen)
	return w, nil
}

func isEmptyFolder(path string) bool {
	entries, err := os.ReadDir(path)
	return err == nil && len(entries) == 0
}

// acquire returns a view no older than output.NoticeTime, however far the
// watching has fallen behind. The caller releases its edition.
func (w *watcher) acquire() *view {
	for {
		v := w.latest.Load()
		if time.Since(v.seen) >= output.NoticeTime {
			v = w.refreshSince(time.Now().Add(-watchInterval))
		}
		if v.edition.acquire() {
			return v
		}
	}
}

func (w *watcher) refresh() {
	w.refreshSince(time.Now())
}

// refreshSince returns a view that was taken after a given time.
func (w *watcher) refreshSince(since time.Time) *view {
	w.mu.Lock()
	defer w.mu.Unlock()
	old := w.latest.Load()
	if old.seen.After(since) || w.stopped {
		return old
	}
	seen := time.Now()
	e := w.follow(old.edition)
	v := w.publish(old, e, seen)
	if e != old.edition {
		old.edition.retire()
	}
	return v
}

// follow returns the edition to serve from now on.
func (w *watcher) follow(current *edition) *edition {
	doubtful := w.failure != "" || current.failing.Load()
	if stampOf(w.path).equal(w.tried) && (!doubtful || time.Since(w.triedAt) < reopenInterval) {
		return current
	}
	next, err := w.open(current)
	w.broken.Store(err != nil && current.failing.Load())
	if err == nil {
		w.failure = ""
		return next
	}
	// A swap by two renames leaves nothing there for a moment.
	if w.failure != err.Error() && !errors.Is(err, fs.ErrNotExist) {
		w.log("The new site does not open, so it is not being served: %v", err)
	}
	w.failure = err.Error()
	return current
}

func (w *watcher) open(current *edition) (*edition, error) {
	w.tried, w.triedAt = stampOf(w.path), time.Now()
	e, err := openEdition(w.path, w.tried)
	if err != nil {
		return nil, err
	}
	if !stampOf(w.path).equal(w.tried) {
		w.tried = stamp{} // it may be either of two editions, so look again
	}
	isNews := !e.stamp.equal(current.stamp) || e.manifest.Digest != current.manifest.Digest
	if isNews {
		w.log("Serving %s: %s.", w.name, e)
		if e.stamp.folder {
			e.currentCount() // so that the first miss need not wait for it
		}
		if e.manifest.Trial {
			w.log("This is a trial site, built with --limit. Most candidates are not in it.")
		}
	}
	if w.preload {
		go e.preload(w.log, isNews)
	}
	return e, nil
}

// publish reads the hold after the edition was opened, so that a hold placed
// before a swap binds the new edition from its first request.
func (w *watcher) publish(old *view, e *edition, seen time.Time) *view {
	v := &view{seen: seen, edition: e, holding: old.holding}
	v.hold, v.carried = w.holdOn(e, old)
	if e != old.edition || !opensAt(v.hold).Equal(opensAt(old.hold)) {
		v.holding = holdingPage(e.holding, opensAt(v.hold))
	}
	w.latest.Store(v)
	if state := describeHold(v.hold); state != w.announced {
		if w.announced != "" || state != "open" {
			w.log("The site is %s.", state)
		}
		w.announced = state
	}
	return v
}

// holdOn does not take it for a release when a hold's file vanishes along with
// the site, whose edition is still open here: their folder may have been moved.
func (w *watcher) holdOn(e *edition, old *view) (hold *output.Hold, carried bool) {
	hold = output.ReadHold(w.path)
	if hold == nil && w.failure != "" && e.realPath != "" {
		hold = output.ReadHold(e.realPath) // a link may lead elsewhere by now
	}
	if hold != nil || old.hold == nil || e.site == nil {
		return hold, false
	}
	if e == old.edition && (old.carried || w.tried.info == nil) || stampOf(w.path).info == nil {
		return old.hold, true
	}
	return nil, false
}

// replacement is called when an edition could not answer. It reports whether
// another has taken its place.
func (w *watcher) replacement(e *edition, cause error) bool {
	if cause != errReplaced {
		e.failing.Store(true)
	}
	for start := time.Now(); ; time.Sleep(5 * time.Millisecond) {
		if w.refreshSince(time.Now()).edition != e {
			return true
		}
		if cause != errReplaced || foldersStayOpen || time.Since(start) > swapPatience {
			return false
		}
	}
}

func (w *watcher) close() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.stopped = true
	old := w.latest.Load()
	w.latest.Store(&view{edition: noEdition(), holding: old.holding})
	<-old.edition.retire()
}
