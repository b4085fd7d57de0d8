package splice

// A Page is text that remembers where its parts are. It holds the buffers of
// one goroutine, and is meant to be used again after Reset.
type Page struct {
	text   []byte
	open   Part // what was put but is not yet in text, since more may join it
	pieces []piece
	*catalogue

	encoder *Encoder
	plan
	gzip []byte
}

// A piece is a part in its place on a page.
type piece struct {
	start, end int
	part       Part
}

func newPage(c *catalogue) *Page {
	page := &Page{catalogue: c}
	page.seen = make([]sighting, len(c.texts))
	return page
}

// Reset empties the page.
func (p *Page) Reset() {
	p.text, p.pieces, p.open = p.text[:0], p.pieces[:0], 0
}

// Put appends a part.
func (p *Page) Put(part Part) {
	if p.open == 0 {
		p.open = part
	} else {
		p.join(part)
	}
}

func (p *Page) join(part Part) {
	if joint := p.jointOf(p.open, part); joint != 0 {
		p.open = joint
	} else if part != 0 {
		p.add(p.open)
		p.open = part
	}
}

// Text returns the page so far. To add a value, append it to that and hand the
// result to Extend.
func (p *Page) Text() []byte {
	if p.open != 0 {
		p.add(p.open)
		p.open = 0
	}
	return p.text
}

// Extend takes back what Text has just returned, with a value appended.
func (p *Page) Extend(text []byte) { p.text = text }

func (p *Page) add(part Part) {
	text, start := p.texts[part], len(p.text)
	if text == "" { // the beginning of a joint, which this page did not finish
		p.add(p.halves[part].head)
		p.add(p.halves[part].tail)
		return
	}
	p.text = append(p.text, text...)
	p.pieces = append(p.pieces, piece{start, start + len(text), part})
}
