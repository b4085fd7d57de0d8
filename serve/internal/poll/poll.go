// Package poll counts the votes of a two-way poll, in a file or in Redis.
// It keeps two numbers, and nothing about who voted.
package poll

import (
	"errors"
	"runtime"
	"strings"
	"sync"
	"time"
)

// idleInterval is how often a poll with no votes asks its store for the totals,
// which other servers may have changed.
const idleInterval = time.Second

var errClosed = errors.New("the poll is closed")

// Counts are the votes for the first and the second answer.
type Counts [2]int64

func (c Counts) plus(d Counts) Counts {
	return Counts{c[0] + d[0], c[1] + d[1]}
}

// A store is used by one goroutine.
type store interface {
	// add returns the totals once the votes would survive this process being
	// killed. Votes for which it fails do not stay counted.
	add(votes Counts) (Counts, error)
	close() error
}

// A batch is the votes that came while the one before was being stored.
type batch struct {
	votes, totals Counts
	err           error
	stored        chan struct{}
}

// A Poll may be used from many goroutines.
type Poll struct {
	store   store
	log     func(format string, args ...any)
	wake    chan struct{}
	stopped chan struct{}

	mu     sync.Mutex
	next   *batch // nil while nobody waits
	latest Counts
	closed bool
}

// Open opens the count at a redis:// or rediss:// address, or else in a file.
// Redis need not be up yet.
func Open(place string, log func(format string, args ...any)) (*Poll, error) {
	p := &Poll{log: log, wake: make(chan struct{}, 1), stopped: make(chan struct{})}
	var err error
	if strings.Contains(place, "://") {
		p.store, err = openRedis(place)
	} else {
		p.store, p.latest, err = openFile(place)
	}
	if err != nil {
		return nil, err
	}
	p.nudge()
	go p.run()
	return p, nil
}

// Add counts votes, which may be none, and returns the totals with them.
func (p *Poll) Add(votes Counts) (Counts, error) {
	p.mu.Lock()
	if p.closed {
		p.mu.Unlock()
		return Counts{}, errClosed
	}
	if p.next == nil {
		p.next = &batch{stored: make(chan struct{})}
		p.nudge()
	}
	b := p.next
	b.votes = b.votes.plus(votes)
	p.mu.Unlock()
	<-b.stored
	return b.totals, b.err
}

// Latest returns the totals as last seen, without waiting for the store.
func (p *Poll) Latest() Counts {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.latest
}

// Close stores the votes that wait, and frees the store.
func (p *Poll) Close() error {
	p.mu.Lock()
	p.closed = true
	p.mu.Unlock()
	p.nudge()
	<-p.stopped
	return p.store.close()
}

func (p *Poll) nudge() {
	select {
	case p.wake <- struct{}{}:
	default:
	}
}

func (p *Poll) run() {
	defer close(p.stopped)
	idle := time.NewTicker(idleInterval)
	defer idle.Stop()
	for closed := false; !closed; {
		select {
		case <-p.wake:
		case <-idle.C:
		}
		runtime.Gosched() // voters that are ready to run join this batch
		p.mu.Lock()
		b := p.next
		p.next, closed = nil, p.closed
		p.mu.Unlock()
		if b == nil {
			b = &batch{stored: make(chan struct{})}
		}
		p.commit(b)
	}
}

func (p *Poll) commit(b *batch) {
	defer close(b.stored)
	if b.totals, b.err = p.store.add(b.votes); b.err != nil {
		p.log("Votes cannot be counted just now: %v", b.err)
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.latest = b.totals
}
