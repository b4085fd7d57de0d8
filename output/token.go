package output

import (
	"crypto/sha256"
	"encoding/base32"
	"encoding/binary"
)

const (
	crockford   = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
	tokenLength = 26
)

var tokenEncoding = base32.NewEncoding(crockford).WithPadding(base32.NoPadding)

// token is the first 130 bits of a hash. Each part goes in behind its length,
// so that no two sets of parts run together into the same bytes.
func token(examID string, key, secret []byte) string {
	var room [192]byte
	sum := sha256.Sum256(appendPart(appendPart(appendPart(room[:0], examID), key), secret))
	var text [32]byte
	tokenEncoding.Encode(text[:], sum[:20])
	return string(text[:tokenLength])
}

func appendPart[T string | []byte](dst []byte, part T) []byte {
	return append(binary.BigEndian.AppendUint32(dst, uint32(len(part))), part...)
}
