package splice

import "slices"

// A Trainer learns from sample pages which symbols are common, and which parts
// come before which. The same samples give the same Encoder.
type Trainer struct {
	texts   []string
	samples [][]sighting
	values  histogram // of all but the ready-made parts
}

// NewTrainer returns a trainer that has seen no page.
func (ps *Parts) NewTrainer() *Trainer { return &Trainer{texts: ps.texts} }

// Add learns from a page, which it does not keep.
func (t *Trainer) Add(p *Page) {
	p.makePlan()
	t.samples = append(t.samples, slices.Clone(p.seen))
	done := 0
	for _, s := range p.steps {
		t.values.addLiterals(p.Text[done:s.start], 1)
		for left := s.end - s.start; left > 0 && s.distance > 0; left -= nextMatch(left) {
			t.values.addMatch(nextMatch(left), s.distance, 1)
		}
		done = s.end
	}
	t.values.addLiterals(p.Text[done:], 1)
	t.values.literal[endOfBlock]++
}

// Encoder compresses the parts.
func (t *Trainer) Encoder() *Encoder {
	const rounds = 2 // tokens and prices depend on each other
	corpus := newCorpus(t.texts, t.usuallyPrecedes)
	tokens := make([][]token, len(t.texts))
	full := newTable(firstGuess())
	var counts *histogram
	for range rounds {
		for part := range tokens {
			tokens[part] = corpus.tokenise(Part(part), full)
		}
		counts = t.count(corpus, tokens)
		full = newTable(counts.withEverySymbol().bestWidths(len(t.samples)))
	}
	lean := newTable(counts.bestWidths(len(t.samples)))
	lean.addParts(corpus, tokens)
	full.addParts(corpus, tokens)
	return &Encoder{lean: lean, full: full, checksums: newChecksums(corpus)}
}

// firstGuess prices symbols as for ordinary text. It is not a real code.
func firstGuess() widths {
	return widths{slices.Repeat([]uint8{6}, literalSymbols), slices.Repeat([]uint8{5}, distanceSymbols)}
}

// usuallyPrecedes reports whether most samples with the part have the source
// before it. For a part that no sample has, the source need only be common.
func (t *Trainer) usuallyPrecedes(source, part Part) bool {
	var withPart, withSource, inOrder int
	for _, seen := range t.samples {
		if seen[part].first != 0 {
			withPart++
		}
		if seen[source].first != 0 {
			withSource++
			if seen[source].first < seen[part].first {
				inOrder++
			}
		}
	}
	if withPart == 0 {
		withPart, inOrder = len(t.samples), withSource
	}
	return inOrder > 0 && 5*inOrder >= 4*withPart
}

// count returns the symbols of all samples, were the parts written as tokens.
func (t *Trainer) count(corpus *corpus, tokens [][]token) *histogram {
	counts := t.values
	counts.literal[endOfBlock] = max(counts.literal[endOfBlock], 1)
	for i := range tokens {
		part, text := Part(i), corpus.textOf(Part(i))
		users := slices.DeleteFunc(slices.Clone(t.samples), func(seen []sighting) bool { return seen[part].first == 0 })
		for _, tok := range tokens[part] {
			literals := text[tok.start : tok.start+tok.length]
			switch tok.source {
			case 0:
				counts.addLiterals(literals, len(users))
			case part:
				counts.addMatch(tok.length, tok.start-tok.from, len(users))
			default:
				link := newLink(corpus, tok)
				for _, seen := range users {
					if distance, ok := link.distance(seen, seen[part].first-len(text)); ok {
						counts.addMatch(tok.length, distance, 1)
					} else {
						counts.addLiterals(literals, 1)
					}
				}
			}
		}
	}
	return &counts
}
