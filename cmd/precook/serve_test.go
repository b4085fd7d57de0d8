//go:build unix

package main

import (
	"bufio"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"precook/cmd/internal/loopback"
)

func smallSiteAt(t *testing.T, name string) string {
	path := filepath.Join(t.TempDir(), name)
	madeSite{addresses: numbersFrom(100001, 3)}.write(t, path)
	return path
}

func TestServePrintsItsAddressAndThenItsTotals(t *testing.T) {
	t.Parallel()
	accessLog := filepath.Join(t.TempDir(), "access.log")
	command := exec.Command("precook", "serve", smallSiteAt(t, "site.zip"), "--listen", "127.0.0.1:0", "--admin", "0", "--access-log", accessLog)
	pipe, err := command.StderrPipe()
	failOn(t, err)
	failOn(t, command.Start())
	defer command.Process.Kill()
	messages := bufio.NewReader(pipe)
	var addresses []string
	for len(addresses) < 2 {
		line, err := messages.ReadString('\n')
		failOn(t, err)
		addresses = append(addresses, regexp.MustCompile(`http://127\.0\.0\.1:\d+`).FindAllString(line, 1)...)
	}
	liveHost{url: addresses[0]}.expect(t, "GET /r/100001.html", 200, anyBody)
	liveHost{url: addresses[0]}.expect(t, "GET /r/9.html", 404, anyBody)
	liveHost{url: addresses[1]}.await(t, "/metrics", 200, "precook_misses_total 1")

	failOn(t, command.Process.Signal(syscall.SIGTERM))
	rest, _ := io.ReadAll(messages)
	failOn(t, command.Wait())
	if !regexp.MustCompile(`(?s)Stopped after 2 requests.*Result views: +1\n.*Misses: +1\n.*3 results.*open`).Match(rest) {
		t.Errorf("on stopping it printed:\n%s", rest)
	}
	if lines, _ := os.ReadFile(accessLog); strings.Count(string(lines), "\n") != 2 {
		t.Errorf("the access log is %q", lines)
	}
}

// askOnNewConnections leaves each connection open.
func askOnNewConnections(t *testing.T, address string, count int) []net.Conn {
	conns := make([]net.Conn, count)
	for i := range conns {
		conn, err := net.Dial("tcp", address)
		failOn(t, err)
		t.Cleanup(func() { conn.Close() })
		failOn(t, conn.SetDeadline(time.Now().Add(20*time.Second)))
		_, err = io.WriteString(conn, "GET /r/100001.html HTTP/1.1\r\nHost: test\r\nAccept-Encoding: gzip\r\n\r\n")
		failOn(t, err)
		conns[i] = conn
	}
	return conns
}

func TestServeRaisesAndSurvivesTheFileLimit(t *testing.T) {
	t.Parallel()
	for limit, wantShedding := range map[string]bool{"-Sn": false, "-n": true} {
		address := loopback.FreeAddress()
		startListener(t, address, "sh", "-c", `ulimit "$0" 64 && exec precook serve "$1" --listen "$2"`, limit, smallSiteAt(t, "site"), address)
		shed := false
		for i, conn := range askOnNewConnections(t, address, 200) {
			response, err := http.ReadResponse(bufio.NewReader(conn), nil)
			if err != nil || response.StatusCode != 200 {
				t.Fatalf("ulimit %s 64: connection %d gets %v, %v", limit, i, response, err)
			}
			shed = shed || response.Close
		}
		if shed != wantShedding {
			t.Errorf("ulimit %s 64: connections closed to make room: %v", limit, shed)
		}
	}
}
