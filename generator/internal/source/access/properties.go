package access

import (
	"regexp"
	"strings"

	"precook/generator/internal/source/numfmt"
)

// properties are what Design View says about one column, by name.
type properties map[string][]byte

// parseProperties reads a table's LvProp, and returns it by column. What
// cannot be read is left out.
func (f *file) parseProperties(data []byte) map[string]properties {
	const namesChunk, columnChunk, chunkHeader = 0x80, 0x01, 6
	var names []string
	columns := map[string]properties{}
	c := cursor{rest: data}
	for c.take(len("MR2\x00")); len(c.rest) > 0; {
		size, sort := c.number(4), c.number(2)
		chunk := cursor{rest: c.take(size - chunkHeader)}
		switch sort {
		case namesChunk:
			for names = names[:0]; len(chunk.rest) > 0; {
				names = append(names, f.text(chunk.take(chunk.number(2))))
			}
		case columnChunk:
			title := cursor{rest: chunk.take(chunk.number(4) - 4)}
			columns[strings.ToLower(f.text(title.take(title.number(2))))] = parseValues(chunk, names)
		}
	}
	return columns
}

func parseValues(chunk cursor, names []string) properties {
	values := properties{}
	for len(chunk.rest) > 0 {
		entry := cursor{rest: chunk.take(chunk.number(2) - 2)}
		entry.take(2) // flags and type
		name := entry.number(2)
		if value := entry.take(entry.number(2)); len(value) > 0 && name < len(names) {
			values[names[name]] = value
		}
	}
	return values
}

// applyProperties sets the types of calculated columns, and number formats.
func (f *file) applyProperties(t *table, data []byte) error {
	all := f.parseProperties(data)
	for i := range t.columns {
		c := &t.columns[i]
		values := all[strings.ToLower(c.name)]
		if c.calculated {
			// The definition has the expression's type, not the stored value's.
			result := values["ResultType"]
			if result == nil || !kind(result[0]).known() {
				return damaged("the calculated column %q has no type", c.name)
			}
			c.kind = kind(result[0])
		}
		if code := formatCode(f.text(values["Format"]), values["DecimalPlaces"]); code != "" && c.kind.number() {
			c.format = numfmt.Compile(code, false)
		}
		c.plainInteger = c.kind.integer() && c.fixed && c.length == int(leastSize[c.kind]) && !c.calculated && c.format == nil
	}
	return nil
}

var (
	namedFormats = map[string]string{"Fixed": "0.00", "Standard": "0.00", "Percent": "0.00%"}
	digitFormat  = regexp.MustCompile(`^([0#]+)(\.[0#]+)?(%?)$`)
)

// formatCode gives the spreadsheet code for a format that pads with zeros or
// fixes the decimals. Currency signs and digit grouping are not applied.
func formatCode(format string, decimalPlaces []byte) string {
	const mostPlaces = 15 // "Auto" is 255
	if named, ok := namedFormats[format]; ok {
		format = named
	}
	parts := digitFormat.FindStringSubmatch(strings.ReplaceAll(format, "#,#", "##"))
	if parts == nil {
		return ""
	}
	whole, decimals, percent := parts[1], parts[2], parts[3]
	if decimalPlaces != nil && decimalPlaces[0] <= mostPlaces {
		decimals = strings.TrimSuffix("."+strings.Repeat("0", int(decimalPlaces[0])), ".")
	}
	return whole + decimals + percent
}
