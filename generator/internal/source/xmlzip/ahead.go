package xmlzip

import "io"

const (
	chunkSize = 256 << 10
	chunks    = 4
)

// An aheadReader reads on a goroutine of its own, so that inflating and
// scanning each have a core.
type aheadReader struct {
	full, free chan []byte
	err        error // set before full is closed
	chunk      []byte
	unread     []byte
}

func readAhead(r io.Reader) *aheadReader {
	a := &aheadReader{full: make(chan []byte, chunks), free: make(chan []byte, chunks)}
	for range chunks {
		a.free <- make([]byte, chunkSize)
	}
	go a.run(r)
	return a
}

func (a *aheadReader) run(r io.Reader) {
	defer close(a.full)
	for chunk := range a.free {
		size := 0
		for size < chunkSize && a.err == nil {
			var n int
			n, a.err = r.Read(chunk[size:chunkSize])
			size += n
		}
		a.full <- chunk[:size]
		if a.err != nil {
			return
		}
	}
}

func (a *aheadReader) Read(p []byte) (int, error) {
	for len(a.unread) == 0 {
		if a.chunk != nil {
			a.free <- a.chunk
		}
		if a.chunk = <-a.full; a.chunk == nil {
			return 0, a.err
		}
		a.unread = a.chunk
	}
	n := copy(p, a.unread)
	a.unread = a.unread[n:]
	return n, nil
}

// stop returns once the goroutine has let go of the file.
func (a *aheadReader) stop() {
	close(a.free)
	for range a.full {
	}
}
