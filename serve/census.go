package serve

import (
	"errors"
	"sync"
	"sync/atomic"
	"time"
)

// censusPatience is how long a miss waits for the count of a folder's files.
const censusPatience = 2 * time.Second

var errUncounted = errors.New("the folder's files are still being counted")

// A census finds out whether a folder has all of its results. Until it has, as
// while it is being copied in, a missing file does not mean "not found".
type census struct {
	whole atomic.Bool

	mu     sync.Mutex
	latest *count
}

// A count is one pass over the folder. Its other fields are set before done closes.
type count struct {
	done  chan struct{}
	err   error
	stale time.Time
}

// awaitWhole returns nil if the edition has all of its results.
func (e *edition) awaitWhole() error {
	c := e.currentCount()
	select {
	case <-c.done:
		return c.err
	case <-time.After(censusPatience):
		return errUncounted
	}
}

func (e *edition) currentCount() *count {
	e.census.mu.Lock()
	defer e.census.mu.Unlock()
	if c := e.census.latest; c != nil && !c.outdated() {
		return c
	}
	c := &count{done: make(chan struct{})}
	e.census.latest = c
	go func() {
		defer close(c.done)
		start := time.Now()
		c.err = e.use(e.site.CheckWhole)
		e.census.whole.Store(c.err == nil)
		// Counting takes at most a fifth of one core.
		c.stale = time.Now().Add(4 * time.Since(start))
	}()
	return c
}

func (c *count) outdated() bool {
	select {
	case <-c.done:
		return c.err != nil && time.Now().After(c.stale)
	default:
		return false
	}
}
