package access

// A cursor takes fields off the front of some bytes. Once one does not fit,
// short is set and all are empty or zero.
type cursor struct {
	rest  []byte
	short bool
}

func (c *cursor) take(n int) []byte {
	if n < 0 || n > len(c.rest) {
		c.rest, c.short = nil, true
		return nil
	}
	field := c.rest[:n]
	c.rest = c.rest[n:]
	return field
}

// number takes a little-endian number of up to four bytes.
func (c *cursor) number(size int) int {
	var full [4]byte
	copy(full[:], c.take(size))
	return int(le.Uint32(full[:]))
}
