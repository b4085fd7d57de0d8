package pages

import (
	"bytes"
	"encoding/base64"
	"html/template"
	"image"
	"image/color"
	_ "image/gif" // a format of logos
	"image/jpeg"
	"image/png"
	"net/http"
	"strings"
)

// The logo is inside every page, so that a result is one request.
const (
	maxLogoFile   = 16 << 20
	maxLogoPixels = 40e6
	smallLogo     = 2 << 10 // is left as it is
	maxLogoSize   = 16 << 10
	logoHeight    = 112 // twice the height on a page, for sharp screens
	logoWidth     = 3 * logoHeight
	logoQuality   = 70
)

func loadLogo(file string) (template.URL, error) {
	if file == "" {
		return "", nil
	}
	data, err := readFile("logo", file, maxLogoFile)
	if err != nil {
		return "", err
	}
	kind := http.DetectContentType(data)
	switch {
	case kind == "image/png" || kind == "image/jpeg" || kind == "image/gif":
		if data = shrinkLogo(data); data == nil {
			return "", problem("logo", file, "save it again as a small PNG", "the picture is damaged or too large")
		}
		kind = http.DetectContentType(data)
	case strings.HasPrefix(kind, "text/") && bytes.Contains(data, []byte("<svg")):
		kind = "image/svg+xml"
	case kind != "image/webp":
		return "", problem("logo", file, "save it as PNG, JPEG or SVG", "the logo is not a picture that pages can show")
	}
	if len(data) > maxLogoSize {
		return "", problem("logo", file, "save it as PNG or JPEG, which precook makes small by itself",
			"the logo is %d KB, and every page holds a copy; the limit is %d KB", len(data)>>10, maxLogoSize>>10)
	}
	return template.URL("data:" + kind + ";base64," + base64.StdEncoding.EncodeToString(data)), nil
}

// shrinkLogo returns the smallest form of a picture that is fit for a page's
// header, or nil when it cannot be read.
func shrinkLogo(data []byte) []byte {
	size, _, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil || float64(size.Width)*float64(size.Height) > maxLogoPixels {
		return nil
	}
	picture, _, err := image.Decode(bytes.NewReader(data))
	if err != nil || picture.Bounds().Empty() {
		return nil
	}
	if len(data) <= smallLogo {
		return data
	}
	small := scaleDown(picture)
	var asPNG, asJPEG bytes.Buffer
	if png.Encode(&asPNG, small) != nil || jpeg.Encode(&asJPEG, small, &jpeg.Options{Quality: logoQuality}) != nil {
		return nil
	}
	for _, form := range [][]byte{asPNG.Bytes(), asJPEG.Bytes()} {
		if len(form) < len(data) {
			data = form
		}
	}
	return data
}

func scaleDown(picture image.Image) image.Image {
	from := picture.Bounds()
	scale := min(1, logoWidth/float64(from.Dx()), logoHeight/float64(from.Dy()))
	width, height := max(1, int(float64(from.Dx())*scale)), max(1, int(float64(from.Dy())*scale))
	small := image.NewRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		for x := range width {
			box := image.Rect(x*from.Dx()/width, y*from.Dy()/height, (x+1)*from.Dx()/width, (y+1)*from.Dy()/height)
			small.Set(x, y, averageOnWhite(picture, box.Add(from.Min)))
		}
	}
	return small
}

// averageOnWhite is the colour of a box, on the white that the header puts
// behind a logo.
func averageOnWhite(picture image.Image, box image.Rectangle) color.Color {
	var red, green, blue uint64
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			r, g, b, a := picture.At(x, y).RGBA()
			white := 0xffff - a
			red, green, blue = red+uint64(r+white), green+uint64(g+white), blue+uint64(b+white)
		}
	}
	n := uint64(box.Dx() * box.Dy())
	return color.RGBA64{uint16(red / n), uint16(green / n), uint16(blue / n), 0xffff}
}
