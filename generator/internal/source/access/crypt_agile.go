package access

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/xml"
	"hash"
	"slices"
)

// maxSpinCount is the format's own limit. Access uses 100,000.
const maxSpinCount = 10_000_000

var agileHashes = map[string]func() hash.Hash{
	"MD5": md5.New, "SHA1": sha1.New, "SHA-1": sha1.New,
	"SHA256": sha256.New, "SHA384": sha512.New384, "SHA512": sha512.New,
}

// agile is the encryption of Access 2010 and later ([MS-OFFCRYPTO] 2.3.4.10).
// The password unlocks a stored key, which encrypts the pages.
type agile struct {
	Pages    agileCipher `xml:"keyData"`
	Keys     []agileKey  `xml:"keyEncryptors>keyEncryptor>encryptedKey"`
	password agileKey    // any other key is for a certificate
}

type agileKey struct {
	agileCipher
	SpinCount    uint32     `xml:"spinCount,attr"`
	Verifier     base64Attr `xml:"encryptedVerifierHashInput,attr"`
	VerifierHash base64Attr `xml:"encryptedVerifierHashValue,attr"`
	Key          base64Attr `xml:"encryptedKeyValue,attr"`
}

type agileCipher struct {
	Algorithm string     `xml:"cipherAlgorithm,attr"`
	Chaining  string     `xml:"cipherChaining,attr"`
	Hash      string     `xml:"hashAlgorithm,attr"`
	KeyBits   int        `xml:"keyBits,attr"`
	Salt      base64Attr `xml:"saltValue,attr"`
}

type base64Attr []byte

func (b *base64Attr) UnmarshalText(text []byte) (err error) {
	*b, err = base64.StdEncoding.AppendDecode(nil, text)
	return err
}

func parseAgile(description []byte) (scheme, error) {
	var a agile
	if xml.Unmarshal(description, &a) != nil {
		return nil, brokenEncryption()
	}
	usable := slices.IndexFunc(a.Keys, agileKey.known)
	if !a.Pages.known() || usable < 0 {
		return nil, unknownEncryption()
	}
	p := a.Keys[usable]
	a.password = p
	holds := func(blocks []byte, size int) bool { return len(blocks) >= size && len(blocks)%aes.BlockSize == 0 }
	if p.SpinCount > maxSpinCount || !holds(p.Verifier, len(p.Salt)) ||
		!holds(p.VerifierHash, p.hash().Size()) || !holds(p.Key, a.Pages.KeyBits/8) {
		return nil, brokenEncryption()
	}
	return a, nil
}

func (c agileCipher) known() bool {
	return c.Algorithm == "AES" && c.Chaining == "ChainingModeCBC" && agileHashes[c.Hash] != nil && isAESKey(c.KeyBits)
}

func (c agileCipher) hash() hash.Hash { return agileHashes[c.Hash]() }

func (a agile) cipher(password []byte, key fileKey) pageCipher {
	p := a.password
	stretched := stretch(p.hash(), p.Salt, password, int(p.SpinCount))
	open := func(secret []byte, purpose string) []byte {
		secret = slices.Clone(secret)
		block := newAES(fit(digest(p.hash(), stretched, []byte(purpose)), p.KeyBits/8))
		cipher.NewCBCDecrypter(block, fit(p.Salt, aes.BlockSize)).CryptBlocks(secret, secret)
		return secret
	}
	verifier := open(p.Verifier, "\xFE\xA7\xD2\x76\x3B\x4B\x9E\x79")[:len(p.Salt)]
	if !bytes.HasPrefix(open(p.VerifierHash, "\xD7\xAA\x0F\x6D\x30\x61\x34\x4E"), digest(p.hash(), verifier)) {
		return nil
	}
	block := newAES(open(p.Key, "\x14\x6E\x0B\xE7\xAB\xAC\xD0\xD6")[:a.Pages.KeyBits/8])
	return func(page []byte, number int) {
		iv := fit(digest(a.Pages.hash(), a.Pages.Salt, key.forPage(number)), aes.BlockSize)
		cipher.NewCBCDecrypter(block, iv).CryptBlocks(page, page)
	}
}

// fit cuts or pads a key or an IV to its size.
func fit(value []byte, size int) []byte {
	fitted := bytes.Repeat([]byte{0x36}, size)
	copy(fitted, value)
	return fitted
}

func isAESKey(bits int) bool { return bits == 128 || bits == 192 || bits == 256 }

func newAES(key []byte) cipher.Block {
	block, err := aes.NewCipher(key)
	if err != nil {
		panic(err) // isAESKey has passed the key's length
	}
	return block
}
