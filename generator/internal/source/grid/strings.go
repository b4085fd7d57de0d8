package grid

import "precook/generator/internal/source/charset"

// MaxStringBytes bounds the memory that a workbook's shared strings take.
const MaxStringBytes = 1 << 30

// Strings holds a workbook's shared strings end to end, with four bytes of
// index for each and no pointers for the garbage collector to follow.
type Strings struct {
	text   []byte
	bounds []uint32
}

// Reset empties the table, and makes room for that many bytes and strings.
func (t *Strings) Reset(bytes, count int) {
	t.text, t.bounds = make([]byte, 0, bytes), make([]uint32, 1, count+1)
}

// Add appends a copy of text to a table that has been Reset.
func (t *Strings) Add(text []byte) {
	t.text = append(t.text, text...)
	t.bounds = append(t.bounds, uint32(len(t.text)))
}

// Full reports whether the table has passed MaxStringBytes.
func (t *Strings) Full() bool { return len(t.text)+4*len(t.bounds) > MaxStringBytes }

// At returns a string by its position, if there is one.
func (t *Strings) At(i int) ([]byte, bool) {
	if i < 0 || i+1 >= len(t.bounds) {
		return nil, false
	}
	return t.text[t.bounds[i]:t.bounds[i+1]], true
}

// AddToSample gathers the text that is not plain ASCII, up to enough to tell
// its encoding from.
func AddToSample(sample, text []byte) []byte {
	if len(sample) > 64<<10 || charset.IsASCII(text) {
		return sample
	}
	return append(append(sample, text...), '\n')
}
