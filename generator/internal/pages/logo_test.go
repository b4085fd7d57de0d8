package pages

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/color"
	"image/png"
	"math/rand/v2"
	"strings"
	"testing"
)

// noisyPNG is red on the left and transparent on the right.
func noisyPNG(t testing.TB, width, height int) string {
	picture, random := image.NewNRGBA(image.Rect(0, 0, width, height)), rand.New(rand.NewPCG(1, 2))
	for y := range height {
		for x := range width / 2 {
			picture.Set(x, y, color.NRGBA{R: 255, G: uint8(random.IntN(32)), A: 255})
		}
	}
	var data bytes.Buffer
	if err := png.Encode(&data, picture); err != nil {
		t.Fatal(err)
	}
	return data.String()
}

func TestLargeLogoIsMadeSmall(t *testing.T) {
	logo := load(t, Options{LogoFile: fileOf(t, noisyPNG(t, 600, 300))}).Exam().Logo
	_, encoded, _ := strings.Cut(string(logo), ";base64,")
	picture, _, err := image.Decode(base64.NewDecoder(base64.StdEncoding, strings.NewReader(encoded)))
	if err != nil || picture.Bounds().Size() != image.Pt(224, 112) || len(logo) > 4000 {
		t.Fatalf("%v: %d bytes", err, len(logo))
	}
	red, green, _, _ := picture.At(20, 50).RGBA()
	_, white, _, _ := picture.At(200, 50).RGBA()
	if red < 0xf000 || green > 0x2000 || white < 0xf000 {
		t.Errorf("got %v and %v", picture.At(20, 50), picture.At(200, 50))
	}
}

func TestSmallLogoIsLeftAlone(t *testing.T) {
	for kind, data := range map[string]string{"image/png": noisyPNG(t, 8, 8), "image/svg+xml": `<?xml version="1.0"?><svg/>`} {
		want := "data:" + kind + ";base64," + base64.StdEncoding.EncodeToString([]byte(data))
		if got := load(t, Options{LogoFile: fileOf(t, data)}).Exam().Logo; string(got) != want {
			t.Errorf("got %s", got)
		}
	}
}

func TestLogoMistakes(t *testing.T) {
	for file, mention := range map[string]string{
		"gone.png":                                      "gone.png: cannot read",
		fileOf(t, "%PDF-1.4"):                           "not a picture",
		fileOf(t, noisyPNG(t, 8, 8)[:60]):               "damaged",
		fileOf(t, "<svg>"+strings.Repeat("<g/>", 5000)): "the limit is 16 KB",
	} {
		_, err := Load(Options{LogoFile: file})
		wantProblem(t, err, mention)
	}
}

func FuzzLogo(f *testing.F) {
	f.Add([]byte(noisyPNG(f, 8, 8)))
	f.Add([]byte(noisyPNG(f, 700, 8)))
	f.Fuzz(func(t *testing.T, data []byte) {
		if small := shrinkLogo(data); len(small) > len(data) {
			t.Errorf("%d bytes became %d", len(data), len(small))
		}
	})
}
