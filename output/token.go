package output

import (
	"crypto/sha256"
	"encoding/base32"
	"encoding/binary"
)

const (
	// Crockford is the base32 alphabet of tokens and access codes.
	Crockford = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
	// TokenLength is that of every address in a protected site.
	TokenLength = 26
	// CodeLength is that of an access code, without its dashes.
	CodeLength = 12
)

var tokenEncoding = base32.NewEncoding(Crockford).WithPadding(base32.NoPadding)

// token is the first 130 bits of a hash. Each part goes in behind its length,
// so that no two sets of parts run together into the same bytes.
func token(examID string, key, secret []byte) string {
	var room [192]byte
	sum := sha256.Sum256(appendPart(appendPart(appendPart(room[:0], examID), key), secret))
	var text [32]byte
	tokenEncoding.Encode(text[:], sum[:20])
	return string(text[:TokenLength])
}

func appendPart[T string | []byte](dst []byte, part T) []byte {
	return append(binary.BigEndian.AppendUint32(dst, uint32(len(part))), part...)
}
