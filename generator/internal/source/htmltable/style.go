package htmltable

import (
	"bytes"
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"precook/generator/internal/source/grid"
	"precook/generator/internal/source/numfmt"
)

// A style is what matters here of an element's CSS.
type style struct {
	hidden bool
	format *numfmt.Format
	pads   bool // the format is nothing but zeros
}

var (
	classRule    = regexp.MustCompile(`\.([\w-]+)\s*\{([^{}]*)\}`)
	displayNone  = regexp.MustCompile(`(?i)\bdisplay\s*:\s*none`)
	numberFormat = regexp.MustCompile(`(?i)mso-number-format\s*:\s*(?:"((?:\\.|[^"\\])*)"|'((?:\\.|[^'\\])*)'|((?:\\.|[^;\\])*))`)
	cssEscape    = regexp.MustCompile(`\\([0-9A-Fa-f]{4}|.)`) // Excel writes four digits
)

func (b *book) readClasses(css []byte) {
	for _, rule := range classRule.FindAllSubmatch(css, grid.MaxStyles-len(b.classes)) {
		if found := parseStyle(rule[2]); found != (style{}) {
			b.classes[string(rule[1])] = found
		}
	}
}

func parseStyle(declarations []byte) style {
	found := style{hidden: displayNone.Match(declarations)}
	if match := numberFormat.FindSubmatch(declarations); match != nil {
		code := cssEscape.ReplaceAllStringFunc(string(bytes.Join(match[1:], nil)), func(escape string) string {
			if unit, err := strconv.ParseUint(escape[1:], 16, 16); err == nil && len(escape) == 5 {
				return string(rune(unit))
			}
			return escape[1:]
		})
		code = strings.TrimSpace(code)
		found.format, found.pads = numfmt.CompileNamed(code, false), code != "" && strings.Trim(code, "0") == ""
	}
	return found
}

// parseSDNum reads LibreOffice's "1033;0;0.00": the language of the computer,
// that of the code if it differs, and the code. Only English codes are Excel's.
func parseSDNum(value []byte) style {
	const english, primaryLanguage = 0x09, 0x3FF
	fields := strings.SplitN(string(value), ";", 3)
	if len(fields) < 3 {
		return style{format: numfmt.General}
	}
	system, _ := strconv.Atoi(fields[0])
	own, _ := strconv.Atoi(fields[1])
	if cmp.Or(own, system)&primaryLanguage != english || fields[2] == "BOOLEAN" {
		return style{}
	}
	return style{format: numfmt.CompileLibreOffice(fields[2])}
}

// over lays s on top of a style of lower rank.
func (s style) over(lower style) style {
	if s.format == nil {
		s.format, s.pads = lower.format, lower.pads
	}
	s.hidden = s.hidden || lower.hidden
	return s
}

const maxCachedStyles = 4096

// A styleCache saves parsing the same attribute on every row.
type styleCache map[string]style

func (c styleCache) get(value []byte, parse func([]byte) style) style {
	found, ok := c[string(value)]
	if !ok {
		if len(c) == maxCachedStyles {
			clear(c)
		}
		found = parse(value)
		c[string(value)] = found
	}
	return found
}
