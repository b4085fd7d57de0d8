// Package templates holds the built-in pages, their shared parts, styles and
// scripts, and one file of strings for each language.
package templates

import (
	"embed"
	"io/fs"
)

//go:embed *.html icon.svg lang parts script style
var files embed.FS

// FS returns the built-in files. A template folder has the same layout.
func FS() fs.FS { return files }
