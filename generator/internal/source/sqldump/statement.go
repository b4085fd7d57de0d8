package sqldump

import (
	"bytes"
	"slices"
)

// A statement is the tokens, not yet looked at, of anything but rows.
type statement []token

// maxTokens is more than a table of the most columns needs.
const maxTokens = 1 << 18

func (s statement) at(i int) token {
	if i < 0 || i >= len(s) {
		return token{}
	}
	return s[i]
}

// skip takes the words if the statement starts with them.
func (s *statement) skip(words ...string) bool {
	for i, w := range words {
		if !s.at(i).is(w) {
			return false
		}
	}
	*s = (*s)[len(words):]
	return true
}

// skipAny takes those of the words that the statement starts with, in any order.
func (s *statement) skipAny(words ...string) {
	for s.at(0).isAny(words...) {
		*s = (*s)[1:]
	}
}

// find gives the index of the first of the words outside brackets, or -1.
func (s statement) find(words ...string) int {
	depth := 0
	for i, t := range s {
		if t.is(")") {
			depth--
		}
		if depth == 0 && t.isAny(words...) {
			return i
		}
		if t.is("(") {
			depth++
		}
	}
	return -1
}

func (s statement) split() []statement {
	var parts []statement
	for i := s.find(","); i >= 0; i = s.find(",") {
		parts, s = append(parts, s[:i]), s[i+1:]
	}
	return append(parts, s)
}

// bracketed takes "(a, b)" and gives its parts.
func (s *statement) bracketed() ([]statement, bool) {
	if !s.at(0).is("(") {
		return nil, false
	}
	end := s.find(")")
	if end < 0 {
		return nil, false
	}
	inside := (*s)[1:end]
	*s = (*s)[end+1:]
	return inside.split(), true
}

func (t token) canName() bool { return t.kind == word || t.kind == quotedName || t.kind == quotedText }

// path takes a name such as db.schema.table.
func (s *statement) path() (parts [][]byte) {
	for s.at(0).canName() {
		parts, *s = append(parts, s.at(0).text), (*s)[1:]
		if !s.skip(".") {
			break
		}
		if s.skip(".") { // db..table
			parts = append(parts, nil)
		}
	}
	return parts
}

// A gatherer reads one statement's tokens and knows where it ends.
type gatherer struct {
	*lexer
	tokens  statement
	last    token
	depth   int
	body    bool // it defines a routine, which has statements inside
	changes bool // it starts with WITH, and its own verb has come
	block   bool // inside that routine's BEGIN … END
}

// gather reads to the end of the statement, or to a token that stop accepts,
// and leaves that token unread.
func (l *lexer) gather(stop func(g *gatherer, t token) bool) statement {
	const longestKept = 1024
	g := gatherer{lexer: l}
	for {
		l.scratch = l.scratch[:0]
		t := l.next()
		if g.endsAt(t) || stop != nil && stop(&g, t) {
			l.back(t)
			return g.tokens
		}
		if len(g.tokens) < maxTokens {
			t.text = bytes.Clone(t.text[:min(len(t.text), longestKept)])
			g.tokens = append(g.tokens, t)
			g.note(t)
		} else if g.tokens[0].is("CREATE") && !g.body {
			l.fail(overLimit(g.tokens[0].offset, maxTokens, "words in one statement"))
		}
	}
}

func (g *gatherer) note(t token) {
	const longestPreamble = 16 // CREATE OR REPLACE ALGORITHM = x DEFINER = a @ b SQL SECURITY DEFINER VIEW
	switch {
	case t.is("("):
		g.depth++
	case t.is(")"):
		g.depth--
	case t.isAny("PROCEDURE", "PROC", "FUNCTION", "TRIGGER", "EVENT", "RULE", "VIEW") && len(g.tokens) <= longestPreamble && !g.body:
		g.body = g.tokens[0].isAny("CREATE", "ALTER") && !slices.ContainsFunc(g.tokens, func(t token) bool { return t.isAny("TABLE", "INDEX", "(") })
	case g.body && t.is("ATOMIC") && g.last.is("BEGIN"):
		g.block = true
	case g.body && t.is("BEGIN") && g.dialect != postgres && !g.last.is("."):
		g.block = g.block || g.tokens[:min(len(g.tokens), longestPreamble)].find("VIEW") < 0
	case g.body && t.is("END") && (g.last.kind == endOfStatement || g.last.isAny("BEGIN", "ATOMIC")):
		g.block = false
	}
	g.last = t
}

func (g *gatherer) endsAt(t token) bool {
	switch {
	case t.kind == endOfScript:
		return true
	case t.kind != endOfStatement:
		return len(g.tokens) > 0 && !g.body && g.startsAnother(t)
	case !g.body || string(t.text) != ";":
		return true
	}
	return g.dialect != sqlServer && g.delimiter == "" && !g.block && g.depth <= 0
}

// startsAnother finds the statements that matter where there is no semicolon
// before them, as is usual for SQL Server. In any dialect it keeps a lost
// semicolon from hiding rows.
func (g *gatherer) startsAnother(t token) bool {
	verb := g.tokens[0]
	switch {
	case t.kind != word, g.last.isAny("FOR", "THEN", "GRANT", "DENY", "REVOKE", "BULK", "OR", ",", "."):
		return false
	case verb.is("WITH") && !g.changes && t.isAny(changingVerbs...):
		g.changes = true
		return false
	case g.dialect != sqlServer:
		return t.lineStart && t.is("INSERT")
	case t.isAny("UPDATE", "DELETE") && g.last.is("ON"):
		return !g.nextIsAny("CASCADE", "NO", "SET", "RESTRICT")
	case t.isAny("ALTER", "DROP") && verb.is("ALTER"):
		return g.nextIsAny("TABLE", "PROCEDURE", "PROC", "FUNCTION", "TRIGGER", "VIEW")
	case t.is("SET"):
		return t.lineStart && !verb.isAny("UPDATE", "MERGE", "WITH")
	}
	return t.isAny(changingVerbs...) || t.isAny("TRUNCATE", "BULK", "CREATE", "ALTER", "DROP", "USE", "EXEC", "EXECUTE")
}

var changingVerbs = []string{"INSERT", "UPDATE", "DELETE", "MERGE"}

// nextIsAny looks ahead without losing the token just read.
func (g *gatherer) nextIsAny(words ...string) bool {
	hold := g.hold
	g.hold = true
	found := g.peek().isAny(words...)
	g.hold = hold
	return found
}

// refuseStrayValues catches a row of SQL Server's that has lost its INSERT, and
// so seems to be a part of the statement before it.
func (l *lexer) refuseStrayValues(st statement) {
	if i := st.find("VALUES"); l.dialect == sqlServer && i > 0 && !st[0].isAny("CREATE", "ALTER", "MERGE", "WITH") {
		l.fail(damaged(st[i].offset, "there are VALUES here without an INSERT"))
	}
}
