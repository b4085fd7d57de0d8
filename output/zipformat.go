package output

import (
	"encoding/binary"
	"math"
	"math/bits"
	"time"

	"github.com/cespare/xxhash/v2"
)

// The records of a zip, from PKWARE's APPNOTE 6.3, sections 4.3 and 4.5.3.
const (
	localSignature     = "PK\x03\x04"
	centralSignature   = "PK\x01\x02"
	end64Signature     = "PK\x06\x06"
	locator64Signature = "PK\x06\x07"
	endSignature       = "PK\x05\x06"

	localHeaderSize   = 30
	centralHeaderSize = 46
	end64Size         = 56
	locator64Size     = 20
	endSize           = 22

	// Offsets within a local header.
	localFlagsAt      = 6
	localCRCAt        = 14
	localSizeAt       = 18
	localNameLengthAt = 26

	zipVersionStored = 10
	zipVersion64     = 45
	zipMadeOnUnix    = 3 << 8
	zipUTF8Names     = 1 << 11
	zipFileMode      = 0o100644 << 16
)

// The index is an entry of its own, which the zip's comment points to.
const (
	zipIndexName     = "index.bin"
	zipCommentFormat = "precook site, format %04d, index at %016x"
	zipCommentSize   = len("precook site, format 0000, index at 0000000000000000")

	// A slot holds 24 bits of a name's hash, then its header's offset plus
	// one. Zero is an empty slot.
	slotSize       = 8
	slotOffsetBits = 40
	slotOffsetMask = 1<<slotOffsetBits - 1
)

var le = binary.LittleEndian

// firstSlot returns where to start probing for a name, and its slot's tag.
func firstSlot(name []byte, slots uint64) (slot, tag uint64) {
	hash := xxhash.Sum64(name)
	slot, _ = bits.Mul64(hash, slots)
	return slot, hash << slotOffsetBits
}

func dosTime(t time.Time) uint32 {
	if t.Year() < 1980 {
		t = time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC)
	}
	return uint32((t.Year()-1980)<<25 | int(t.Month())<<21 | t.Day()<<16 | t.Hour()<<11 | t.Minute()<<5 | t.Second()/2)
}

func appendLocalHeader(dst, name []byte, modified, crc, size uint32) []byte {
	dst = append(dst, localSignature...)
	dst = le.AppendUint16(dst, zipVersionStored)
	dst = le.AppendUint16(dst, zipUTF8Names)
	dst = le.AppendUint16(dst, 0) // stored
	dst = le.AppendUint32(dst, modified)
	dst = le.AppendUint32(dst, crc)
	dst = le.AppendUint32(dst, size)
	dst = le.AppendUint32(dst, size)
	dst = le.AppendUint16(dst, uint16(len(name)))
	dst = le.AppendUint16(dst, 0) // no extra field
	return append(dst, name...)
}

// splitLocal returns the name and the content size of the entry that starts local.
func splitLocal(local []byte) (name []byte, size int) {
	return local[localHeaderSize:][:le.Uint16(local[localNameLengthAt:])], int(le.Uint32(local[localSizeAt:]))
}

// appendCentralHeader describes the entry that starts local.
func appendCentralHeader(dst, local []byte, offset int64) []byte {
	const extra64Size = 12
	far := offset >= math.MaxUint32
	version, extra := uint16(zipVersionStored), uint16(0)
	if far {
		version, extra = zipVersion64, extra64Size
	}
	name, _ := splitLocal(local)
	dst = append(dst, centralSignature...)
	dst = le.AppendUint16(dst, zipMadeOnUnix|zipVersion64)
	dst = le.AppendUint16(dst, version)
	dst = append(dst, local[localFlagsAt:localNameLengthAt+2]...)
	dst = le.AppendUint16(dst, extra)
	dst = append(dst, 0, 0, 0, 0, 0, 0) // no comment, disk 0, no internal attributes
	dst = le.AppendUint32(dst, zipFileMode)
	dst = le.AppendUint32(dst, uint32(min(offset, math.MaxUint32)))
	dst = append(dst, name...)
	if far {
		dst = le.AppendUint16(dst, 1) // the zip64 field, with only an offset
		dst = le.AppendUint16(dst, 8)
		dst = le.AppendUint64(dst, uint64(offset))
	}
	return dst
}

// appendZipEnd appends all that follows the central directory.
func appendZipEnd(dst []byte, entries, directoryAt, directorySize int64, comment string) []byte {
	dst = append(dst, end64Signature...)
	dst = le.AppendUint64(dst, end64Size-12)
	dst = le.AppendUint16(dst, zipMadeOnUnix|zipVersion64)
	dst = le.AppendUint16(dst, zipVersion64)
	dst = le.AppendUint64(dst, 0) // disk numbers
	dst = le.AppendUint64(dst, uint64(entries))
	dst = le.AppendUint64(dst, uint64(entries))
	dst = le.AppendUint64(dst, uint64(directorySize))
	dst = le.AppendUint64(dst, uint64(directoryAt))

	dst = append(dst, locator64Signature...)
	dst = le.AppendUint32(dst, 0)
	dst = le.AppendUint64(dst, uint64(directoryAt+directorySize))
	dst = le.AppendUint32(dst, 1) // one disk

	dst = append(dst, endSignature...)
	dst = le.AppendUint32(dst, 0)
	dst = le.AppendUint16(dst, uint16(min(entries, math.MaxUint16)))
	dst = le.AppendUint16(dst, uint16(min(entries, math.MaxUint16)))
	dst = le.AppendUint32(dst, uint32(min(directorySize, math.MaxUint32)))
	dst = le.AppendUint32(dst, uint32(min(directoryAt, math.MaxUint32)))
	dst = le.AppendUint16(dst, uint16(len(comment)))
	return append(dst, comment...)
}
