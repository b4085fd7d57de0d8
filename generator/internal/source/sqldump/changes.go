package sqldump

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
)

// noteChange spoils the tables whose rows a statement would change. One that
// clears a table before its first row, as many tools write, changes nothing.
func (s *survey) noteChange(st statement) {
	verb, rest := st[0], st[1:]
	if i := slices.IndexFunc(st, func(t token) bool { return t.isAny(changingVerbs...) }); verb.is("WITH") && i > 0 {
		verb = st[i]
	}
	change := func() *fault {
		return unsupported(verb.offset, "this %s would change the table's rows", strings.ToUpper(string(verb.text)))
	}
	switch {
	case st[0].is("WITH") && !verb.is("WITH"):
		for _, t := range s.mentionedIn(rest) {
			t.spoil(change())
		}
	case verb.isAny("UPDATE", "DELETE", "TRUNCATE", "RENAME") && !rest.at(0).is("STATISTICS"):
		for _, t := range s.changedBy(rest) {
			if len(t.spans) > 0 {
				t.spoil(change())
			}
		}
	case verb.isAny("MERGE", "BULK"):
		s.target(verb.offset, &rest).spoil(change())
	case verb.isAny("LOAD", "SELECT") && rest.find("INTO") >= 0:
		if rest = rest[rest.find("INTO")+1:]; rest.skip("TABLE") || s.dialect != mysql {
			s.table(verb.offset, s.name(&rest)).spoil(change())
		}
	case verb.is("ROLLBACK") && s.dialect != sqlServer:
		s.fail(damaged(verb.offset, "the script undoes itself with ROLLBACK, which a dump does when it has met errors"))
	case verb.isAny("CALL", "EXEC", "EXECUTE", "DO"):
		s.doubtProcedure(verb.offset, rest)
	case s.startsBareCall(verb):
		s.doubtProcedure(verb.offset, st)
	}
}

// startsBareCall knows SQL Server's own procedures, which scripts call without EXEC.
func (s *survey) startsBareCall(first token) bool {
	return s.dialect == sqlServer && (first.is("SYS") || bytes.HasPrefix(first.text, []byte("sp_")))
}

// changedBy gives the statement's target. Where joins and aliases leave that in
// doubt, it gives every table that is mentioned.
func (s *survey) changedBy(st statement) []*table {
	st.skipAny("FROM", "TABLE", "ONLY", "LOW_PRIORITY", "IGNORE", "QUICK", "OR", "REPLACE")
	rest := st
	if n := s.name(&rest); len(rest) == 0 || rest[0].is("WHERE") || rest[0].is("SET") && rest.find("FROM") < 0 {
		if t := s.catalog.find(n); t != nil {
			return []*table{t}
		}
		return nil
	}
	return s.mentionedIn(st)
}

func (s *survey) mentionedIn(st statement) (tables []*table) {
	for len(st) > 0 {
		if st[0].kind != word && st[0].kind != quotedName {
			st = st[1:]
		} else if t := s.catalog.find(s.name(&st)); t != nil {
			tables = append(tables, t)
		}
	}
	return tables
}

// doubtProcedure warns, once, of code that runs when there are rows to change.
func (s *survey) doubtProcedure(offset int64, st statement) {
	procedure := strings.ToLower(s.name(&st).table)
	builtIn := procedure == "setval" || // of a MariaDB sequence
		strings.HasPrefix(procedure, "sp_") && procedure != "sp_executesql" && procedure != "sp_rename"
	if builtIn || len(s.doubts) > 0 || !slices.ContainsFunc(s.catalog.tables, func(t *table) bool { return len(t.spans) > 0 }) {
		return
	}
	if i := slices.IndexFunc(st, func(t token) bool { return t.kind == quotedText }); i >= 0 && defines.Match(st[i].text) {
		return
	}
	s.doubts = append(s.doubts, unsupported(offset, "the script runs a procedure here; if that changes any rows, they are read as they were before it"))
}

var defines = regexp.MustCompile(`(?i)^` + sqlComments + `(CREATE|ALTER)\s`)
