// Package charset turns text in any encoding into UTF-8. It finds an encoding
// by name, by code page number or from the bytes themselves.
package charset

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"precook/generator/check"
)

// A Charset is an encoding with the name that --encoding takes for it.
// Charsets can be compared with ==.
type Charset struct {
	Name string
	encoding.Encoding
}

// The encodings that formats name in their own ways.
var (
	UTF8        = Charset{"utf-8", unicode.UTF8}
	UTF16LE     = Charset{"utf-16le", unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)}
	UTF16BE     = Charset{"utf-16be", unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)}
	Windows1252 = Charset{"windows-1252", charmap.Windows1252}

	utf32LE = Charset{"utf-32le", utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)}
	utf32BE = Charset{"utf-32be", utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)}
)

var codePages = map[int]Charset{
	437: {"cp437", charmap.CodePage437}, 850: {"cp850", charmap.CodePage850},
	852: {"cp852", charmap.CodePage852}, 855: {"cp855", charmap.CodePage855},
	858: {"cp858", charmap.CodePage858}, 860: {"cp860", charmap.CodePage860},
	862: {"cp862", charmap.CodePage862}, 863: {"cp863", charmap.CodePage863},
	865: {"cp865", charmap.CodePage865}, 866: {"cp866", charmap.CodePage866},
	874: {"windows-874", charmap.Windows874},
	932: {"shift_jis", japanese.ShiftJIS}, 936: {"gbk", simplifiedchinese.GBK},
	949: {"euc-kr", korean.EUCKR}, 950: {"big5", traditionalchinese.Big5},
	1200: UTF16LE, 1201: UTF16BE, 12000: utf32LE, 12001: utf32BE, 65001: UTF8,
	1250: {"windows-1250", charmap.Windows1250}, 1251: {"windows-1251", charmap.Windows1251},
	1252: Windows1252, 1253: {"windows-1253", charmap.Windows1253},
	1254: {"windows-1254", charmap.Windows1254}, 1255: {"windows-1255", charmap.Windows1255},
	1256: {"windows-1256", charmap.Windows1256}, 1257: {"windows-1257", charmap.Windows1257},
	1258:  {"windows-1258", charmap.Windows1258},
	10000: {"macintosh", charmap.Macintosh}, 10007: {"x-mac-cyrillic", charmap.MacintoshCyrillic},
	20866: {"koi8-r", charmap.KOI8R}, 21866: {"koi8-u", charmap.KOI8U},
	54936: {"gb18030", simplifiedchinese.GB18030},
}

// aliases are what people and databases call a code page, without punctuation.
var aliases = map[string]int{
	"utf8": 65001, "utf8sig": 65001, "utf8bom": 65001, "utf8mb3": 65001, "utf8mb4": 65001,
	"utf16": 1200, "utf16le": 1200, "utf16be": 1201, "utf32": 12000, "utf32le": 12000, "utf32be": 12001,
	"macroman": 10000, "sjis": 932, "euckr": 949, "uhc": 949, "koi8r": 20866, "koi8u": 21866, "tis620": 874,
}

// ByCodePage finds a Windows or DOS code page, such as 1252 or 866.
func ByCodePage(number int) (Charset, bool) {
	c, ok := codePages[number]
	return c, ok
}

// ByName finds an encoding by any usual name: "utf-8", "windows-1256",
// "cp1256", "1256", "latin1". Its error is a *check.Problem.
func ByName(name string) (Charset, error) {
	bare := strings.NewReplacer("-", "", "_", "", " ", "").Replace(strings.ToLower(name))
	number, ok := aliases[bare]
	if !ok {
		for _, prefix := range []string{"windows", "win", "cp", "ibm", "dos", "oem"} {
			bare = strings.TrimPrefix(bare, prefix)
		}
		number, _ = strconv.Atoi(bare)
	}
	if c, ok := codePages[number]; ok {
		return c, nil
	}
	if enc := byStandardName(name); enc != nil {
		for _, c := range codePages {
			if c.Encoding == enc {
				return c, nil
			}
		}
		return Charset{strings.ToLower(name), enc}, nil
	}
	return Charset{}, &check.Problem{
		Code:  "unknown-encoding",
		Value: name,
		Text:  fmt.Sprintf("there is no encoding named %q", name),
		Hint:  "use utf-8, utf-16, or a code page such as windows-1252 (Western), windows-1251 (Cyrillic) or windows-1256 (Arabic)",
	}
}

// byStandardName asks the web's list first, because it reads "latin1" and
// "ascii" as windows-1252, which is what such files really hold.
func byStandardName(name string) encoding.Encoding {
	enc, err := htmlindex.Get(name)
	if err != nil {
		enc, _ = ianaindex.IANA.Encoding(name)
	}
	if enc == encoding.Replacement {
		return nil
	}
	return enc
}

// Append decodes src and appends it to dst. The result is valid UTF-8: bytes
// that mean nothing in the encoding become U+FFFD.
func (c Charset) Append(dst, src []byte) []byte {
	if table, ok := c.Encoding.(*charmap.Charmap); ok {
		dst = slices.Grow(dst, len(src))
		for _, b := range src {
			dst = utf8.AppendRune(dst, table.DecodeByte(b))
		}
		return dst
	}
	if c == UTF8 && utf8.Valid(src) {
		return append(dst, src...)
	}
	text, _ := c.NewDecoder().Bytes(src) // decoders replace what they cannot read
	return append(dst, bytes.ToValidUTF8(text, []byte("\uFFFD"))...)
}
