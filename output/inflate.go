package output

import (
	"bytes"
	"sync"

	"github.com/klauspost/compress/gzip"
)

type inflater struct {
	source bytes.Reader
	gzip   gzip.Reader
}

var inflaters = sync.Pool{New: func() any { return new(inflater) }}

// Inflate appends the content of a stored result to dst, and checks its CRC.
func Inflate(dst, stored []byte) ([]byte, error) {
	in := inflaters.Get().(*inflater)
	defer inflaters.Put(in)
	in.source.Reset(stored)
	if err := in.gzip.Reset(&in.source); err != nil {
		return dst, err
	}
	out := bytes.NewBuffer(dst)
	_, err := in.gzip.WriteTo(out)
	return out.Bytes(), err
}
