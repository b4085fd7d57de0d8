package output

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"

	"github.com/cespare/xxhash/v2"
)

// gzipTrailerSize is the CRC-32 and the length of the inflated content, with
// which every gzip file ends (RFC 1952).
const gzipTrailerSize = 8

// A digest sums a hash for each address, so the order of adding does not matter.
type digest uint64

// addResult takes the content's checksum from the gzip trailer.
func (d *digest) addResult(kind Kind, address string, gzip []byte) {
	var buf [MaxKeyLength + 16]byte
	*d += digest(xxhash.Sum64(append(appendPublicName(buf[:0], kind, address), gzip[len(gzip)-gzipTrailerSize:]...)))
}

func (d *digest) addFile(name string, content []byte) {
	record := binary.LittleEndian.AppendUint32([]byte(name), crc32.ChecksumIEEE(content))
	*d += digest(xxhash.Sum64(binary.LittleEndian.AppendUint32(record, uint32(len(content)))))
}

func (d digest) String() string {
	return fmt.Sprintf("%016x", uint64(d))
}
