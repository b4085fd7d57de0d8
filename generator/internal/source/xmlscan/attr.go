package xmlscan

import "bytes"

// Attr is the value of the element's first attribute with that local name, or nil.
func (s *Scanner) Attr(name string) []byte {
	for i := range s.attrs {
		if string(s.attrs[i].name) == name {
			return s.attrs[i].value
		}
	}
	return nil
}

// Bool reports whether an attribute is there and true.
func (s *Scanner) Bool(name string) bool {
	value := s.Attr(name)
	return len(value) > 0 && IsTrue(value)
}

// IsTrue reads a boolean.
func IsTrue(value []byte) bool {
	value = bytes.TrimSpace(value)
	return string(value) == "1" || bytes.EqualFold(value, []byte("true"))
}

// Int reads an attribute that counts something, and fails the scan when it
// holds anything else.
func (s *Scanner) Int(name string, absent int) int {
	value := s.Attr(name)
	if len(value) == 0 {
		return absent
	}
	n, ok := Count(value)
	if !ok {
		s.failf("%s=%.40q is not a whole number", name, value)
		return absent
	}
	return n
}

// Count reads a number of one to nine digits.
func Count(text []byte) (n int, ok bool) {
	text = bytes.TrimSpace(text)
	for _, c := range text {
		if c-'0' > 9 {
			return 0, false
		}
		n = n*10 + int(c-'0')
	}
	return n, 0 < len(text) && len(text) <= 9
}
