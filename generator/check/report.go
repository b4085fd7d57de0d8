package check

import (
	"cmp"
	"slices"
	"sync"
)

// A Report gathers problems. It may be filled from many goroutines.
type Report struct {
	mu       sync.Mutex
	errors   []Problem
	warnings []Problem
}

// Fail records a problem that stops the build.
func (r *Report) Fail(p Problem) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.errors = append(r.errors, p)
}

// Warn records a problem that somebody should look at.
func (r *Report) Warn(p Problem) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.warnings = append(r.warnings, p)
}

// Failed reports whether there is any error.
func (r *Report) Failed() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.errors) > 0
}

// Problems returns the errors and the warnings, each sorted by place and
// without repeats. Neither is nil.
func (r *Report) Problems() (errors, warnings []Problem) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.errors, r.warnings = sorted(r.errors), sorted(r.warnings)
	return r.errors, r.warnings
}

func sorted(problems []Problem) []Problem {
	if problems == nil {
		return []Problem{}
	}
	slices.SortFunc(problems, func(a, b Problem) int {
		return cmp.Or(a.At.compare(b.At), cmp.Compare(a.Code, b.Code), cmp.Compare(a.Text, b.Text))
	})
	return slices.Clip(slices.Compact(problems))
}
