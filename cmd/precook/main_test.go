package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestMain puts the real command on the PATH of every test, as "precook".
func TestMain(m *testing.M) {
	// Under the race detector a program would sleep for a second as it exits.
	os.Setenv("GORACE", "atexit_sleep_ms=0")
	testscript.Main(allTests{m}, map[string]func(){"precook": main})
}

// allTests tidies up after the last test, since testscript.Main does not return.
type allTests struct{ *testing.M }

func (a allTests) Run() int {
	defer stopChromium()
	return a.M.Run()
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join("testdata", "script"),
		RequireExplicitExec: true,
		Cmds:                map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
	})
}

// exits is the script command "exits CODE PROGRAM ARG...".
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	if failed, ok := ts.Exec(args[1], args[2:]...).(*exec.ExitError); ok {
		code = failed.ExitCode()
	}
	if fmt.Sprint(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// mustRun runs the command in a folder and returns what it printed.
func mustRun(t testing.TB, dir string, args ...string) (stdout, stderr string) {
	t.Helper()
	stdout, stderr, err := tryRun(dir, args...)
	if err != nil {
		t.Fatalf("precook %q: %v\n%s", args, err, stderr)
	}
	return stdout, stderr
}

func tryRun(dir string, args ...string) (stdout, stderr string, err error) {
	var out, messages strings.Builder
	command := exec.Command("precook", args...)
	command.Dir, command.Stdout, command.Stderr = dir, &out, &messages
	err = command.Run()
	return out.String(), messages.String(), err
}

func writeFile(t testing.TB, dir, name, content string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
}
