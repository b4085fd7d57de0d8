package splice

import "hash/crc32"

// checksums hold, by part, a way to pass a CRC over a long part without
// reading it. Short parts have nil.
type checksums []*crcJump

// minJump is the length from which a jump is quicker than reading.
const minJump = 512

// A crcJump is what one fixed text does to a CRC. That is an affine map, so
// it is the sum of a constant and of what it does to each nibble.
type crcJump struct {
	constant uint32
	nibbles  [8][16]uint32
}

func newChecksums(c *corpus) checksums {
	sums := make(checksums, len(c.spans))
	for part := range sums {
		if text := c.textOf(Part(part)); len(text) >= minJump {
			sums[part] = newCRCJump(text)
		}
	}
	return sums
}

func newCRCJump(text []byte) *crcJump {
	j := &crcJump{constant: crc32.ChecksumIEEE(text)}
	for i := range j.nibbles {
		for nibble := range j.nibbles[i] {
			j.nibbles[i][nibble] = crc32.Update(uint32(nibble)<<(4*i), crc32.IEEETable, text) ^ j.constant
		}
	}
	return j
}

func (j *crcJump) update(crc uint32) uint32 {
	sum := j.constant
	for i := range j.nibbles {
		sum ^= j.nibbles[i][crc&15]
		crc >>= 4
	}
	return sum
}

// of returns the CRC-32 of the page's text.
func (sums checksums) of(p *Page) uint32 {
	crc, done := uint32(0), 0
	for i := range p.pieces {
		if piece := &p.pieces[i]; piece.end-piece.start >= minJump {
			crc = crc32.Update(crc, crc32.IEEETable, p.text[done:piece.start])
			crc, done = sums[piece.part].update(crc), piece.end
		}
	}
	return crc32.Update(crc, crc32.IEEETable, p.text[done:])
}
