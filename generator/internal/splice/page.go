// Package splice gzips many pages that are made of the same parts, and does
// the work of compressing those parts only once.
//
// Name the fixed texts with [Parts.Add], build some typical pages and show
// them to a [Trainer]. Its [Encoder] then turns any [Page] into one ordinary
// gzip member: ready-made bits for the parts, and Huffman codes for the rest.
// How typical the samples were decides the size, never the content.
package splice

import "math"

// A Part names a fixed text. The zero Part is the empty text.
type Part uint16

// MaxParts is how many different texts Parts can hold.
const MaxParts = math.MaxUint16 - 1

// Parts are the fixed texts of one kind of page.
type Parts struct {
	texts []string
	names map[string]Part
}

// NewParts returns a set with only the empty text.
func NewParts() *Parts {
	return &Parts{texts: []string{""}, names: map[string]Part{"": 0}}
}

// Add names a text. Add texts in about the order that pages have them, and all
// before the first NewPage. It panics past MaxParts.
func (ps *Parts) Add(text string) Part {
	part, ok := ps.names[text]
	if !ok {
		if len(ps.texts) > MaxParts {
			panic("splice: too many parts")
		}
		part = Part(len(ps.texts))
		ps.texts = append(ps.texts, text)
		ps.names[text] = part
	}
	return part
}

// A Page is text that remembers where its parts are. It holds the buffers of
// one goroutine, and is meant to be used again after Reset.
type Page struct {
	// Text is the page so far. Append to it whatever is not a part, and change
	// it in no other way.
	Text []byte

	texts  []string
	pieces []piece
	plan
	gzip []byte
}

// A piece is a part in its place on a page.
type piece struct {
	start, end int
	part       Part
}

// minPiece is the shortest part that a match can beat literals for.
const minPiece = 4

// NewPage returns an empty page.
func (ps *Parts) NewPage() *Page {
	page := &Page{texts: ps.texts}
	page.seen = make([]sighting, len(ps.texts))
	return page
}

// Reset empties the page.
func (p *Page) Reset() {
	p.Text, p.pieces = p.Text[:0], p.pieces[:0]
}

// Put appends a part.
func (p *Page) Put(part Part) {
	text, start := p.texts[part], len(p.Text)
	p.Text = append(p.Text, text...)
	if len(text) >= minPiece {
		p.pieces = append(p.pieces, piece{start, start + len(text), part})
	}
}
