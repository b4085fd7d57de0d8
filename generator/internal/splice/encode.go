package splice

import "encoding/binary"

// An Encoder gzips pages. Any number of goroutines may share it.
type Encoder struct {
	// The lean table has only the samples' symbols, which makes its header some
	// twenty bytes shorter. A page that needs another is written with the full.
	lean, full *table
	checksums  checksums
}

// gzipHeader says deflate, with no name, no time and no system (RFC 1952).
const gzipHeader = "\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\xff"

// Gzip returns the page as one gzip member, valid until the page is next
// given to Gzip. The page must be of the parts that the encoder was made from.
func (e *Encoder) Gzip(p *Page) []byte {
	p.makePlan()
	// No symbol takes more than two bytes for each byte that it stands for.
	const framing = 1 << 10
	if worst := 2*len(p.Text) + framing; len(p.gzip) < worst {
		p.gzip = make([]byte, worst+worst/4)
		copy(p.gzip, gzipHeader)
	}
	w := e.lean.write(p)
	if w.marks&missing != 0 {
		w = e.full.write(p)
	}
	out := p.gzip[:w.at+int(w.used+7)/8]
	out = binary.LittleEndian.AppendUint32(out, e.checksums.of(p))
	return binary.LittleEndian.AppendUint32(out, uint32(len(p.Text)))
}

// write carries out the page's plan as one deflate block.
func (t *table) write(p *Page) cursor {
	out, done := p.gzip, 0
	w := cursor{at: len(gzipHeader)}.putRun(out, t.header)
	for i := range p.steps {
		s := &p.steps[i]
		if done < s.start {
			w = t.putLiterals(w, out, p.Text[done:s.start])
		}
		done = s.end
		if s.distance == 0 {
			w = t.putPart(w, p, s)
			continue
		}
		distance := t.distanceCode(s.distance)
		for left := s.end - s.start; left > 0; {
			length := nextMatch(left)
			w = w.put(out, t.length[length].then(distance))
			left -= length
		}
	}
	return t.putLiterals(w, out, p.Text[done:]).put(out, t.end)
}

func (t *table) putPart(w cursor, p *Page, s *step) cursor {
	out, segments := p.gzip, t.parts[s.part]
	for i := range segments {
		w = w.putRun(out, segments[i].bits)
		link := &segments[i].link
		if link.source == 0 {
			break
		}
		if distance, ok := link.distance(p.seen, s.start); ok {
			w = w.put(out, t.length[link.length].then(t.distanceCode(distance)))
		} else {
			w = t.putLiterals(w, out, p.Text[s.start+int(link.start):][:link.length])
		}
	}
	return w
}

func (t *table) putLiterals(w cursor, out, text []byte) cursor {
	for ; len(text) >= 3; text = text[3:] {
		w = w.put(out, t.literal[text[0]].then(t.literal[text[1]]).then(t.literal[text[2]]))
	}
	for _, b := range text {
		w = w.put(out, t.literal[b])
	}
	return w
}

func (w cursor) putRun(out []byte, r run) cursor {
	for _, c := range r {
		w = w.put(out, c)
	}
	return w
}
