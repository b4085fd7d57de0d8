package pages

import (
	"bytes"
	"encoding/base64"
	"html/template"
	"net/http"
	"strings"
)

func loadLogo(file string) (template.URL, error) {
	if file == "" {
		return "", nil
	}
	data, err := readFile("logo", file, 1<<20)
	if err != nil {
		return "", err
	}
	kind := http.DetectContentType(data)
	if !strings.HasPrefix(kind, "image/") {
		if !bytes.Contains(data, []byte("<svg")) {
			return "", problem("logo", file, "save it as PNG, JPEG or SVG", "the logo is not a picture")
		}
		kind = "image/svg+xml"
	}
	return template.URL("data:" + kind + ";base64," + base64.StdEncoding.EncodeToString(data)), nil
}
