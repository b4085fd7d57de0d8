package output

import "strings"

// Address turns what a student typed into the address of their result.
func (m *Manifest) Address(number, secret string) string {
	key := Key(number)
	if missing := m.NumberWidth - len(key); missing > 0 && key != "" && strings.Trim(key, "0123456789") == "" {
		key = strings.Repeat("0", missing) + key
	}
	return key
}
