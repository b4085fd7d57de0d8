package output

import (
	"os"

	"golang.org/x/sys/unix"
)

// openBeneath is os.Root's Open in one system call, where that makes two for
// each level of folders. Kernels before 5.6 refuse it.
func openBeneath(folder *os.File, name string) (*os.File, error) {
	how := unix.OpenHow{Flags: unix.O_RDONLY | unix.O_CLOEXEC, Resolve: unix.RESOLVE_BENEATH}
	fd, err := unix.Openat2(int(folder.Fd()), name, &how)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(fd), name), nil
}
