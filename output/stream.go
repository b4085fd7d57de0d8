package output

import "os"

const writebackStep = 8 << 20

// A streamWriter sends a large file to the disk while it is being written, so
// that the sync at the end has little left to wait for.
type streamWriter struct {
	file          *os.File
	written, sent int64
}

func (s *streamWriter) Write(data []byte) (int, error) {
	n, err := s.file.Write(data)
	s.written += int64(n)
	if s.written-s.sent >= writebackStep {
		startWriteback(s.file, s.sent, s.written-s.sent)
		s.sent = s.written
	}
	return n, err
}

func (s *streamWriter) sync() error {
	return s.file.Sync()
}
