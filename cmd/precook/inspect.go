package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"text/tabwriter"

	"precook/generator"
	"precook/generator/check"
)

type inspectCommand struct {
	File  string `arg:"" help:"A results file, or - for standard input."`
	Table string `placeholder:"NAME" help:"Print this table's first rows."`
	CSV   bool   `help:"Print the whole table as CSV."`
	Raw   bool   `help:"With --csv, do not put ' before text that a spreadsheet would run as a formula."`
	fileFlags
}

func (*inspectCommand) Help() string {
	return `Examples:

    precook inspect results.accdb
    precook inspect results.accdb --table Results --csv`
}

func (c *inspectCommand) Run(ctx context.Context) error {
	file, err := generator.Open(ctx, c.File, c.Encoding, c.password())
	if err != nil {
		return err
	}
	defer file.Close()
	defer func() { printProblems(nil, file.Warnings()) }()
	switch {
	case c.CSV:
		return c.printCSV(ctx, file)
	case c.Table != "":
		return printFirstRows(ctx, file, c.Table)
	}
	return c.listTables(ctx, file)
}

// listTables fails for a damaged table, and not for a query or a link.
func (c *inspectCommand) listTables(ctx context.Context, file *generator.File) (damage error) {
	tables, err := file.Tables(ctx)
	if err != nil {
		return err
	}
	fmt.Println(printable(fmt.Sprintf("%s: %s, %s", c.File, file.Format(), count(len(tables), "table"))))
	for _, t := range tables {
		text := fmt.Sprintf("%s: %s", t.Name, count(t.Rows, "row"))
		switch p, _ := errors.AsType[*check.Problem](t.Err); {
		case t.Elsewhere:
			text = fmt.Sprintf("%s: %s\n  %s", t.Name, p.Text, p.Hint)
		case t.Err != nil:
			text, damage = t.Name+": cannot be read", errors.Join(damage, t.Err)
		case t.Hidden:
			text += ", hidden"
		}
		if t.Columns != nil && !t.Elsewhere {
			text += "\n  " + strings.Join(t.Columns, ", ")
		} else if t.Rows > 0 {
			text += "\n  (no header)"
		}
		fmt.Println(printable(text))
	}
	return damage
}

const firstRows = 20

func printFirstRows(ctx context.Context, file *generator.File, table string) error {
	out := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	enough, rows := errors.New("enough"), 0
	err := file.Each(ctx, table, func(_ int, cells [][]byte) error {
		if rows++; rows > firstRows {
			return enough
		}
		texts := make([]string, len(cells))
		for i, text := range cells {
			texts[i] = printable(strings.Join(strings.Fields(string(text)), " "))
		}
		_, err := fmt.Fprintln(out, strings.Join(texts, "\t"))
		return err
	})
	flushErr := out.Flush()
	if errors.Is(err, enough) {
		say("These are the first %d rows. Add --csv for all of them.", firstRows)
		err = nil
	}
	return errors.Join(err, flushErr)
}

// printCSV keeps a sheet's blank rows and pads short ones, so that each cell
// stays where it was.
func (c *inspectCommand) printCSV(ctx context.Context, file *generator.File) error {
	out := bufio.NewWriterSize(os.Stdout, 256<<10)
	lines, last := csvLines{raw: c.Raw}, 0
	err := file.Each(ctx, c.Table, func(row int, cells [][]byte) error {
		lines.width = max(lines.width, len(cells))
		for last++; last < row; last++ {
			_, _ = out.Write(lines.appendRow(out.AvailableBuffer(), nil)) // the error stays for the next write
		}
		last = row
		_, err := out.Write(lines.appendRow(out.AvailableBuffer(), cells))
		return err
	})
	err = errors.Join(err, out.Flush())
	if lines.formulas > 0 {
		say("Put a ' before %s that a spreadsheet would run as a formula. Add --raw to leave it out.", count(lines.formulas, "cell"))
	}
	return err
}

// csvLines writes rows without the string for every cell that encoding/csv needs.
type csvLines struct {
	raw             bool
	width, formulas int
}

func (l *csvLines) appendRow(line []byte, cells [][]byte) []byte {
	for col := range l.width {
		if col > 0 {
			line = append(line, ',')
		}
		if col >= len(cells) || len(cells[col]) == 0 {
			continue
		}
		text := cells[col]
		if first := text[0]; (first < '0' || first == '=' || first == '@') && !l.raw && isFormula(text) {
			text = append([]byte("'"), text...)
			l.formulas++
		}
		line = appendCSVCell(line, text)
	}
	if len(line) == 0 {
		line = append(line, `""`...) // readers skip an empty line
	}
	return append(line, '\n')
}

var (
	signedNumber = regexp.MustCompile(`^[-+][\d.,]*%?$`)
	// computes matches a link to a program, a call, a cell's address or a sum.
	computes = regexp.MustCompile(`[|!]|\pL[\w.]*\s*\(|\pL\$?\d|^\PL*\d\PL*$`)
)

// isFormula spares signed numbers, and the dashes and dashed words that are
// common in results and that can do nothing in a spreadsheet.
func isFormula(text []byte) bool {
	if text = bytes.TrimSpace(text); len(text) < 2 {
		return false
	}
	switch text[0] {
	case '=', '@':
		return true
	case '+', '-':
		return !signedNumber.Match(text) && (text[0] == '+' || computes.Match(text))
	}
	return false
}

func appendCSVCell(line, text []byte) []byte {
	for _, c := range text {
		if c <= ',' && (c == ',' || c == '"' || c == '\n' || c == '\r') {
			line = append(line, '"')
			line = append(line, bytes.ReplaceAll(text, []byte(`"`), []byte(`""`))...)
			return append(line, '"')
		}
	}
	return append(line, text...)
}
