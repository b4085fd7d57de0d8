package serve

import (
	"sync"
	"time"
)

const repeatTroubleAfter = 10 * time.Second

// An occasionalLog reports trouble that every request may run into, without
// a line for each.
type occasionalLog struct {
	log  func(format string, args ...any)
	mu   sync.Mutex
	last map[string]time.Time // by format
}

func (o *occasionalLog) printf(format string, args ...any) {
	o.mu.Lock()
	due := time.Since(o.last[format]) >= repeatTroubleAfter
	if due {
		if o.last == nil {
			o.last = map[string]time.Time{}
		}
		o.last[format] = time.Now()
	}
	o.mu.Unlock()
	if due {
		o.log(format, args...)
	}
}
