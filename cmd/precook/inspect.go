package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"precook/generator"
)

type inspectCommand struct {
	File  string `arg:"" help:"A results file, or - for standard input."`
	Table string `placeholder:"NAME" help:"Print this table's first rows."`
	CSV   bool   `help:"Print the whole table as CSV, exactly as it is read."`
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
		return printCSV(ctx, file, c.Table)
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
		switch {
		case t.Elsewhere:
			text = fmt.Sprintf("%s: %v", t.Name, t.Err)
		case t.Err != nil:
			text, damage = t.Name+": cannot be read", errors.Join(damage, t.Err)
		case t.Hidden:
			text += ", hidden"
		}
		if t.Columns != nil {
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
// stays where it was. encoding/csv would need a string made of every cell.
func printCSV(ctx context.Context, file *generator.File, table string) error {
	out := bufio.NewWriterSize(os.Stdout, 256<<10)
	last, width := 0, 0
	err := file.Each(ctx, table, func(row int, cells [][]byte) error {
		width = max(width, len(cells))
		for last++; last < row; last++ {
			_, _ = out.Write(appendCSVRow(out.AvailableBuffer(), nil, width)) // the error stays for the next write
		}
		last = row
		_, err := out.Write(appendCSVRow(out.AvailableBuffer(), cells, width))
		return err
	})
	return errors.Join(err, out.Flush())
}

func appendCSVRow(line []byte, cells [][]byte, width int) []byte {
	for col := range width {
		if col > 0 {
			line = append(line, ',')
		}
		if col < len(cells) {
			line = appendCSVCell(line, cells[col])
		}
	}
	if len(line) == 0 {
		line = append(line, `""`...) // readers skip an empty line
	}
	return append(line, '\n')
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
