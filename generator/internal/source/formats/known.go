package formats

import (
	"context"
	"io"

	"github.com/klauspost/compress/zip"

	"precook/generator/check"
	"precook/generator/internal/source"
	"precook/generator/internal/source/access"
	"precook/generator/internal/source/dbf"
	"precook/generator/internal/source/delimited"
	"precook/generator/internal/source/htmltable"
	"precook/generator/internal/source/ods"
	"precook/generator/internal/source/spreadsheetml"
	"precook/generator/internal/source/sqldump"
	"precook/generator/internal/source/xls"
	"precook/generator/internal/source/xlsx"
)

// A format is what a file turned out to be. One field after name is set.
type format struct {
	name       string
	open       func(context.Context, source.Input) (source.Book, error)
	decompress func(io.Reader) (io.ReadCloser, error)
	archive    *zip.Reader
	steps      string // how to get from it to something that precook reads
}

var (
	textTable         = format{name: "text table", open: delimited.Open}
	workbook          = format{name: "Excel workbook", open: xlsx.Open}
	encryptedWorkbook = format{name: "Excel workbook with a password", open: xlsx.OpenEncrypted}
	oldWorkbook       = format{name: "Excel 95-2003 workbook", open: xls.Open}
	openDocument      = format{name: "OpenDocument spreadsheet", open: ods.Open}
	webPage           = format{name: "HTML table", open: htmltable.Open}
	xmlSpreadsheet    = format{name: "Excel 2003 XML spreadsheet", open: spreadsheetml.Open}
	accessDatabase    = format{name: "Access database", open: access.Open}
	dBaseTable        = format{name: "dBase table", open: dbf.Open}
	sqlDump           = format{name: "SQL dump", open: sqldump.Open}
)

const (
	saveAsWorkbook = "open it in Excel, choose File > Save As, and pick Excel Workbook (.xlsx)"
	unpackFirst    = "unpack it first, with 7-Zip or the like, and give precook the file inside"
	askForTheTable = "ask whoever made it for the spreadsheet or database that it came from"
	generateScript = "in SQL Server Management Studio; then right-click the database, choose Tasks > Generate Scripts, " +
		"pick the results table, and under Advanced set \"Types of data to script\" to \"Schema and data\""
)

// Formats that precook knows and does not read.
var (
	binaryWorkbook = format{name: "an Excel binary workbook (.xlsb)", steps: saveAsWorkbook}
	ancientExcel   = format{name: "a worksheet of Excel 4 or older", steps: saveAsWorkbook}
	webArchive     = format{name: "a single-file web page (.mht)", steps: saveAsWorkbook}
	sylk           = format{name: "a SYLK or DIF spreadsheet (.slk, .dif)", steps: saveAsWorkbook}
	flatODS        = format{name: "a flat OpenDocument file (.fods)", steps: "open it in LibreOffice and save it as .ods or .xlsx"}
	appleNumbers   = format{name: "an Apple Numbers file", steps: "open it in Numbers and choose File > Export To > Excel"}
	document       = format{name: "a text document or a presentation", steps: "copy its table into Excel and save that as .xlsx"}
	backup         = format{name: "a SQL Server backup (.bak)", steps: "restore it with Databases > Restore Database " + generateScript}
	serverDatabase = format{name: "a SQL Server database file (.mdf)", steps: "attach it with Databases > Attach " + generateScript}
	bacpac         = format{name: "a SQL Server export (.bacpac)", steps: "import it with Databases > Import Data-tier Application " + generateScript}
	pgArchive      = format{name: "a PostgreSQL archive (pg_dump -Fc or -Ft)", steps: "turn it into a plain dump with: pg_restore -f results.sql FILE"}
	sqlite         = format{name: "a SQLite database", steps: `dump it with: sqlite3 FILE ".output results.sql" .dump`}
	pdf            = format{name: "a PDF document", steps: "marks cannot be taken safely from a PDF; " + askForTheTable}
	picture        = format{name: "a picture", steps: askForTheTable}
	otherArchive   = format{name: "a 7z, RAR, tar or xz archive", steps: unpackFirst}
	otherData      = format{name: "JSON, XML or Parquet data", steps: "export the table as CSV from the program that made it"}
	ownerFile      = format{name: "the small lock file that Excel keeps beside an open workbook", steps: "give the workbook itself, whose name has no ~$ in front"}
	unknown        = format{
		name:  "neither text nor a known kind of spreadsheet or database",
		steps: "open it in the program that made it and export the results as .xlsx or CSV; if it was one of those, it is damaged",
	}
)

func (f format) unsupported(in source.Input) *check.Problem {
	text := "this is " + f.name
	if f.name != unknown.name {
		text += ", which precook does not read"
	}
	return &check.Problem{Code: "unsupported-format", At: placeOf(in), Text: text, Hint: f.steps}
}

func emptyFile(in source.Input, text string) *check.Problem {
	return &check.Problem{
		Code: "empty-file", At: placeOf(in), Text: text,
		Hint: "the export or the copy did not finish; make it again",
	}
}
