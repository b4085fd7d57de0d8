package access

import (
	"bytes"
	"crypto/aes"
	"crypto/sha1"
	"crypto/subtle"
	"slices"
)

// cryptoAPI is the encryption of Access 2007, and of "legacy encryption" since:
// RC4 ([MS-OFFCRYPTO] 2.3.5) or AES (2.3.4.5), with a key for each page.
type cryptoAPI struct {
	aes      bool
	keyBits  int
	rounds   int
	salt     []byte
	verifier []byte // 16 random bytes and their hash, encrypted
}

func parseCryptoAPI(c cursor, flags int) (scheme, error) {
	const (
		aesFlag, standardRounds   = 0x20, 50_000
		algRC4, algAES, algAESMax = 0x6801, 0x660E, 0x6610
		algSHA1                   = 0x8004
	)
	header := cursor{rest: c.take(c.number(4))}
	header.take(8)
	algorithm, hashing := header.number(4), header.number(4)
	s := cryptoAPI{keyBits: header.number(4), aes: algorithm >= algAES && algorithm <= algAESMax}
	if flags&aesFlag != 0 { // without the flag, Access can use AES and not stretch the password
		s.aes, s.rounds = s.aes || algorithm == 0, standardRounds
	}
	isRC4 := flags&aesFlag == 0 && (algorithm == algRC4 || algorithm == 0)
	hashSize := 2 * aes.BlockSize
	if isRC4 {
		hashSize = sha1.Size
		s.keyBits = max(s.keyBits, 40) // 0 means 40
	}

	s.salt = c.take(c.number(4))
	random := c.take(aes.BlockSize)
	c.take(4)
	s.verifier = slices.Concat(random, c.take(hashSize))
	switch {
	case c.short || header.short:
		return nil, brokenEncryption()
	case (hashing == algSHA1 || hashing == 0) && (s.aes && isAESKey(s.keyBits) || isRC4 && s.keyBits <= 128):
		return s, nil
	}
	return nil, unknownEncryption()
}

func (s cryptoAPI) cipher(password []byte, key fileKey) pageCipher {
	stretched := stretch(sha1.New(), s.salt, password, s.rounds)
	verifier := slices.Clone(s.verifier)
	s.decrypt(verifier, digest(sha1.New(), stretched, make([]byte, 4)))
	if !bytes.HasPrefix(verifier[aes.BlockSize:], digest(sha1.New(), verifier[:aes.BlockSize])) {
		return nil
	}
	return func(page []byte, number int) {
		s.decrypt(page, digest(sha1.New(), stretched, key.forPage(number)))
	}
}

// decrypt makes a key of a hash, as Windows' CryptDeriveKey does, and uses it.
func (s cryptoAPI) decrypt(data, sum []byte) {
	size := s.keyBits / 8
	if !s.aes {
		key := sum[:size]
		if s.keyBits == 40 {
			key = slices.Concat(key, make([]byte, 16-size))
		}
		applyRC4(key, data)
		return
	}
	var key []byte
	for _, filler := range []byte{0x36, 0x5C} {
		pad := bytes.Repeat([]byte{filler}, sha1.BlockSize)
		subtle.XORBytes(pad, pad, sum)
		key = append(key, digest(sha1.New(), pad)...)
	}
	block := newAES(key[:size])
	for chunk := range slices.Chunk(data, aes.BlockSize) {
		block.Decrypt(chunk, chunk)
	}
}
