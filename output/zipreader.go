package output

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"io/fs"
	"runtime"
	"runtime/debug"
)

const zipTailSize = end64Size + locator64Size + endSize + zipCommentSize

// A zipReader reads a mapped zip through its index. Somebody may copy another
// file over it at any time, so it trusts nothing that it has not copied out
// and checked.
type zipReader struct {
	data, index, directory []byte
}

func openZip(path string) (_ *zipReader, err error) {
	data, err := mapFile(path)
	if err != nil {
		return nil, err
	}
	z := &zipReader{data: data}
	if err := z.readTail(); err != nil {
		z.close()
		return nil, err
	}
	return z, nil
}

// survive turns a fault in the mapping, or an offset outside it, into an
// error. Use it as: defer survive(debug.SetPanicOnFault(true), &err).
func survive(panicOnFault bool, err *error) {
	debug.SetPanicOnFault(panicOnFault)
	if cause := recover(); cause != nil {
		if _, ok := cause.(runtime.Error); !ok {
			panic(cause)
		}
		*err = fmt.Errorf("%w: the zip is cut short or being overwritten", ErrDamaged)
	}
}

func (z *zipReader) readTail() (err error) {
	defer survive(debug.SetPanicOnFault(true), &err)
	if len(z.data) < zipTailSize || !bytes.HasPrefix(z.data, []byte(localSignature)) {
		return ErrNotSite
	}
	tail := z.data[len(z.data)-zipTailSize:]
	var format int
	var indexAt uint64
	if _, err := fmt.Sscanf(string(tail[zipTailSize-zipCommentSize:]), zipCommentFormat, &format, &indexAt); err != nil {
		return fmt.Errorf("%w: the zip is incomplete, or was made or changed by another program", ErrNotSite)
	}
	if format != Format {
		return unknownFormat(format)
	}
	name, size := splitLocal(z.data[indexAt:])
	if string(tail[:4]) != end64Signature || string(name) != zipIndexName || size < slotSize {
		return fmt.Errorf("%w: the zip's index is not in its place", ErrDamaged)
	}
	z.index = z.data[indexAt+localHeaderSize+uint64(len(name)):][:size]
	directorySize, directoryAt := le.Uint64(tail[40:]), le.Uint64(tail[48:])
	z.directory = z.data[directoryAt:][:directorySize]
	return nil
}

func (z *zipReader) appendFile(dst, name []byte) (out []byte, err error) {
	defer survive(debug.SetPanicOnFault(true), &err)
	slots := uint64(len(z.index) / slotSize)
	slot, tag := firstSlot(name, slots)
	for range slots {
		value := le.Uint64(z.index[slot*slotSize:])
		if value == 0 {
			break
		}
		if value&^slotOffsetMask == tag {
			local := z.data[value&slotOffsetMask-1:]
			crc := le.Uint32(local[localCRCAt:])
			if stored, size := splitLocal(local); bytes.Equal(stored, name) {
				out = append(dst, local[localHeaderSize+len(name):][:size]...)
				// Reading the CRC before and after ties the content to the name.
				if crc32.ChecksumIEEE(out[len(dst):]) != crc || le.Uint32(local[localCRCAt:]) != crc {
					return dst, fmt.Errorf("%w: %s fails its checksum", ErrDamaged, string(name))
				}
				return out, nil
			}
		}
		slot = (slot + 1) % slots
	}
	return dst, fs.ErrNotExist
}

func (z *zipReader) walk(visit func(name string) error) error {
	for rest := z.directory; len(rest) > 0; {
		name, size, err := nextCentral(rest)
		if err == nil && name != zipIndexName {
			err = visit(name)
		}
		if err != nil {
			return err
		}
		rest = rest[size:]
	}
	return nil
}

// nextCentral returns the name in a directory record, and the record's size.
func nextCentral(record []byte) (name string, size int, err error) {
	defer survive(debug.SetPanicOnFault(true), &err)
	nameLength, extra, comment := int(le.Uint16(record[28:])), int(le.Uint16(record[30:])), int(le.Uint16(record[32:]))
	size = centralHeaderSize + nameLength + extra + comment
	if string(record[:4]) != centralSignature || size > len(record) {
		return "", 0, fmt.Errorf("%w: the zip's directory is broken", ErrDamaged)
	}
	return string(record[centralHeaderSize:][:nameLength]), size, nil
}

func (z *zipReader) close() error {
	return unmapFile(z.data)
}
