package access

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha1"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"slices"
	"testing"

	"github.com/richardlehane/mscfb"
	"github.com/xuri/excelize/v2"

	"precook/generator/internal/source/sourcetest"
)

const (
	testPassword = "Pässword 1"
	testKey      = 0x1234ABCD
)

var testSalt = []byte("sixteen byte sal")

// A lock is the writing side of an encryption scheme.
type lock struct {
	info    []byte
	encrypt func(data, block []byte)
}

func sha(parts ...[]byte) []byte {
	sum := sha1.Sum(slices.Concat(parts...))
	return sum[:]
}

func spun(rounds uint32) []byte {
	sum := sha(testSalt, wide(testPassword))
	for i := range rounds {
		sum = sha(pack(i), sum)
	}
	return sum
}

func apiLock(flags, algorithm, bits uint32, hashSize int, encrypt func(data, block []byte)) lock {
	verifier := make([]byte, 16+hashSize)
	copy(verifier, slices.Concat(testSalt, sha(testSalt)))
	encrypt(verifier, pack(uint32(0)))
	header := pack([]uint32{flags, 0, algorithm, 0x8004, bits, 1, 0, 0}, wide("provider\x00"))
	return lock{pack([]uint16{4, 2}, flags, uint32(len(header)), header, uint32(16), testSalt, verifier[:16], uint32(20), verifier[16:]), encrypt}
}

func rc4Lock(bits uint32) lock {
	return apiLock(0x04, 0x6801, bits, 20, func(data, block []byte) {
		key := make([]byte, 16)
		copy(key, sha(spun(0), block)[:bits/8])
		applyRC4(key, data)
	})
}

func aesLock(flags, rounds uint32) lock {
	base := spun(rounds)
	return apiLock(flags, 0x6610, 256, 32, func(data, block []byte) {
		inner, outer := bytes.Repeat([]byte{0x36}, 64), bytes.Repeat([]byte{0x5C}, 64)
		for i, c := range sha(base, block) {
			inner[i], outer[i] = inner[i]^c, outer[i]^c
		}
		key := newAES(slices.Concat(sha(inner), sha(outer))[:32])
		for chunk := range slices.Chunk(data, aes.BlockSize) {
			key.Encrypt(chunk, chunk)
		}
	})
}

// agileLock has the settings of Access 2010.
func agileLock() lock {
	seal := func(secret []byte, purpose uint64) string {
		sealed := make([]byte, (len(secret)+15)/16*16)
		copy(sealed, secret)
		cipher.NewCBCEncrypter(newAES(sha(spun(10), pack(purpose))[:16]), testSalt).CryptBlocks(sealed, sealed)
		return base64.StdEncoding.EncodeToString(sealed)
	}
	key := []byte("the key of pages")
	settings := fmt.Sprintf(`keyBits="128" cipherAlgorithm="AES" cipherChaining="ChainingModeCBC" hashAlgorithm="SHA1" saltValue=%q`,
		base64.StdEncoding.EncodeToString(testSalt))
	description := fmt.Appendf(nil, `<encryption><keyData %s/><keyEncryptors><keyEncryptor><c:encryptedKey/></keyEncryptor>`+
		`<keyEncryptor><p:encryptedKey spinCount="10" %[1]s encryptedVerifierHashInput=%q encryptedVerifierHashValue=%q encryptedKeyValue=%q/>`+
		`</keyEncryptor></keyEncryptors></encryption>`,
		settings, seal(testSalt, 0x799E4B3B76D2A7FE), seal(sha(testSalt), 0x4E3461306D0FAAD7), seal(key, 0xD6D0ACABE70B6E14))
	return lock{pack([]uint16{4, 4}, uint32(0x40), description), func(data, block []byte) {
		cipher.NewCBCEncrypter(newAES(key), sha(testSalt, block)[:16]).CryptBlocks(data, data)
	}}
}

