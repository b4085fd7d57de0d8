package sample

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf16"
)

const (
	sqlTable     = "[dbo].[Results]"
	rowsPerBatch = 100
)

const sqlPreamble = `USE [Exam]
GO
/****** Object:  Table %[1]s    Script Date: 05/04/2026 09:30:00 ******/
SET ANSI_NULLS ON
GO
SET QUOTED_IDENTIFIER ON
GO
CREATE TABLE %[1]s(
%[2]s CONSTRAINT [PK_Results] PRIMARY KEY CLUSTERED 
(
	[%[3]s] ASC
)WITH (PAD_INDEX = OFF, STATISTICS_NORECOMPUTE = OFF, IGNORE_DUP_KEY = OFF, ALLOW_ROW_LOCKS = ON, ALLOW_PAGE_LOCKS = ON) ON [PRIMARY]
) ON [PRIMARY]
GO
`

// writeSQL writes what SQL Server's "Generate Scripts" does for schema and
// data: UTF-16 with a byte order mark, one INSERT a row, and no semicolons.
func writeSQL(w io.Writer, j job) error {
	header := Header()
	var definitions strings.Builder
	for col, name := range header {
		fmt.Fprintf(&definitions, "\t[%s] %s,\n", name, sqlType(col))
	}
	script := appendWide(nil, "\uFEFF"+fmt.Sprintf(sqlPreamble, sqlTable, &definitions, header[colNumber]))
	insert := appendWide(nil, "INSERT "+sqlTable+" (["+strings.Join(header, "], [")+"]) VALUES (")

	done := 0
	for row := range j.rows {
		script = appendValues(append(script, insert...), row)
		if done++; done%rowsPerBatch != 0 && done != j.count {
			continue
		}
		if _, err := w.Write(appendWide(script, "GO\n")); err != nil {
			return err
		}
		script = script[:0]
	}
	return nil
}

func sqlType(col int) string {
	switch {
	case col == colNumber:
		return "[int] NOT NULL"
	case col == colBirth:
		return "[date] NULL"
	case col == colTotal:
		return "[smallint] NULL"
	case col >= colFirstMark && col < colTotal:
		return "[nvarchar](3) NULL" // text, to hold the mark for absence
	}
	return "[nvarchar](100) NULL"
}

func appendValues(script []byte, row []string) []byte {
	for col, value := range row {
		if col > 0 {
			script = appendWide(script, ", ")
		}
		switch {
		case value == "":
			script = appendWide(script, "NULL")
		case col == colNumber || col == colTotal:
			script = appendWide(script, value)
		case col == colBirth:
			script = appendWide(script, "CAST(N'", value, "' AS Date)")
		default:
			script = appendWide(script, "N'", strings.ReplaceAll(value, "'", "''"), "'")
		}
	}
	return appendWide(script, ")\n")
}

// appendWide appends texts as little-endian UTF-16 with Windows line ends.
func appendWide(script []byte, texts ...string) []byte {
	var units [2]uint16
	for _, text := range texts {
		for _, r := range text {
			if r == '\n' {
				script = append(script, '\r', 0)
			}
			for _, unit := range utf16.AppendRune(units[:0], r) {
				script = append(script, byte(unit), byte(unit>>8))
			}
		}
	}
	return script
}
