package serve

import (
	"io"
	"os"

	"github.com/valyala/fasthttp"
	"golang.org/x/sys/unix"

	"precook/output"
)

// sendStored answers with a result's gzip bytes: by sendfile from a folder, and
// as a checked copy from a zip or over TLS.
func sendStored(ctx *fasthttp.RequestCtx, e *edition, kind output.Kind, address string) error {
	c, plain := ctx.Conn().(*conn)
	if !plain || !e.stamp.folder || ctx.IsHead() {
		return sendCopy(ctx, e, kind, address)
	}
	file, err := e.site.OpenGzip(kind, address)
	if err != nil {
		return e.vouch(err)
	}
	size, tag, err := readTrailer(file)
	if err != nil || !describeResult(ctx, e, kind, tag, true) {
		file.Close()
		return err
	}
	c.body = fileBody{conn: c, file: file, size: size}
	ctx.Response.ImmediateHeaderFlush = true
	ctx.Response.SetBodyStream(&c.body, int(size))
	return nil
}

func readTrailer(file *os.File) (size int64, tag contentTag, err error) {
	if size, err = file.Seek(0, io.SeekEnd); err != nil {
		return 0, tag, err
	}
	if size < minGzipSize {
		return 0, tag, errCutShort
	}
	_, err = file.ReadAt(tag[:], size-int64(len(tag)))
	return size, tag, err
}

// A fileBody is the body of the answer under way. fasthttp closes it.
type fileBody struct {
	conn       *conn
	file       *os.File
	size, sent int64
}

// WriteTo goes past fasthttp's buffer, which is empty after the header.
func (b *fileBody) WriteTo(io.Writer) (int64, error) {
	_ = b.conn.raw.Control(func(socket uintptr) {
		_, _ = unix.Sendfile(int(socket), int(b.file.Fd()), &b.sent, int(b.size))
	})
	b.conn.listener.bytesSent.Add(b.sent)
	if b.sent == b.size {
		return b.sent, nil
	}
	// A slow reader, or a file system without sendfile.
	_, err := io.Copy(writerFunc(b.conn.writePatiently), struct{ io.Reader }{b})
	return b.sent, err
}

func (b *fileBody) Read(p []byte) (int, error) {
	n, err := io.NewSectionReader(b.file, b.sent, b.size-b.sent).Read(p)
	b.sent += int64(n)
	return n, err
}

func (b *fileBody) Close() error {
	file := b.file
	b.file = nil
	return file.Close()
}

type writerFunc func([]byte) (int, error)

func (w writerFunc) Write(p []byte) (int, error) {
	return w(p)
}
