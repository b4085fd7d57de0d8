package ods

import (
	"slices"
	"strconv"
	"strings"

	"precook/generator/internal/source/xmlscan"
)

const (
	maxDigits  = 64
	maxChoices = 3
	maxCode    = 2048 // numfmt takes a longer one for General
)

// A dataStyle is a number format, turned into one section of Excel's code.
type dataStyle struct {
	code    string
	choices []choice
}

type choice struct{ condition, style string }

var fixedCodes = map[string]string{
	"scientific-number": "General", "text-content": "@", "boolean": `"TRUE";"TRUE";"FALSE"`,
	"year": "yyyy", "month": "mmm", "day": "dd", "day-of-week": "ddd", "quarter": "yyyy", "week-of-year": "yyyy",
}

func readDataStyle(xml *xmlscan.Scanner, kind string) (style dataStyle) {
	elapsed := string(xml.Attr("truncate-on-overflow")) == "false"
	for element := range xml.Children() {
		if len(style.code) > maxCode {
			continue
		}
		switch name := string(element); name {
		case "number":
			style.code += numberCode(xml)
		case "fraction":
			style.code += fractionCode(xml)
		case "hours", "minutes", "seconds":
			style.code += timeCode(xml, name[:1], elapsed)
			elapsed = false
		case "text", "currency-symbol":
			text := quote(xml.AppendText(nil))
			if kind == "percentage-style" {
				text = strings.Replace(text, "%", `"%"`, 1)
			}
			style.code += text
		case "map":
			condition := strings.NewReplacer("value()", "", "!=", "<>", " ", "").Replace(string(xml.Attr("condition")))
			if len(style.choices) < maxChoices {
				style.choices = append(style.choices, choice{condition, string(xml.Attr("apply-style-name"))})
			}
		default:
			style.code += fixedCodes[name]
		}
	}
	return style
}

func quote(text []byte) string { return `"` + strings.ReplaceAll(string(text), `"`, `"\""`) + `"` }

func digits(xml *xmlscan.Scanner, attr string, absent int) int {
	return min(xml.Int(attr, absent), maxDigits)
}

func numberCode(xml *xmlscan.Scanner) string {
	padded, decimals := digits(xml, "min-integer-digits", 1), digits(xml, "decimal-places", -1)
	grouped := xml.Bool("grouping")
	if decimals < 0 && padded <= 1 && !grouped {
		return "General"
	}
	decimals = max(decimals, 0)
	fixed := min(digits(xml, "min-decimal-places", decimals), decimals)
	if replacement := xml.Attr("decimal-replacement"); replacement != nil && len(replacement) == 0 {
		fixed = min(digits(xml, "min-decimal-places", 0), decimals)
	}
	scale := strings.Repeat(",", min(strings.Count(string(xml.Attr("display-factor")), "000"), maxDigits))

	places := slices.Repeat([]string{"0"}, padded) // from the decimal point leftwards
	reach := func(place int) {
		for len(places) <= place {
			places = append(places, "#")
		}
	}
	reach(0)
	if grouped {
		reach(3)
		places[3] += ","
	}
	for range xml.Each("embedded-text") {
		if place, ok := xmlscan.Count(xml.Attr("position")); ok && place < maxDigits {
			reach(place)
			if len(places[place]) < maxCode {
				places[place] += quote(xml.AppendText(nil))
			}
		}
	}
	slices.Reverse(places)
	code := strings.Join(places, "")
	if decimals > 0 {
		code += "." + strings.Repeat("0", fixed) + strings.Repeat("#", decimals-fixed)
	}
	return code + scale
}

func fractionCode(xml *xmlscan.Scanner) string {
	size := max(digits(xml, "min-denominator-digits", 1), len(xml.Attr("max-denominator-value")))
	code := "?/" + strings.Repeat("?", size)
	if fixed := xml.Int("denominator-value", 0); fixed > 0 {
		code = "?/" + strconv.Itoa(fixed)
	}
	if xml.Attr("min-integer-digits") != nil {
		code = "# " + code
	}
	return code
}

func timeCode(xml *xmlscan.Scanner, letter string, elapsed bool) string {
	code := letter
	if string(xml.Attr("style")) == "long" {
		code += letter
	}
	if elapsed {
		code = "[" + code + "]"
	}
	if decimals := digits(xml, "decimal-places", 0); decimals > 0 {
		code += "." + strings.Repeat("0", decimals)
	}
	return code
}
