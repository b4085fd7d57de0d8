package splice

// A table is one Huffman code, and every part written in it.
type table struct {
	header   run
	literal  [256]code
	end      code
	length   [maxMatch + 1]code // with the extra bits
	distance [32]code           // by symbol
	parts    [][]segment
}

// A segment is ready-made bits and then, unless it ends its part, a link.
type segment struct {
	bits run
	link link
}

// A link is a match in another part. Its distance differs from page to page.
type link struct {
	start, length int32 // in its own part
	back          int32 // from the end of the source to the matched text
	source        Part
}

func newLink(c *corpus, t token) link {
	return link{int32(t.start), int32(t.length), int32(len(c.textOf(t.source)) - t.from), t.source}
}

// distance returns the link's distance when its part begins at partStart. It
// fails when the page has no source before that, or has it too far back.
func (l *link) distance(seen []sighting, partStart int) (int, bool) {
	sourceEnd := seen[l.source].first
	distance := partStart + int(l.start+l.back) - sourceEnd
	return distance, sourceEnd != 0 && sourceEnd <= partStart && distance <= window
}

func newTable(w widths) *table {
	t := &table{header: w.header()}
	codes := canonicalCodes(w.literal)
	copy(t.literal[:], codes)
	t.end = codes[endOfBlock]
	for length := minMatch; length <= maxMatch; length++ {
		symbol, extra := lengthSymbol(length)
		t.length[length] = codes[symbol].then(extra)
	}
	copy(t.distance[:], canonicalCodes(w.distance))
	return t
}

func (t *table) distanceCode(distance int) code {
	symbol, extra := distanceSymbol(distance)
	return t.distance[symbol&31].then(extra)
}

func (t *table) addParts(c *corpus, tokens [][]token) {
	t.parts = make([][]segment, len(tokens))
	for i := range tokens {
		part := Part(i)
		var bits run
		for _, tok := range tokens[part] {
			switch tok.source {
			case 0:
				for _, b := range c.textOf(part)[tok.start:][:tok.length] {
					bits = bits.add(t.literal[b])
				}
			case part:
				bits = bits.add(t.length[tok.length].then(t.distanceCode(tok.start - tok.from)))
			default:
				t.parts[part], bits = append(t.parts[part], segment{bits, newLink(c, tok)}), nil
			}
		}
		if bits != nil {
			t.parts[part] = append(t.parts[part], segment{bits: bits})
		}
	}
}
