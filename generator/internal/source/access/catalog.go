package access

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"precook/generator/check"
	"precook/generator/internal/source"
)

const catalogPage = 2 // defines MSysObjects

// Values of MSysObjects.Type.
const (
	objectTable      = 1
	objectServerLink = 4
	objectQuery      = 5
	objectFileLink   = 6
)

// Bits of MSysObjects.Flags.
const (
	engineObject = 0x8000_0000
	hiddenObject = 0x0000_000B // hidden, or marked as a system object by a program
)

// An object is a row of the catalog.
type object struct {
	name        string
	id, sort    int
	flags       uint32
	linkedFile  string
	linkedTable string
}

func (b *book) readCatalog(ctx context.Context) error {
	catalog, err := b.file.readTable(catalogPage)
	if err != nil {
		return err
	}
	s := newScanner(b.file, catalog)
	return s.each(ctx, func() error {
		o, err := readObject(s)
		if err != nil || !o.isUsers() {
			return err
		}
		if len(b.tables) == source.MaxTables {
			return source.OverLimit(check.Place{}, source.MaxTables, "tables and queries")
		}
		return b.addTable(s, o)
	})
}

func readObject(s *scanner) (object, error) {
	var err error
	text := func(name string) string {
		c := s.table.column(name)
		if c == nil {
			err = damaged("the list of tables lacks its column %s", name)
		}
		if err != nil {
			return ""
		}
		var cell []byte
		cell, err = s.appendCell(nil, c)
		return string(cell)
	}
	number := func(name string) int {
		n, _ := strconv.Atoi(text(name)) // NULL is 0
		return n
	}
	o := object{name: text("Name"), id: number("Id"), sort: number("Type"), flags: uint32(number("Flags"))}
	if o.sort == objectFileLink {
		o.linkedFile, o.linkedTable = text("Database"), text("ForeignName")
	}
	return o, err
}

// isUsers leaves out forms and reports, Access's own tables, deleted ones, and
// the queries behind forms.
func (o object) isUsers() bool {
	for _, prefix := range []string{"MSys", "~TMP", "~sq_"} {
		if strings.HasPrefix(o.name, prefix) {
			return false
		}
	}
	return o.flags&engineObject == 0 && (o.sort == objectTable || o.sort >= objectServerLink && o.sort <= objectFileLink)
}

func (b *book) addTable(s *scanner, o object) error {
	listed := source.Table{Name: o.name, Kind: source.Database, Hidden: o.flags&hiddenObject != 0}
	at := listed.Place(b.file.in.Name)
	var t *table
	var err error
	if o.sort != objectTable {
		listed.Unreadable = o.withoutRows(at)
	} else if t, err = b.define(s, o); err == nil {
		for _, c := range t.columns {
			listed.Columns = append(listed.Columns, c.name)
		}
	} else if p, ok := errors.AsType[*check.Problem](err); ok {
		// The other tables may be sound, but none may quietly stand in for this one.
		listed.Unreadable = placed(p, at)
		b.file.in.Warn(*p)
	} else {
		return err
	}
	b.tables, b.definitions = append(b.tables, listed), append(b.definitions, t)
	return nil
}

// define reads the table that the catalog's current row names.
func (b *book) define(s *scanner, o object) (*table, error) {
	const pageBits = 0xFF_FFFF
	t, err := b.file.readTable(o.id & pageBits)
	if err != nil {
		return nil, err
	}
	var design []byte
	if c := s.table.column("LvProp"); c != nil && s.record.has(c) {
		if design, err = s.record.field(b.file.layout, c); err == nil {
			design, err = s.long.value(design)
		}
	}
	if err != nil {
		return nil, err
	}
	return t, b.file.applyProperties(t, design)
}

// withoutRows explains a query or a link. It leaves out a link's connection
// string, which may hold a password.
func (o object) withoutRows(at check.Place) *check.Problem {
	const export = "in Access, right-click it, choose Export, then Excel or Text File, and give precook that file"
	switch {
	case o.sort == objectQuery:
		return &check.Problem{Code: "access-query", At: at, Hint: export,
			Text: "this is a query, whose rows are not stored in the file"}
	case o.linkedFile != "":
		return &check.Problem{Code: "linked-table", At: at, Hint: "give precook that file; or, " + export,
			Text: fmt.Sprintf("this is a linked table; its rows are in %q of %s", o.linkedTable, o.linkedFile)}
	}
	return &check.Problem{Code: "linked-table", At: at, Hint: export,
		Text: "this is a linked table, whose rows are in another database"}
}
