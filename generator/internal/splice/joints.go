package splice

import (
	"cmp"
	"slices"
)

// A catalogue is the parts, and after them the joints: runs of parts that pages
// often have with no value between. A joint is a part too, so the end of a row,
// the start of the next and its label cost one copy and one step.
type catalogue struct {
	texts  []string // empty for a joint that is only the beginning of others
	halves []halves // of the joints
	// A part's commonest joint is found by its number, which is much quicker
	// than hashing. Only its other joints are in slots.
	usual []usualJoint
	slots *[1 << slotBits]slot
}

type halves struct{ head, tail Part }

type usualJoint struct {
	tail, joint Part
	hasOthers   bool
}

type slot struct {
	halves
	joint Part
}

const (
	maxJoints = 1 << 11
	slotBits  = 13
	// A joint is a second copy of its parts, and does little for long ones.
	maxJoinedPart = 200
	maxRun        = 24
)

func newCatalogue(parts *Parts) *catalogue {
	n := len(parts.texts)
	return &catalogue{slices.Clone(parts.texts), make([]halves, n), make([]usualJoint, n), new([1 << slotBits]slot)}
}

// jointOf returns the joint of two parts, or 0.
func (c *catalogue) jointOf(head, tail Part) Part {
	switch usual := &c.usual[head]; {
	case usual.tail == tail:
		return usual.joint
	case usual.hasOthers:
		return c.find(head, tail).joint
	}
	return 0
}

// find returns the slot that has a joint, or the empty one that would.
func (c *catalogue) find(head, tail Part) *slot {
	for i := (uint32(head)<<16 | uint32(tail)) * 0x9E3779B1 >> (32 - slotBits); ; i++ {
		if s := &c.slots[i%(1<<slotBits)]; s.halves == (halves{head, tail}) || s.joint == 0 {
			return s
		}
	}
}

// A partRun is parts that follow each other, and then zeros.
type partRun [maxRun]Part

// A runCounter counts the runs of sample pages.
type runCounter map[partRun]int

func (counts runCounter) add(p *Page) {
	var run partRun
	length, end := 0, 0
	finish := func() {
		if length > 1 {
			counts[run]++
		}
		run, length = partRun{}, 0
	}
	for _, piece := range p.pieces {
		if piece.start != end || length == maxRun {
			finish()
		}
		if piece.end-piece.start <= maxJoinedPart {
			run[length], end = piece.part, piece.end
			length++
		}
	}
	finish()
}

// addJoints joins the commonest runs.
func (c *catalogue) addJoints(counts runCounter, pages int) {
	var runs []partRun
	for run, count := range counts {
		if count > pages/100 {
			runs = append(runs, run)
		}
	}
	slices.SortFunc(runs, func(a, b partRun) int {
		return cmp.Or(cmp.Compare(counts[b], counts[a]), slices.Compare(a[:], b[:]))
	})
	limit := len(c.texts) + maxJoints - maxRun
	for i := 0; i < len(runs) && len(c.texts) <= limit; i++ {
		c.addJoint(runs[i])
	}
}

func (c *catalogue) addJoint(run partRun) {
	joint, text := run[0], c.texts[run[0]]
	for _, part := range run[1:] {
		if part == 0 {
			break
		}
		if c.jointOf(joint, part) == 0 {
			c.newJoint(joint, part)
		}
		joint, text = c.jointOf(joint, part), text+c.texts[part]
	}
	c.texts[joint] = text
}

func (c *catalogue) newJoint(head, tail Part) {
	joint := Part(len(c.texts))
	c.texts, c.halves, c.usual = append(c.texts, ""), append(c.halves, halves{head, tail}), append(c.usual, usualJoint{})
	if usual := &c.usual[head]; usual.joint == 0 {
		usual.tail, usual.joint = tail, joint
	} else {
		usual.hasOthers = true
		*c.find(head, tail) = slot{halves{head, tail}, joint}
	}
}
