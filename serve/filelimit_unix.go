//go:build unix

package serve

import "syscall"

// fileLimit returns how many files may be open. Go has already raised that
// from the soft limit to the hard one.
func fileLimit() int {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) != nil {
		return 2 * maxConnections
	}
	return int(min(limit.Cur, 2*maxConnections))
}
