package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"sync"
	"syscall"

	"golang.org/x/term"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"precook/generator"
)

const configName = "precook.toml"

// fileFlags are for every command that reads a results file.
type fileFlags struct {
	Encoding     string `placeholder:"NAME" help:"The text's encoding, such as windows-1256, where it would be guessed wrong."`
	PasswordFile string `placeholder:"FILE" help:"Read an encrypted file's password from the first line of this file."`
}

// inputFlags are for every command that reads candidates.
type inputFlags struct {
	Inputs []string `arg:"" name:"input" help:"Results files, a folder of them, or - for standard input."`

	Config       string   `short:"c" placeholder:"FILE" help:"The config. The default is precook.toml here or beside the input, if there is one."`
	Table        []string `placeholder:"NAME" sep:"none" help:"The table or sheet that holds the results. May be repeated."`
	NumberColumn []string `placeholder:"COLUMN" sep:"none" help:"The register number's column, by header, letter or position."`
	fileFlags
}

func (f *inputFlags) input(bar *progress) generator.Input {
	config := f.findConfig()
	if config != "" {
		say("Using %s.", config)
	}
	return f.inputWith(bar, config)
}

func (f *inputFlags) inputWith(bar *progress, config string) generator.Input {
	return generator.Input{
		Paths: expandPatterns(f.Inputs), Config: config, Tables: f.Table, Encoding: f.Encoding, NumberColumns: f.NumberColumn, Password: f.password(),
		Progress: func(step generator.Step, done, total int) {
			switch {
			case step == generator.Reading:
				bar.update(string(step), "rows", done, total)
			case step == generator.Cooking && done == total:
				bar.wait("Waiting for the disk, and clearing the edition before last.")
			default:
				bar.update(string(step), "results", done, total)
			}
		},
	}
}

// findConfig also looks beside the input, because a config that is overlooked
// may be the one that withholds results.
func (f *inputFlags) findConfig() string {
	if f.Config != "" {
		return f.Config
	}
	for _, folder := range []string{".", f.Inputs[0], filepath.Dir(f.Inputs[0])} {
		if path := filepath.Join(folder, configName); fileExists(path) {
			return path
		}
	}
	return ""
}

func fileExists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// expandPatterns does for *.xlsx what the Windows shells do not.
func expandPatterns(names []string) (paths []string) {
	for _, name := range names {
		if matches, _ := filepath.Glob(name); !fileExists(name) && len(matches) > 0 {
			paths = append(paths, matches...)
		} else {
			paths = append(paths, name)
		}
	}
	return paths
}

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
		return "", errors.Join(errors.New("could not read --password-file"), err)
	}
	line, _, _ := strings.Cut(string(data), "\n")
	return strings.TrimSuffix(line, "\r"), nil
}
