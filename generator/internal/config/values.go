package config

import (
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"precook/generator/internal/cell"
)

// A List is written as one value or as several in brackets. Whole numbers need
// no quotes.
type List []string

// UnmarshalTOML implements go-toml's unstable.Unmarshaler.
func (l *List) UnmarshalTOML(raw []byte) error {
	var holder struct{ Value any }
	if err := toml.Unmarshal(append([]byte("value = "), raw...), &holder); err != nil {
		return &valueError{raw, `a text in quotes, or a list such as ["a", "b"]`}
	}
	items, isList := holder.Value.([]any)
	if !isList {
		items = []any{holder.Value}
	}
	*l = nil
	for _, item := range items {
		switch item.(type) {
		case string, int64:
			if text := strings.TrimSpace(fmt.Sprint(item)); text != "" || isList {
				*l = append(*l, text)
			}
		default:
			return &valueError{raw, `a text in quotes, or a list such as ["a", "b"]`}
		}
	}
	return nil
}

// A Number is an exact decimal, with the text it was written as. One with a
// decimal comma needs quotes.
type Number struct {
	Text  string
	Value cell.Decimal
}

// UnmarshalTOML implements go-toml's unstable.Unmarshaler, which gives the
// digits as written and not a float's approximation.
func (n *Number) UnmarshalTOML(raw []byte) error {
	n.Text = strings.Trim(string(raw), `"' `)
	var ok bool
	if n.Value, _, ok = cell.ParseDecimal(n.Text); !ok {
		return &valueError{raw, "a number such as 10 or 9.5"}
	}
	return nil
}

type valueError struct {
	raw  []byte
	want string
}

func (e *valueError) Error() string {
	return fmt.Sprintf("%s should be %s", e.raw, e.want)
}

// Quote writes text as a TOML string.
func Quote(text string) string {
	var out strings.Builder
	out.WriteByte('"')
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			out.WriteString(`\` + string(r))
		case r < ' ' || r == 0x7f:
			fmt.Fprintf(&out, `\u%04X`, r)
		default:
			out.WriteRune(r)
		}
	}
	return out.String() + `"`
}
