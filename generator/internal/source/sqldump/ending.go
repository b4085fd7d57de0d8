package sqldump

import "bytes"

// An ending gathers the signs of whether a script that stops between two
// statements is whole.
type ending struct {
	transaction, lock, identityInsert bool // begun, and not yet ended

	farewell      bool // the last line of mysqldump or pg_dump, with no rows after it
	afterGo       bool
	goEndsInserts bool // GO has followed rows, so the last rows should have one too
	unterminated  bool // an INSERT has gone without its semicolon
}

func (e *ending) noteComment(text []byte) {
	if bytes.HasPrefix(text, []byte("-- Dump completed")) || bytes.HasPrefix(text, []byte("-- PostgreSQL database dump complete")) {
		e.farewell = true
	}
}

func (e *ending) noteGo(afterRows bool) {
	e.afterGo = true
	e.goEndsInserts = e.goEndsInserts || afterRows
}

func (e *ending) noteStatement(st statement, d dialect) {
	switch verb := st.at(0); {
	case d == sqlServer: // its BEGIN and END are mostly brackets
	case verb.is("BEGIN"), verb.is("START") && st.at(1).is("TRANSACTION"):
		e.transaction = true
	case verb.isAny("COMMIT", "END", "ROLLBACK"):
		e.transaction = false
	case verb.isAny("LOCK", "UNLOCK") && d == mysql:
		e.lock = verb.is("LOCK")
	}
}

func (s *survey) checkEnding() {
	e, end := s.ending, max(0, s.offset()-1)
	cutShort := func(sign string) *fault { return damaged(end, "the file stops here, before its end: %s", sign) }
	maker := s.script.maker
	switch {
	case e.transaction:
		s.fail(cutShort("it begins a transaction and has no COMMIT"))
	case e.lock:
		s.fail(cutShort("it has LOCK TABLES and no UNLOCK TABLES"))
	case maker == mysqldump && !e.farewell:
		s.fail(cutShort(`its last line should be "-- Dump completed"`))
	case maker == pgDump && !e.farewell:
		s.fail(cutShort(`it should end with "-- PostgreSQL database dump complete"`))
	case maker == managementStudio && e.identityInsert:
		s.fail(cutShort("it sets IDENTITY_INSERT ON and never OFF"))
	case s.last != nil && !e.afterGo && (maker == managementStudio || e.goEndsInserts || e.identityInsert):
		// Only a doubt, as some versions of Management Studio end a whole script so.
		doubt := cutShort("")
		doubt.problem.Code, doubt.problem.Text = "maybe-cut-short", "the script ends with a row and no GO, so it may be cut short"
		doubt.problem.Hint = "compare the number of rows with the database's"
		s.doubts = append(s.doubts, doubt)
	}
}

func endsInStatement(start int64) *fault {
	f := damaged(start, "the file ends in the middle of the statement that starts here")
	f.problem.Hint = "it is cut short, so copy or export it again; if it was typed by hand, end the statement with a semicolon"
	return f
}
