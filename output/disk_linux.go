package output

import (
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

func exchange(a, b string) error {
	return unix.Renameat2(unix.AT_FDCWD, a, unix.AT_FDCWD, b, unix.RENAME_EXCHANGE)
}

// startWriteback is a hint. A failed write shows in the final sync.
func startWriteback(file *os.File, offset, length int64) {
	_ = unix.SyncFileRange(int(file.Fd()), offset, length, unix.SYNC_FILE_RANGE_WRITE)
}

func syncTree(root string) error {
	folder, err := os.Open(root)
	if err != nil {
		return err
	}
	defer folder.Close()
	return os.NewSyscallError("syncfs", unix.Syncfs(int(folder.Fd())))
}

// createIn makes three system calls, where os.WriteFile makes eight.
func createIn(folder *os.File, name string, content []byte) error {
	fd, err := uninterrupted(func() (int, error) {
		return unix.Openat(int(folder.Fd()), name, unix.O_WRONLY|unix.O_CREAT|unix.O_EXCL|unix.O_CLOEXEC, 0o666)
	})
	if err == nil {
		for len(content) > 0 && err == nil {
			var n int
			n, err = uninterrupted(func() (int, error) { return unix.Write(fd, content) })
			content = content[max(n, 0):]
		}
		if closeErr := unix.Close(fd); err == nil {
			err = closeErr
		}
	}
	if err != nil {
		return &fs.PathError{Op: "write", Path: filepath.Join(folder.Name(), name), Err: err}
	}
	return nil
}

// uninterrupted repeats a call that a signal cut short, as network file
// systems let happen.
func uninterrupted(call func() (int, error)) (int, error) {
	for {
		if n, err := call(); err != unix.EINTR {
			return n, err
		}
	}
}
