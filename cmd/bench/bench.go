//go:build linux

package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
)

// A bench is the working folder, and what sections share in it.
type bench struct {
	rows, runs int
	dir        string
	precook    string // the binary
}

func (b *bench) setUp(ctx context.Context, parent string) (err error) {
	if b.dir, err = os.MkdirTemp(parent, "precook-bench-"); err != nil {
		return err
	}
	// A web server's workers run as another user.
	if err := os.Chmod(b.dir, 0o755); err != nil {
		return err
	}
	fmt.Printf("%d candidates, median of %d, %d cores, %s\n", b.rows, b.runs, runtime.NumCPU(), runtime.Version())
	b.precook, err = b.compile(ctx, "precook", "")
	return err
}

func (b *bench) cleanUp() {
	if b.dir != "" {
		_ = os.RemoveAll(b.dir)
	}
}

func (b *bench) path(name string) string {
	return filepath.Join(b.dir, name)
}

// compile builds the command as it is shipped, but for the tags.
func (b *bench) compile(ctx context.Context, name, tags string) (string, error) {
	command := exec.CommandContext(ctx, "go", "build", "-tags", tags, "-o", b.path(name), "precook/cmd/precook")
	command.Env = append(os.Environ(), "CGO_ENABLED=0")
	_, err := measure(command)
	return b.path(name), err
}

// command runs a program in the working folder.
func (b *bench) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, program, args...)
	command.Dir = b.dir
	return command
}

// made returns the path of a file, running precook first if it is not there.
func (b *bench) made(ctx context.Context, name string, args ...string) (string, error) {
	path := b.path(name)
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	_, err := measure(b.command(ctx, b.precook, append(args, "-o", path)...))
	return path, err
}

// sample returns a file of invented results; ext is ".csv", ".xlsx" or ".sql".
func (b *bench) sample(ctx context.Context, rows int, ext string) (string, error) {
	return b.made(ctx, fmt.Sprint("exam-", rows, ext), "sample", "--rows", strconv.Itoa(rows))
}

// site returns a site of the sample, which sections share and must not change.
// The ext is ".zip", or empty for a folder.
func (b *bench) site(ctx context.Context, rows int, ext string) (string, error) {
	input, err := b.sample(ctx, rows, ".csv")
	if err != nil {
		return "", err
	}
	return b.made(ctx, fmt.Sprint("site-", rows, ext), "build", input)
}

// need finds a peer's program.
func need(program, from string) (string, error) {
	path, err := exec.LookPath(program)
	if err != nil {
		return "", fmt.Errorf("%s is not on the PATH; install it from %s", program, from)
	}
	return path, nil
}
