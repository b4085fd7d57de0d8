package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"sync"
	"syscall"

	"golang.org/x/term"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// password asks at most once.
func (f *fileFlags) password() func() (string, error) {
	if f.PasswordFile != "" {
		return sync.OnceValues(func() (string, error) { return readPassword(f.PasswordFile) })
	}
	if !term.IsTerminal(int(os.Stdin.Fd())) {
		return nil
	}
	return sync.OnceValues(askPassword)
}

// askPassword gives way to Ctrl-C, and leaves the terminal echoing again.
func askPassword() (password string, err error) {
	terminal := int(os.Stdin.Fd())
	before, err := term.GetState(terminal)
	if err != nil {
		return "", err
	}
	interrupted, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	fmt.Fprint(os.Stderr, "The file has a password. Type it: ")
	defer fmt.Fprintln(os.Stderr)
	var typed []byte
	done := make(chan error, 1)
	go func() {
		var err error
		typed, err = term.ReadPassword(terminal)
		done <- err
	}()
	select {
	case err := <-done:
		return string(typed), err
	case <-interrupted.Done():
		return "", errors.Join(context.Canceled, term.Restore(terminal, before))
	}
}

// readPassword takes the UTF-16 that PowerShell's ">" writes, too.
func readPassword(path string) (string, error) {
	data, err := os.ReadFile(path)
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	if err != nil {
		return "", fmt.Errorf("could not read --password-file: %w", err)
	}
	line, _, _ := strings.Cut(string(data), "\n")
	return strings.TrimSuffix(line, "\r"), nil
}
