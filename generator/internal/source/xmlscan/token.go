package xmlscan

import "bytes"

// The functions here return a size of 0 when b does not hold a whole token.

func (s *Scanner) token(b []byte) (kind Kind, size int) {
	s.decoded = s.decoded[:0]
	switch {
	case len(b) < 2:
		return ignored, 0
	case b[0] != '<':
		return s.characters(b)
	case b[1] == '/':
		return End, s.endTag(b)
	case b[1] == '?':
		return ignored, sizeThrough(b, len("<?"), "?>")
	case b[1] == '!':
		return s.declaration(b)
	}
	return Start, s.startTag(b)
}

func sizeThrough(b []byte, from int, end string) int {
	i := bytes.Index(b[from:], []byte(end))
	if i < 0 {
		return 0
	}
	return from + i + len(end)
}

func (s *Scanner) characters(b []byte) (Kind, int) {
	size := max(bytes.IndexByte(b, '<'), 0)
	if s.Depth() > 0 {
		s.text = s.decode(b[:size], true)
		return Text, size
	}
	if !isBlank(b[:size]) {
		s.failf("there is text outside the XML")
	}
	return ignored, size
}

func (s *Scanner) declaration(b []byte) (Kind, int) {
	const cdata, doctype = "<![CDATA[", "<!DOCTYPE"
	switch {
	case bytes.HasPrefix(b, []byte("<!--")):
		return ignored, sizeThrough(b, len("<!--"), "-->")
	case len(b) < len(cdata):
	case bytes.HasPrefix(b, []byte(cdata)) && s.Depth() > 0:
		if size := sizeThrough(b, len(cdata), "]]>"); size > 0 {
			s.text = s.decode(b[len(cdata):size-len("]]>")], false)
			return Text, size
		}
	case bytes.HasPrefix(b, []byte(doctype)) && !s.rootSeen:
		size := sizeThrough(b, len(doctype), ">")
		if bytes.IndexByte(b[:size], '[') >= 0 {
			s.failf("the XML has definitions of its own, which no spreadsheet has")
		}
		return ignored, size
	default:
		s.failf("%q is not XML", b[:len(cdata)])
	}
	return ignored, 0
}

func (s *Scanner) endTag(b []byte) int {
	if s.Depth() == 0 {
		s.failf("the XML has an end tag with no start")
		return 0
	}
	open := s.names[s.starts[len(s.starts)-1]:]
	if len(b) < 2+len(open) {
		return 0
	}
	end := skipSpace(b, 2+len(open))
	if end == len(b) {
		return 0
	}
	if b[end] != '>' || string(b[2:2+len(open)]) != string(open) {
		s.failf("the tag %q is not closed", open)
		return 0
	}
	s.pop()
	return end + 1
}

func (s *Scanner) pop() {
	last := len(s.starts) - 1
	s.names, s.starts = s.names[:s.starts[last]], s.starts[:last]
}

func (s *Scanner) startTag(b []byte) int {
	local, nameEnd := scanName(b, 1)
	s.attrs = s.attrs[:0]
	for i := nameEnd; i > 0; i = s.attribute(b, i) {
		i = skipSpace(b, i)
		switch {
		case i == len(b) || b[i] == '/' && i+1 == len(b):
			return 0
		case local == nameEnd || nameEnd > maxName:
			s.failf(`there is a stray "<"`)
			return 0
		case b[i] == '/' && b[i+1] == '>':
			s.empty = true
			i++
			fallthrough
		case b[i] == '>':
			s.name = b[local:nameEnd]
			s.push(b[1:nameEnd])
			return i + 1
		}
	}
	return 0
}

func (s *Scanner) push(name []byte) {
	if s.Depth() == 0 && s.rootSeen {
		s.failf("more XML follows the end")
	} else if s.Depth() == maxDepth {
		s.failf("the XML is nested too deeply")
	}
	s.rootSeen = true
	s.starts = append(s.starts, len(s.names))
	s.names = append(s.names, name...)
}

// attribute reads the one at b[start], and returns where it ends.
func (s *Scanner) attribute(b []byte, start int) int {
	local, nameEnd := scanName(b, start)
	equals := skipSpace(b, nameEnd)
	open := skipSpace(b, equals+1)
	if open >= len(b) {
		return 0
	}
	quote := b[open]
	if local == nameEnd || b[equals] != '=' || quote != '"' && quote != '\'' || len(s.attrs) == maxAttrs {
		s.failf("the tag %.40q is not XML", b[:open+1])
		return 0
	}
	end, seen := open+1, uint8(0)
	for ; end < len(b) && b[end] != quote; end++ {
		seen |= class[b[end]]
	}
	if end == len(b) {
		return 0
	}
	value := b[open+1 : end]
	if seen&special != 0 {
		if bytes.IndexByte(value, '<') >= 0 {
			s.failf("the tag %.40q is not closed", b[:end])
		}
		value = s.decode(value, true)
	}
	if string(b[start:local]) != "xmlns:" {
		s.attrs = append(s.attrs, attribute{b[local:nameEnd], value})
	}
	return end + 1
}

// Classes of bytes.
const (
	space   = 1 << iota
	notName // ends a name
	special // cannot be taken as it stands in text
)

var class = func() (class [256]uint8) {
	for bit, members := range map[uint8]string{space: " \t\r\n", notName: " \t\r\n<>/=\"'&\x00", special: "<&\r"} {
		for _, c := range members {
			class[c] |= bit
		}
	}
	for c := 0x80; c < len(class); c++ {
		class[c] = special
	}
	return class
}()

// scanName finds where the local part of the name at b[i] starts and ends.
func scanName(b []byte, i int) (local, end int) {
	for local = i; i < len(b) && class[b[i]]&notName == 0; i++ {
		if b[i] == ':' {
			local = i + 1
		}
	}
	return local, i
}

func skipSpace(b []byte, i int) int {
	for i < len(b) && class[b[i]]&space != 0 {
		i++
	}
	return i
}

// isBlank allows the NULs and the Ctrl-Z that some programs pad a file with.
func isBlank(b []byte) bool { return len(bytes.TrimLeft(b, " \t\r\n\x00\x1a")) == 0 }
