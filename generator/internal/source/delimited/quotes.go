package delimited

import (
	"bytes"
	"fmt"
	"unicode"

	"precook/generator/check"
	"precook/generator/internal/source"
)

// quotedCell reads the cell whose opening quote is at open.
func (p *parser) quotedCell(text []byte, open int, atEnd bool) (cell []byte, end int, err error) {
	doubled, multiline := false, false
	for i := open + 1; i < len(text); i++ {
		if text[i] > '"' {
			continue
		}
		switch {
		case text[i] != '"':
			multiline = multiline || isLineEnd(text[i])
		case i+1 < len(text) && text[i+1] == '"':
			doubled = true
			i++
		default:
			end = p.skipSpaces(text, i+1)
			if end < len(text) && text[end] != p.separator && !isLineEnd(text[end]) {
				return p.looselyQuotedCell(text, open, i, atEnd)
			}
			if cell = text[open+1 : i]; doubled {
				cell = p.unescape(cell)
			}
			p.multiline = p.multiline || multiline
			return cell, end, nil
		}
	}
	if atEnd || len(text)-open > 2*source.MaxCellBytes {
		return nil, 0, p.unclosed(text[open:])
	}
	return nil, 0, errMore
}

func (p *parser) unescape(cell []byte) []byte {
	start := len(p.unescaped)
	for i := 0; i < len(cell); i++ {
		p.unescaped = append(p.unescaped, cell[i])
		if cell[i] == '"' {
			i++
		}
	}
	return p.unescaped[start:]
}

// looselyQuotedCell reads `"Ammu" K` and `"Anu "Ammu" K"`, from programs that do
// not escape quotes. It refuses when the cell's end is in any doubt.
func (p *parser) looselyQuotedCell(text []byte, open, second int, atEnd bool) (cell []byte, end int, err error) {
	end = p.cellEnd(text, open)
	if end == len(text) && !atEnd {
		return nil, 0, errMore
	}
	cell = bytes.TrimRight(text[open:end], " ")
	if end < second || bytes.Count(cell, []byte(`"`))%2 == 1 {
		return nil, 0, p.unclosed(text[open:])
	}
	if cell[len(cell)-1] == '"' {
		cell = cell[1 : len(cell)-1]
	}
	return cell, end, nil
}

func (p *parser) unclosed(text []byte) *check.Problem {
	start := fmt.Sprintf("%.30s", text[:p.cellEnd(text, 0)])
	return &check.Problem{
		Code:  "unclosed-quote",
		At:    p.cellPlace(),
		Value: start,
		Text:  fmt.Sprintf("the quotation mark that starts %s is not closed at the end of its cell", start),
		Hint:  "open the file in Notepad and remove that mark or add its partner; if this is the last line, the file may be cut short",
	}
}

// checkSwallowedRows catches two stray quotes, such as ditto marks, which are
// correct CSV for one cell that holds all the rows between them.
func (p *parser) checkSwallowedRows(row []byte) error {
	separator := []byte{p.separator}
	first, last := row[:bytes.IndexAny(row, "\r\n")], row[bytes.LastIndexAny(row, "\r\n")+1:]
	if p.width < 2 || bytes.Count(first, separator) < p.width-1 || bytes.Count(last, separator) < p.width-1 {
		return nil
	}
	problem := check.Problem{
		Code: "unclosed-quote",
		At:   check.Place{File: p.file, Line: p.line, Row: p.row.Number},
		Text: fmt.Sprintf("quotation marks join lines %d to %d into one row, but those lines look like rows of their own", p.line, p.line+countLineEnds(row)),
		Hint: "open the file in Notepad and remove the stray marks; if it really is one row, save the file as .xlsx",
	}
	if p.numberedAlike(first, last) {
		return &problem
	}
	if !p.warned {
		p.warned = true
		p.warn(problem)
	}
	return nil
}

// numberedAlike reports whether both lines have a number, or a code with
// digits, in the same column.
func (p *parser) numberedAlike(a, b []byte) bool {
	separator := []byte{p.separator}
	isCode := func(cell []byte) bool {
		cell = bytes.TrimSpace(cell)
		return bytes.ContainsFunc(cell, unicode.IsDigit) && !bytes.ContainsAny(cell, ` "`)
	}
	others := bytes.Split(b, separator)
	for col, cell := range bytes.Split(a, separator) {
		if col < len(others) && isCode(cell) && isCode(others[col]) {
			return true
		}
	}
	return false
}
