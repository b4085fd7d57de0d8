package sqldump

import "bytes"

var endOfCopy = []byte("\n\\.")

// copy surveys PostgreSQL's COPY, whose rows are the lines up to "\.".
func (s *survey) copy(offset int64, st statement) {
	if st.find("FROM") < 0 {
		return
	}
	t := s.table(offset, s.name(&st))
	names, _ := st.bracketed()
	if !st.skip("FROM", "STDIN") {
		t.spoil(unsupported(offset, "this COPY takes its rows from another file"))
		return
	}
	if len(st) > 0 {
		t.spoil(unsupported(offset, "this COPY has options, and only pg_dump's plain form is read"))
	}
	l := s.keepLoad(offset, s.newLoad(offset, t, names))
	if s.takeLine(); s.at(s.pos) == '\r' {
		s.pos++
	}
	start := s.offset() + 1
	if !s.skipToEndOfCopy() {
		s.fail(damaged(offset, `the file ends among the rows of the COPY that starts here, before the line "\."`))
		return
	}
	t.spans = append(t.spans, span{start, s.offset() + 1, l})
	s.pos += len(endOfCopy)
	s.ending.farewell = false
}

func (s *survey) skipToEndOfCopy() bool {
	for ; s.has(s.pos + len(endOfCopy) - 1); s.release() {
		i := bytes.Index(s.buf[s.pos:], endOfCopy)
		if i < 0 {
			s.pos = len(s.buf) - len(endOfCopy) + 1
			continue
		}
		s.pos += i
		if after := s.at(s.pos + len(endOfCopy)); after == '\n' || after == '\r' || after == 0 {
			return true
		}
		s.pos++
	}
	return false
}

// copyRow decodes one line of a COPY.
func (d *decoder) copyRow() (values int) {
	end := d.index(d.pos, []byte("\n"))
	if end < 0 {
		d.fail(damaged(d.offset(), "the file ends in the middle of a row"))
		return 0
	}
	line := bytes.TrimSuffix(d.buf[d.pos:end], []byte("\r"))
	for start, last := 0, false; !last && d.err == nil; values++ {
		i, seen, escaped := start, byte(0), false
		for ; i < len(line) && line[i] != '\t'; i++ {
			seen |= line[i]
			escaped = escaped || line[i] == '\\'
		}
		if !d.startValue(values) {
			return values + 1
		}
		v := value{textValue, line[start:i]}
		switch {
		case d.column.kind == binaryColumn, string(v.text) == `\N`:
			v = value{}
		case escaped:
			v.text = d.decodeText(d.unescapeCopy(v.text))
		case seen >= 0x80:
			v.text = d.decodeText(v.text)
		}
		d.put(v)
		start, last = i+1, i == len(line)
	}
	d.pos = end + 1
	return values
}

func (d *decoder) unescapeCopy(field []byte) []byte {
	from := len(d.scratch)
	for len(field) > 0 {
		if field[0] == '\\' {
			d.scratch, field = appendEscape(d.scratch, field[1:], postgres)
		} else {
			d.scratch, field = append(d.scratch, field[0]), field[1:]
		}
	}
	return d.scratch[from:]
}
