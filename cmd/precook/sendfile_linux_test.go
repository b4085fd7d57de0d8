package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"precook/cmd/internal/loopback"
)

func TestFolderResultsGoBySendfile(t *testing.T) {
	t.Parallel()
	portal, _ := filepath.Abs("../../../shared/bench/portal")
	for name, flags := range map[string][]string{"built-in": nil, "portal": {"--template", portal}} {
		t.Run(name, func(t *testing.T) {
			if _, err := os.Stat(portal); err != nil && flags != nil && os.Getenv("CI") != "true" {
				t.Skip("skipped because the folder ../shared is missing")
			}
			needServer(t, "strace")
			dir, address := t.TempDir(), loopback.FreeAddress()
			writeFile(t, dir, "results.csv", "Register No,Name,English\n100001,Anjali,78\n")
			mustRun(t, dir, append([]string{"build", "results.csv"}, flags...)...)
			// With -D the server, not strace, is the process that is started and stopped.
			command := exec.Command("strace", "-D", "-f", "-e", "trace=sendfile", "precook", "serve", "site", "--listen", address)
			command.Dir = dir
			server, err := loopback.Start(command, address, filepath.Join(dir, "log"))
			failOn(t, err)
			defer server.Stop()

			answer := liveHost{url: "http://" + address}.expect(t, "GET /r/100001.html", 200, anyBody, "Accept-Encoding: gzip")
			server.Stop()
			size, _ := strconv.Atoi(answer.header.Get("Content-Length"))
			if !regexp.MustCompile(fmt.Sprintf(`sendfile.*\) += %d\n`, size)).MatchString(server.Log()) {
				t.Errorf("no sendfile of %d bytes in:\n%s", size, server.Log())
			}
		})
	}
}
