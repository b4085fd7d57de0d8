package dbf

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strconv"

	"precook/generator/check"
	"precook/generator/internal/source"
)

const (
	memoHeaderSize = 8 // before each memo of dBase IV and FoxPro
	dBase3Block    = 512
	dBase4Memo     = "\xFF\xFF\x08\x00"
)

var (
	errBrokenMemo = errors.New("broken memo")
	errLongMemo   = errors.New("long memo")
)

// A memoFile holds long texts in numbered blocks.
type memoFile struct {
	*io.SectionReader
	ext       string
	blockSize int64
}

func (b *book) openMemos() (*memoFile, error) {
	const dBase3, foxPro2, visualFoxPro = 0x83, 0xF5, 0x30
	const foxProBlockSizeAt, dBaseBlockSizeAt = 6, 20
	exts := []string{".dbt", ".fpt"}
	if b.version == foxPro2 || b.version&0xF0 == visualFoxPro {
		slices.Reverse(exts)
	}
	for _, ext := range exts {
		file, err := b.in.Sibling(ext)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		head := make([]byte, dBaseBlockSizeAt+2)
		if err == nil {
			_, err = readUpTo(file, head, 0)
		}
		if err != nil {
			return nil, fmt.Errorf("read the %s file of %s: %w", ext, b.in.Name, err)
		}
		m := &memoFile{file, ext, dBase3Block}
		if ext == ".fpt" {
			m.blockSize = int64(be.Uint16(head[foxProBlockSizeAt:]))
		} else if b.version != dBase3 {
			m.blockSize = cmp.Or(int64(le.Uint16(head[dBaseBlockSizeAt:])), dBase3Block)
		}
		return m, nil
	}
	return nil, &check.Problem{
		Code: "missing-memo-file",
		At:   check.Place{File: b.in.Name},
		Text: fmt.Sprintf("the table keeps its long texts in %s%s, which is not beside it", b.table.Name, exts[0]),
		Hint: "put that file in the same folder as the table",
	}
}

func (s *scanner) appendMemo(stored []byte) error {
	block, ok := memoBlock(stored)
	if !ok {
		return source.Damaged(s.cellPlace(), "%q should be the number of a memo", stored)
	}
	if block == 0 {
		return nil
	}
	m, err := s.memos()
	if err != nil {
		return err
	}
	s.memo, err = m.read(s.memo[:0], block*m.blockSize)
	s.memoBytes += int64(len(s.memo))
	switch {
	case err == errBrokenMemo:
		return source.Damaged(s.cellPlace(), "the %s file does not hold the whole of this memo", m.ext)
	case err == errLongMemo:
		return s.cellTooLong()
	case err != nil:
		return fmt.Errorf("read the %s file of %s: %w", m.ext, s.in.Name, err)
	case s.memoBytes > source.MaxExpanded(m.Size()):
		return source.Damaged(s.cellPlace(), "the table's memos add up to far more than the %s file holds", m.ext)
	}
	s.text = s.decode(s.text, bytes.TrimRight(s.memo, "\x00"))
	return nil
}

// memoBlock takes Visual FoxPro's four bytes, or the others' digits. 0 is no memo.
func memoBlock(stored []byte) (block int64, ok bool) {
	digits := trim(stored)
	if len(stored) == 4 && string(stored) != "    " {
		return int64(le.Uint32(stored)), true
	}
	if len(digits) == 0 {
		return 0, true
	}
	n, err := strconv.ParseUint(string(digits), 10, 32)
	return int64(n), err == nil
}

// read returns the memo at an offset, in dst's memory.
func (m *memoFile) read(dst []byte, offset int64) ([]byte, error) {
	const foxProText, foxProObject = 1, 2
	head, err := m.extend(dst, offset, dBase3Block)
	switch {
	case err != nil:
		return nil, err
	case offset == 0:
		return nil, errBrokenMemo
	case m.ext == ".dbt" && !bytes.HasPrefix(head, []byte(dBase4Memo)):
		return m.readToEndMark(head, offset)
	case len(head) < memoHeaderSize:
		return nil, errBrokenMemo
	case m.ext == ".dbt":
		return m.readCounted(head, offset, int64(le.Uint32(head[4:]))-memoHeaderSize)
	case be.Uint32(head) == foxProText:
		return m.readCounted(head, offset, int64(be.Uint32(head[4:])))
	case be.Uint32(head) > foxProObject:
		return nil, errBrokenMemo
	}
	return head[:0], nil // a picture or an object
}

// extend reads up to n more bytes of the memo that data begins.
func (m *memoFile) extend(data []byte, offset int64, n int) ([]byte, error) {
	data = slices.Grow(data, n)
	more, err := readUpTo(m, data[len(data):][:n], offset+int64(len(data)))
	return data[:len(data)+len(more)], err
}

func (m *memoFile) readCounted(head []byte, offset, length int64) ([]byte, error) {
	if length < 0 || offset+memoHeaderSize+length > m.Size() {
		return nil, errBrokenMemo
	}
	if length > source.MaxCellBytes {
		return nil, errLongMemo
	}
	end := memoHeaderSize + int(length)
	data, err := m.extend(head, offset, max(end-len(head), 0))
	if err != nil || len(data) < end {
		return nil, cmp.Or(err, errBrokenMemo)
	}
	return append(data[:0], data[memoHeaderSize:end]...), nil
}

func (m *memoFile) readToEndMark(data []byte, offset int64) ([]byte, error) {
	for {
		if end := bytes.IndexByte(data, endMark); end >= 0 {
			return data[:end], nil
		}
		if len(data) > source.MaxCellBytes {
			return nil, errLongMemo
		}
		longer, err := m.extend(data, offset, len(data))
		if err != nil || len(longer) == len(data) {
			return nil, cmp.Or(err, errBrokenMemo)
		}
		data = longer
	}
}
