// Package convention holds what every host of a site agrees on: content
// types, caching, and where results lie in Redis.
package convention

import (
	"path"
	"strings"

	"precook/output"
)

// Values of Cache-Control.
const (
	CachePublic   = "public, max-age=60"
	CachePrivate  = "private, max-age=60"
	CacheNotFound = "max-age=10"
	CacheHeld     = "no-store"
)

// UnknownType is the content type of a file whose extension is not in Types.
const UnknownType = "application/octet-stream"

// Types maps extensions to content types. Package mime would ask the system,
// and Windows often has wrong answers.
var Types = map[string]string{
	"html":        "text/html; charset=utf-8",
	"json":        "application/json",
	"css":         "text/css; charset=utf-8",
	"js":          "text/javascript; charset=utf-8",
	"mjs":         "text/javascript; charset=utf-8",
	"csv":         "text/csv; charset=utf-8",
	"txt":         "text/plain; charset=utf-8",
	"webmanifest": "application/manifest+json",
	"xml":         "application/xml",
	"pdf":         "application/pdf",
	"svg":         "image/svg+xml",
	"png":         "image/png",
	"jpg":         "image/jpeg",
	"jpeg":        "image/jpeg",
	"gif":         "image/gif",
	"webp":        "image/webp",
	"avif":        "image/avif",
	"ico":         "image/x-icon",
	"woff":        "font/woff",
	"woff2":       "font/woff2",
	"ttf":         "font/ttf",
	"otf":         "font/otf",
}

// ContentType returns the type of the file with that slash-separated name.
func ContentType(name string) string {
	if known, ok := Types[strings.ToLower(strings.TrimPrefix(path.Ext(name), "."))]; ok {
		return known
	}
	return UnknownType
}

// CacheControl keeps a protected site's results and school pages out of
// shared caches.
func CacheControl(m *output.Manifest, name string) string {
	switch {
	case name == output.NotFoundPage:
		return CacheNotFound
	case m.Protection != nil && (strings.HasPrefix(name, "r/") || strings.HasPrefix(name, "s/")):
		return CachePrivate
	}
	return CachePublic
}

// LookupPage is the file that answers for the site's own address.
const LookupPage = "index.html"

// ResultName returns a result's path below the site's base path.
func ResultName(kind output.Kind, address string) string {
	return "r/" + address + kind.Ext()
}

// ParseResultName is the reverse of ResultName.
func ParseResultName(name string) (kind output.Kind, address string, ok bool) {
	address, ext, _ := strings.Cut(strings.TrimPrefix(name, "r/"), ".")
	if ext == "json" {
		kind = output.JSON
	}
	return kind, address, output.IsAddress(address) && name == ResultName(kind, address)
}

// RedisHash names the hash that maps a site's addresses to their JSON.
func RedisHash(m *output.Manifest) string {
	return "precook:" + m.BasePath
}

// RedisWidthField holds the manifest's NumberWidth in that hash. No address
// has a dot.
const RedisWidthField = ".width"

// RedisPasswordVariable is the environment variable with Redis's password.
const RedisPasswordVariable = "REDIS_PASSWORD"
