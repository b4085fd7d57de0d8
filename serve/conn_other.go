//go:build !linux

package serve

import (
	"net"
	"syscall"

	"github.com/valyala/fasthttp"

	"precook/output"
)

type shortcuts struct{}

func (shortcuts) init(*net.TCPConn) {}

func tuneListener(string, string, syscall.RawConn) error {
	return nil
}

func (c *conn) Write(data []byte) (int, error) {
	return c.writePatiently(data)
}

func sendStored(ctx *fasthttp.RequestCtx, e *edition, kind output.Kind, address string) error {
	return sendCopy(ctx, e, kind, address)
}