func (l lock) apply(b *builder) []byte {
	table := b.newTable(nameColumn)
	table.add("Anjali")
	table.list("T", 0)
	le.PutUint32(b.pages[0][encodingAt:], testKey)
	if l.info != nil {
		b.pages[0][versionAt] = 3
		copy(b.pages[0][encryptionAt:], pack(uint16(len(l.info)), l.info))
	}
	data := b.bytes()
	for number := 1; number < len(b.pages); number++ {
		l.encrypt(data[number*b.pageSize:][:b.pageSize], pack(uint32(testKey^number)))
	}
	return data
}

func TestEncodedFileNeedsNoPassword(t *testing.T) {
	eachLayout(t, func(t *testing.T, b *builder) {
		encoded := lock{encrypt: func(data, block []byte) { applyRC4(block, data) }}
		wantTable(t, sourcetest.Bytes("exam.mdb", encoded.apply(b)), "Name", "Anjali")
	})
}

func TestEncryptedFileNeedsItsPassword(t *testing.T) {
	for name, l := range map[string]lock{
		"RC4 of 40 bits": rc4Lock(40), "RC4 of 128 bits": rc4Lock(128),
		"standard AES": aesLock(0x24, 50_000), "AES with no rounds": aesLock(0x04, 0), "agile": agileLock(),
	} {
		t.Run(name, func(t *testing.T) {
			in := sourcetest.Bytes("exam.accdb", l.apply(newBuilder(jet4)))
			_, err := Open(t.Context(), in)
			wantProblem(t, err, "password-needed", "--password-file")
			_, err = withPassword("guess")(t.Context(), in)
			wantProblem(t, err, "wrong-password", "exam.accdb")
			in.Password = func() (string, error) { return testPassword, nil }
			wantTable(t, in, "Name", "Anjali")
		})
	}
}

// Workbooks use the same standard encryption, so excelize is a second opinion.
func TestStandardEncryptionAgreesWithExcelize(t *testing.T) {
	locked, err := excelize.Encrypt(make([]byte, 5000), &excelize.Options{Password: testPassword})
	if err != nil {
		t.Fatal(err)
	}
	streams, err := mscfb.New(bytes.NewReader(locked))
	if err != nil {
		t.Fatal(err)
	}
	stream := streams.File[slices.IndexFunc(streams.File, func(f *mscfb.File) bool { return f.Name == "EncryptionInfo" })]
	info, readErr := io.ReadAll(stream)
	s, err := parseScheme(info)
	if err := errors.Join(readErr, err); err != nil {
		t.Fatal(err)
	}
	if s.cipher(wide(testPassword), 0) == nil || s.cipher(wide("guess"), 0) != nil {
		t.Error("the right password is not told from a wrong one")
	}
}

func TestOtherEncryptionIsRefusedBeforeAskingForAPassword(t *testing.T) {
	edited := func(old, with string) []byte { return bytes.ReplaceAll(agileLock().info, []byte(old), []byte(with)) }
	for _, c := range []struct {
		info []byte
		code string
	}{
		{pack([]uint16{4, 3}, uint32(0)), "unknown-encryption"},
		{edited(`"AES"`, `"3DES"`), "unknown-encryption"},
		{edited(`spinCount="10"`, `spinCount="4000000000"`), "damaged-file"},
		{rc4Lock(128).info[:70], "damaged-file"},
	} {
		_, err := Open(t.Context(), sourcetest.Bytes("exam.accdb", lock{c.info, func(_, _ []byte) {}}.apply(newBuilder(jet4))))
		wantProblem(t, err, c.code, "encrypt")
	}
}

func FuzzEncryption(f *testing.F) {
	for _, l := range []lock{rc4Lock(40), aesLock(0x04, 0), agileLock()} {
		f.Add(l.info)
	}
	f.Fuzz(func(t *testing.T, info []byte) {
		s, err := parseScheme(info)
		if err != nil {
			return
		}
		if decrypt := s.cipher(wide(testPassword), testKey); decrypt != nil {
			decrypt(make([]byte, jet4.pageSize), 1)
		}
		if s.cipher(wide("guess"), testKey) != nil {
			t.Error("a wrong password was accepted")
		}
	})
}
