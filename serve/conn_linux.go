package serve

import (
	"io"
	"net"
	"os"
	"sync"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// shortcuts make a request cost one call to receive and one to send. The
// socket never blocks, so the calls skip the scheduler, which would otherwise
// hand the core to another thread in the middle of a send.
type shortcuts struct {
	raw syscall.RawConn

	// fasthttp reads one byte before it takes a buffer. The rest waits here.
	inbox        *inbox
	unread       []byte
	receiveErr   error
	receiveReady func(fd uintptr) bool

	wanted, armed time.Time // read deadlines

	outgoing []byte
	sent     int
	sendNow  func(fd uintptr)

	body        fileBody
	sendFileNow func(fd uintptr)
}

type inbox [4 << 10]byte

var inboxes = sync.Pool{New: func() any { return new(inbox) }}

func (s *shortcuts) init(socket *net.TCPConn) {
	s.raw, _ = socket.SyscallConn() // fails only for a nil socket
	// Made once, because each such value is an allocation.
	s.receiveReady, s.sendNow, s.sendFileNow = s.receive, s.send, s.body.send
}

// tuneListener keeps little unsent data in the kernel, so that a slow reader's
// progress shows piece by piece. Connections inherit it.
func tuneListener(_, _ string, socket syscall.RawConn) error {
	return socket.Control(func(fd uintptr) {
		_ = unix.SetsockoptInt(int(fd), unix.IPPROTO_TCP, unix.TCP_NOTSENT_LOWAT, 4*writePiece)
	})
}

// SetReadDeadline is called twice a request, so the timer is left to Read.
func (c *conn) SetReadDeadline(t time.Time) error {
	c.wanted = t
	return nil
}

func (c *conn) Read(p []byte) (int, error) {
	if len(c.unread) == 0 {
		// The timer may be early by a small part of the shortest time-out.
		if c.wanted.Sub(c.armed).Abs() > c.listener.stall/64 {
			c.armed = c.wanted
			_ = c.Conn.SetReadDeadline(c.armed)
		}
		if err := c.raw.Read(c.receiveReady); err != nil {
			return 0, err
		}
		if c.receiveErr != nil {
			return 0, c.receiveErr
		}
	}
	n := copy(p, c.unread)
	if c.unread = c.unread[n:]; len(c.unread) == 0 {
		inboxes.Put(c.inbox)
		c.inbox, c.unread = nil, nil
	}
	return n, nil
}

func (s *shortcuts) receive(fd uintptr) (done bool) {
	box := inboxes.Get().(*inbox)
	n, _, errno := unix.RawSyscall6(unix.SYS_RECVFROM, fd, uintptr(unsafe.Pointer(box)), uintptr(len(box)), 0, 0, 0)
	if errno == 0 && n > 0 {
		s.inbox, s.unread = box, box[:n]
		return true
	}
	inboxes.Put(box)
	switch errno {
	case unix.EAGAIN:
		return false
	case 0:
		s.receiveErr = io.EOF
	default:
		s.receiveErr = os.NewSyscallError("recvfrom", errno)
	}
	return true
}

func (c *conn) Write(data []byte) (int, error) {
	c.outgoing, c.sent = data, 0
	_ = c.raw.Control(c.sendNow) // any failure shows again below
	c.outgoing = nil
	c.listener.bytesSent.Add(int64(c.sent))
	if c.sent == len(data) {
		return c.sent, nil
	}
	n, err := c.writePatiently(data[c.sent:])
	return c.sent + n, err
}

func (s *shortcuts) send(fd uintptr) {
	flags := unix.MSG_NOSIGNAL
	if s.body.open {
		flags |= unix.MSG_MORE // the header shares a packet with the file
	}
	data := s.outgoing
	n, _, errno := unix.RawSyscall6(unix.SYS_SENDTO, fd, uintptr(unsafe.Pointer(unsafe.SliceData(data))), uintptr(len(data)), uintptr(flags), 0, 0)
	if errno == 0 {
		s.sent = int(n)
	}
}
