// Package loopback runs real servers on 127.0.0.1, for tests and benchmarks.
package loopback

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"
)

const patience = 20 * time.Second

// handedOut keeps two callers from getting one port before either listens.
var handedOut sync.Map

// FreeAddress returns a HOST:PORT on which nothing listens.
func FreeAddress() string {
	for {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			panic(err)
		}
		address := listener.Addr().String()
		listener.Close()
		if _, taken := handedOut.LoadOrStore(address, true); !taken {
			return address
		}
	}
}

// A Server is a running program.
type Server struct {
	process *os.Process
	log     string
	ended   chan struct{}
}

// Start runs a command with its output in a log file, and waits until it
// listens on the address.
func Start(command *exec.Cmd, address, log string) (*Server, error) {
	file, err := os.Create(log)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	command.Stdout, command.Stderr = file, file
	if err := command.Start(); err != nil {
		return nil, err
	}
	s := &Server{process: command.Process, log: log, ended: make(chan struct{})}
	go func() {
		_ = command.Wait()
		close(s.ended)
	}()
	if !s.listens(address) {
		s.Stop()
		return nil, fmt.Errorf("%s did not start:\n%s", command, s.Log())
	}
	return s, nil
}

func (s *Server) listens(address string) bool {
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); {
		if conn, err := net.Dial("tcp", address); err == nil {
			conn.Close()
			return true
		}
		select {
		case <-s.ended:
			return false
		case <-time.After(10 * time.Millisecond):
		}
	}
	return false
}

// Log returns what the server has printed.
func (s *Server) Log() string {
	text, _ := os.ReadFile(s.log)
	return string(text)
}

// Stop asks the server to end, so that it takes its workers along.
func (s *Server) Stop() {
	if s.process.Signal(syscall.SIGTERM) == nil {
		select {
		case <-s.ended:
		case <-time.After(patience):
		}
	}
	s.Kill()
}

// Kill ends the server without warning.
func (s *Server) Kill() {
	_ = s.process.Kill()
	<-s.ended
}
