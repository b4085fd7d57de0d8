package output

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// preferHugePages is a hint that spares each request some misses in the page tables.
func preferHugePages(data []byte) {
	_ = unix.Madvise(data, unix.MADV_HUGEPAGE)
}

// lockMapping locks all of a mapping or none of it. Unmapping undoes it.
func lockMapping(ctx context.Context, data []byte) error {
	// The system ends a process that locks what it cannot spare.
	if int64(len(data)) > spareMemory()/4*3 {
		return errors.New("it would take more than three quarters of the free memory")
	}
	var limit unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_MEMLOCK, &limit) == nil {
		limit.Cur = limit.Max
		_ = unix.Setrlimit(unix.RLIMIT_MEMLOCK, &limit) // a failure shows below
	}
	const step = 16 << 20
	for piece := range slices.Chunk(data, step) {
		err := ctx.Err()
		if err == nil {
			err = unix.Mlock(piece)
		}
		if err != nil {
			_ = unix.Munlock(data)
			return fmt.Errorf("%w; raise the limit on locked memory (ulimit -l, or LimitMEMLOCK=infinity in a systemd unit)", err)
		}
	}
	return nil
}

// spareMemory is what the machine has free, or a container's limit if that is less.
func spareMemory() int64 {
	available, _ := numberIn("/proc/meminfo", "MemAvailable:")
	spare := available << 10
	limits := []string{"/sys/fs/cgroup/memory/memory.limit_in_bytes"}
	groups, _ := os.ReadFile("/proc/self/cgroup")
	_, own, _ := strings.Cut(string(groups), "0::/")
	for group := path.Clean("/" + strings.TrimSpace(own)); ; group = path.Dir(group) {
		limits = append(limits, path.Join("/sys/fs/cgroup", group, "memory.max"))
		if group == "/" {
			break
		}
	}
	for _, name := range limits {
		if limit, ok := numberIn(name, ""); ok {
			spare = min(spare, limit)
		}
	}
	return spare
}

func numberIn(file, label string) (number int64, ok bool) {
	text, _ := os.ReadFile(file)
	_, rest, _ := strings.Cut(string(text), label)
	_, err := fmt.Sscan(rest, &number)
	return number, err == nil
}
