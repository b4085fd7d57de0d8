package sqldump

import "bytes"

func (s *survey) insert() {
	start := s.offset()
	s.hold = true
	st := s.gather(func(g *gatherer, t token) bool {
		g.hold = g.hold && !t.isAny("SELECT", "SET") // that may go on for megabytes
		return g.depth == 0 && g.last.isAny("VALUES", "VALUE") && t.is("(") && g.hold
	})
	whole := s.hold && st.at(len(st)-1).isAny("VALUES", "VALUE") && !st.at(len(st)-2).is("DEFAULT")
	s.hold = false
	if !whole {
		s.computedInsert(start, st)
		return
	}
	s.pos = int(st[len(st)-1].offset-s.base) + len(st[len(st)-1].text)
	header := s.buf[int(start-s.base):s.pos]
	l := s.loads[string(header)]
	if l == nil {
		l = s.newInsert(start, st[:len(st)-1])
		l.header = bytes.Clone(header)
		l = s.keepLoad(start, l)
		s.loads[string(header)] = l
	}
	s.skipValues(l, start)
}

// target takes "INSERT OR IGNORE INTO name".
func (s *survey) target(offset int64, st *statement) *table {
	st.skipAny("INSERT", "REPLACE", "OR", "IGNORE", "ABORT", "FAIL", "ROLLBACK", "LOW_PRIORITY", "HIGH_PRIORITY", "DELAYED")
	st.skip("INTO")
	return s.table(offset, s.name(st))
}

func (s *survey) newInsert(offset int64, st statement) *load {
	t := s.target(offset, &st)
	if st.skip("WITH") { // a locking hint
		st.bracketed()
	}
	names, _ := st.bracketed()
	st.skipAny("OVERRIDING", "SYSTEM", "USER", "VALUE")
	if len(st) > 0 {
		s.fail(damaged(st[0].offset, "the INSERT has %.40q where VALUES should be", st[0].text))
	}
	return s.newLoad(offset, t, names)
}

func (s *survey) computedInsert(offset int64, st statement) {
	s.last = nil
	switch {
	case s.peek().kind == endOfScript && st.find("SELECT", "SET") < 0:
		s.fail(endsInStatement(offset))
	case st.find("VALUES") >= 0 && st.find("SELECT", "SET", "DEFAULT") < 0:
		s.fail(damaged(offset, "the INSERT that starts here is not complete"))
	default:
		s.target(offset, &st).spoil(unsupported(offset, "this INSERT works out its rows, and does not list them after VALUES"))
	}
}

// skipValues goes from VALUES to the end of the statement that began at start.
func (s *survey) skipValues(l *load, start int64) {
	from := s.offset()
	for more := true; more && s.err == nil; {
		if s.skipSpace() != '(' {
			s.notARow(start)
			return
		}
		s.skipTuple()
		if more = s.skipSpace() == ','; more {
			s.pos++
		}
	}
	if spans := l.table.spans; l == s.last {
		spans[len(spans)-1].end = s.offset()
	} else {
		l.table.spans = append(spans, span{from, s.offset(), l})
	}
	s.last, s.ending.farewell, s.ending.afterGo = l, false, false
	s.endInsert(l.table, start)
}

func (s *survey) notARow(start int64) {
	if !s.has(s.pos) {
		s.fail(endsInStatement(start))
	}
	s.fail(damaged(s.offset(), "a row in brackets should be here, but the file has %s", s.excerpt()))
}

func (s *survey) endInsert(t *table, start int64) {
	if b := s.at(s.pos); b == ';' || s.dialect == sqlServer && b|0x20 == 'i' {
		return
	}
	switch next := s.peek(); {
	case next.kind == endOfStatement:
	case next.kind == endOfScript:
		if s.dialect != sqlServer && !s.ending.unterminated {
			s.fail(endsInStatement(start))
		}
	case next.is("INSERT"):
		s.ending.unterminated = true
	case next.isAny("ON", "AS", "RETURNING"):
		s.last = nil
		if st := s.gather(nil); st.find("UPDATE") >= 0 {
			t.spoil(unsupported(st[0].offset, "this INSERT may UPDATE rows that came before it"))
		}
	case s.dialect != sqlServer || next.kind != word:
		s.fail(damaged(s.offset(), "a comma or the end of the INSERT should be here, but the file has %s", s.excerpt()))
	}
}

// stopsSkip marks the bytes that may start or end something inside a row.
var stopsSkip = func() (set [256]bool) {
	for _, b := range []byte("()'\"`[-/#$;") {
		set[b] = true
	}
	return set
}()

// skipTuple passes one row in brackets, minding only quotes and comments.
func (l *lexer) skipTuple() {
	start := l.offset()
	for depth := 0; l.has(l.pos) && l.err == nil; l.release() {
		if l.pos = skipPlain(l.buf, l.pos); l.pos == len(l.buf) {
			continue
		}
		switch l.buf[l.pos] {
		case '(':
			depth, l.pos = depth+1, l.pos+1
		case ')':
			if depth, l.pos = depth-1, l.pos+1; depth == 0 {
				l.lineStart = false
				return
			}
		case '\'':
			l.skipText()
		case ';':
			l.fail(damaged(start, "the row that starts here has no closing bracket, or has a stray quotation mark"))
		default:
			before := l.offset()
			if l.skipSpace(); l.offset() == before {
				l.scratch = l.scratch[:0]
				l.next()
			}
		}
	}
	l.fail(damaged(start, "the file ends in the middle of the row that starts here"))
}

// skipPlain also passes quoted text that has no escapes and ends its value.
func skipPlain(buf []byte, i int) int {
	for ; i < len(buf); i++ {
		if !stopsSkip[buf[i]] {
			continue
		}
		if buf[i] != '\'' {
			break
		}
		end := i + 1
		for end < len(buf) && buf[end] != '\'' && buf[end] != '\\' {
			end++
		}
		if end+1 >= len(buf) || buf[end] != '\'' || buf[end+1] != ',' && buf[end+1] != ')' && buf[end+1] != ' ' {
			break
		}
		i = end
	}
	return i
}

func (l *lexer) skipText() {
	start := l.offset()
	prefixE := l.pos >= 2 && l.buf[l.pos-1]|0x20 == 'e' && !isWordByte(l.buf[l.pos-2])
	l.skipQuoted('\'', l.backslashes || prefixE)
	if isWordByte(l.at(l.pos)) && !l.startsWith([]byte("AS ")) {
		f := damaged(start, "the quoted text that starts here runs into %s", l.excerpt())
		f.problem.Hint = "an apostrophe inside a text must be written twice, as in 'D''Souza'"
		l.fail(f)
	}
}
