package xmlscan

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"precook/generator/check"
	"precook/generator/internal/source/charset"
)

// trace writes a document's elements, their attribute "a" and their text, and
// skips elements named "skip".
func trace(t *testing.T, r io.Reader) (string, error) {
	var out strings.Builder
	s := New(t.Context(), r)
	err := s.Run(&check.Place{File: "f"}, func() error {
		for kind := Start; kind != Done; kind = s.Next() {
			switch {
			case kind == Start && string(s.Name()) == "skip":
				s.SkipUnchecked()
			case kind == Start:
				fmt.Fprintf(&out, "[%s %s:", s.Name(), s.Attr("a"))
			case kind == End:
				out.WriteString("]")
			default:
				out.Write(s.Text())
			}
		}
		return nil
	})
	return out.String(), err
}

var sound = map[string]string{
	`<?xml version="1.0"?><!DOCTYPE r><!-- c --><r/>` + "\r\n\x1a":          "[r :]",
	`<p:r xmlns:a="u" p:a = '&lt;">' ><e/>é&#x1F600;<![CDATA[<&]]]></p:r >`: `[r <">:[e :]é😀<&]]`,
	"<r>a\r\nb\rc&#13;</r>": "[r :a\nb\nc\r]",
	`<r><skip><skips/><skip/><skip>x</skip ><!-- </skip> --><b/></skip>after</r>`: "[r :after]",
}

func TestSoundDocumentsAcrossEveryBufferEdge(t *testing.T) {
	for document, want := range sound {
		for shift := range len(document) {
			padded := strings.Repeat(" ", bufferSize-shift) + document
			if got, err := trace(t, strings.NewReader(padded)); got != want || err != nil {
				t.Fatalf("%q split at %d gives %q (%v), want %q", document, shift, got, err, want)
			}
		}
	}
}

var broken = []string{
	"", "text", "<r>", "<r></b>", "<r></rr>", "</r>", "<r/><r/>", "<r/>x", "<r a/>", "<r a=1/>", `<r a="<"/>`, `<r a="&"/>`,
	"<r>&#xD800;</r>", "<r>&amp</r>", "<r>\xff</r>", "<r><!-- </r>", "<r><!what ever></r>", "<r>< b/></r>", "<r><skip></r>",
	`<!DOCTYPE r [<!ENTITY e "x">]><r>&e;</r>`, strings.Repeat("<r>", 300) + strings.Repeat("</r>", 300),
}

func TestBrokenDocumentsAreProblems(t *testing.T) {
	for _, document := range broken {
		_, err := trace(t, strings.NewReader(document))
		if p, ok := err.(*check.Problem); !ok || p.Code != "damaged-file" {
			t.Errorf("%.40q gives %v", document, err)
		}
	}
}

func TestAnEndlessTokenIsRefused(t *testing.T) {
	_, err := trace(t, strings.NewReader("<r>"+strings.Repeat("a", maxToken+1)))
	if p, ok := err.(*check.Problem); !ok || p.Code != "over-limit" {
		t.Errorf("got %v", err)
	}
}

func TestDecode(t *testing.T) {
	wide, _ := charset.UTF16LE.NewEncoder().String(`<?xml version="1.0"?><r>é</r>`)
	for _, c := range []struct {
		document string
		chosen   charset.Charset
	}{
		{document: "\uFEFF<r>é</r>"}, {document: wide}, {document: "\xff\xfe" + wide},
		{document: `<?xml version="1.0" encoding="utf-16"?><r>é</r>`},
		{document: "<?xml version='1.0' encoding='windows-1252'?><r>\xe9</r>"},
		{"<?xml version='1.0' encoding='UTF-8'?><r>\xe9</r>", charset.Windows1252},
		{"\uFEFF<r>é</r>", charset.Windows1252},
	} {
		if got, err := trace(t, Decode(iotest.OneByteReader(strings.NewReader(c.document)), c.chosen)); got != "[r :é]" {
			t.Errorf("%q gives %q (%v)", c.document, got, err)
		}
	}
}

// FuzzScanner takes encoding/xml as a second opinion on the text of what both accept.
func FuzzScanner(f *testing.F) {
	for document := range sound {
		f.Add(document)
	}
	for _, document := range broken {
		f.Add(document)
	}
	f.Fuzz(func(t *testing.T, document string) {
		trace(t, strings.NewReader(document))
		var got []byte
		s := New(t.Context(), strings.NewReader(document))
		if s.Run(&check.Place{}, func() error { got = s.AppendText(nil); return nil }) != nil {
			return
		}
		if want, ok := standardText(document); ok && string(got) != want {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

func standardText(document string) (text string, ok bool) {
	decoder := xml.NewDecoder(strings.NewReader(document))
	for depth := 0; ; {
		token, err := decoder.Token()
		switch token := token.(type) {
		case nil:
			return text, err == io.EOF
		case xml.Directive:
			return "", false
		case xml.StartElement:
			depth++
		case xml.EndElement:
			depth--
		case xml.CharData:
			if depth > 0 {
				text += string(token)
			}
		}
	}
}
