package serve

import (
	"net"
	"net/netip"
	"sync/atomic"
	"time"
)

const writePiece = 16 << 10

// A conn is a visitor's connection.
type conn struct {
	net.Conn
	shortcuts
	listener *listener
	closed   atomic.Bool
}

func newConn(socket *net.TCPConn, l *listener) *conn {
	c := &conn{Conn: socket, listener: l}
	l.connections.Add(1)
	c.shortcuts.init(socket)
	return c
}

// writePatiently gives each piece its own time limit, so that a slow reader
// gets all of a large page and one that has stopped is dropped.
func (c *conn) writePatiently(data []byte) (written int, err error) {
	defer c.Conn.SetWriteDeadline(time.Time{})
	for written < len(data) && err == nil {
		_ = c.Conn.SetWriteDeadline(time.Now().Add(c.listener.stall))
		var n int
		n, err = c.Conn.Write(data[written:min(written+writePiece, len(data))])
		written += n
		c.listener.bytesSent.Add(int64(n))
	}
	return written, err
}

func (c *conn) Close() error {
	err := c.Conn.Close()
	if !c.closed.Swap(true) {
		c.listener.connections.Add(-1)
		<-c.listener.places
	}
	return err
}

func peerAddress(c net.Conn) netip.Addr {
	return c.RemoteAddr().(*net.TCPAddr).AddrPort().Addr().Unmap().WithZone("")
}
