package xmlscan

import "bytes"

// SkipUnchecked moves to the end of the element that has just started. It is
// several times faster than scanning, as it looks only at tags of the same
// name and does not check what lies between them.
func (s *Scanner) SkipUnchecked() {
	if s.Failed() {
		return
	}
	depth := s.Depth()
	name := string(s.names[s.starts[depth-1]:])
	for s.Depth() >= depth {
		if size := irrelevant(s.Window(), name); size > 0 {
			s.Advance(size)
		} else if s.Next() == Done {
			return
		}
	}
}

// irrelevant measures b up to a tag of that name, a comment or the like, or
// a tag that is cut off.
func irrelevant(b []byte, name string) int {
	for i := 0; ; i++ {
		next := bytes.IndexByte(b[i:], '<')
		if next < 0 {
			return len(b)
		}
		i += next
		tag := b[i+1:]
		if len(tag) < len(name)+2 || tag[0] == '!' || tag[0] == '?' {
			return i
		}
		if tag[0] == '/' {
			tag = tag[1:]
		}
		if class[tag[len(name)]]&notName != 0 && string(tag[:len(name)]) == name {
			return i
		}
	}
}
