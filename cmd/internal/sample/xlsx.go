package sample

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"strconv"
	"strings"
	"time"

	"github.com/klauspost/compress/zip"
	"github.com/xuri/excelize/v2"
)

// A full sheet is under 1 GiB of XML, so no part of the zip needs zip64.
const rowsPerSheet = excelize.TotalRows - 1 // below the header

func writeXLSX(w io.Writer, j job) error { return writeWorkbook(w, j, rowsPerSheet) }

// writeWorkbook makes a separate excelize workbook for each sheet and moves
// that sheet into the one zip. A single workbook would hold a large buffer and
// a temporary file for every sheet, and the whole zip in memory.
func writeWorkbook(w io.Writer, j job, perSheet int) error {
	next, stop := iter.Pull(j.rows)
	defer stop()
	book := workbook{
		archive: zip.NewWriter(w), next: next, scratch: j.scratch,
		perSheet: perSheet, sheets: (j.count + perSheet - 1) / perSheet,
	}
	for sheet := range book.sheets {
		if err := book.addSheet(sheet); err != nil {
			return err
		}
	}
	return book.archive.Close()
}

type workbook struct {
	archive          *zip.Writer
	next             func() ([]string, bool)
	scratch          string
	perSheet, sheets int
}

func sheetName(sheet int) string {
	if sheet == 0 {
		return "Results"
	}
	return fmt.Sprintf("Results %d", sheet+1)
}

func (b workbook) addSheet(sheet int) error {
	file := excelize.NewFile(excelize.Options{TmpDir: b.scratch})
	defer file.Close()
	if err := file.SetSheetName(file.GetSheetName(0), sheetName(0)); err != nil {
		return err
	}
	for other := 1; other < b.sheets; other++ {
		if _, err := file.NewSheet(sheetName(other)); err != nil {
			return err
		}
	}
	if err := b.fill(file, sheetName(sheet)); err != nil {
		return err
	}
	file.SetZipWriter(func(io.Writer) excelize.ZipWriter { return sheetPicker{b.archive, sheet} })
	return file.Write(io.Discard)
}

func (b workbook) fill(file *excelize.File, sheet string) error {
	dateStyle, err := file.NewStyle(&excelize.Style{CustomNumFmt: new("dd/mm/yyyy")})
	if err != nil {
		return err
	}
	stream, err := startSheet(file, sheet)
	if err != nil {
		return err
	}
	cells := make([]any, columns)
	for i := range b.perSheet {
		row, ok := b.next()
		if !ok {
			break
		}
		for col, text := range row {
			cells[col] = typedCell(col, text, dateStyle)
		}
		if err := stream.SetRow("A"+strconv.Itoa(i+2), cells); err != nil {
			return err
		}
	}
	return stream.Flush()
}

func startSheet(file *excelize.File, sheet string) (*excelize.StreamWriter, error) {
	bold, err := file.NewStyle(&excelize.Style{Font: &excelize.Font{Bold: true}})
	if err != nil {
		return nil, err
	}
	stream, err := file.NewStreamWriter(sheet)
	if err != nil {
		return nil, err
	}
	widths := [columns]int{colName: 26, colSchool: 42, colDistrict: 17, colStream: 11}
	cells := make([]any, columns)
	for col, name := range Header() {
		cells[col] = excelize.Cell{StyleID: bold, Value: name}
		err = errors.Join(err, stream.SetColWidth(col+1, col+1, float64(max(widths[col], len(name)+3))))
	}
	frozenHeader := excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}
	return stream, errors.Join(err, stream.SetPanes(&frozenHeader), stream.SetRow("A1", cells))
}

func typedCell(col int, text string, dateStyle int) any {
	switch {
	case text == "":
		return nil
	case col == colBirth:
		if day, err := time.Parse(time.DateOnly, text); err == nil {
			return excelize.Cell{StyleID: dateStyle, Value: day}
		}
	case text[0] >= '0' && text[0] <= '9':
		if number, err := strconv.Atoi(text); err == nil {
			return number
		}
	}
	return text
}

// A sheetPicker passes one sheet of a workbook on to an archive that stays
// open. The parts that all sheets share go with the first.
type sheetPicker struct {
	archive *zip.Writer
	sheet   int
}

func (p sheetPicker) Create(name string) (io.Writer, error) {
	const sheets = "xl/worksheets/sheet"
	if name == fmt.Sprintf("%s%d.xml", sheets, p.sheet+1) || p.sheet == 0 && !strings.HasPrefix(name, sheets) {
		return p.archive.Create(name)
	}
	return io.Discard, nil
}

func (p sheetPicker) AddFS(fsys fs.FS) error { return p.archive.AddFS(fsys) }
func (p sheetPicker) Close() error           { return p.archive.Flush() }
