package main

import (
	"encoding/csv"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"
)

// publicFile returns a path in the folder of public test files beside the project.
func publicFile(t *testing.T, name string) string {
	t.Helper()
	shared, _ := filepath.Abs(filepath.Join("..", "..", "..", "shared"))
	if !fileExists(shared) {
		if os.Getenv("CI") == "true" {
			t.Fatal("the folder ../shared is missing")
		}
		t.Skip("skipped because the folder ../shared is missing")
	}
	return filepath.Join(shared, name)
}

func contentOf(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	failOn(t, err)
	return string(data)
}

func outputOf(t *testing.T, program string, args ...string) string {
	t.Helper()
	needServer(t, program)
	out, err := exec.Command(program, args...).Output()
	failOn(t, err)
	return string(out)
}

func csvRows(t *testing.T, text string) [][]string {
	t.Helper()
	r := csv.NewReader(strings.NewReader(text))
	r.FieldsPerRecord = -1
	rows, err := r.ReadAll()
	failOn(t, err)
	return rows
}

func TestOneExamInFourFormatsGivesTheSameResults(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	writeFile(t, dir, "exam.mdb", outputOf(t, "xz", "-dc", publicFile(t, "bench/sslc-12000.mdb.xz")))
	twin := outputOf(t, "mdb-export", "-Q", "-T", "%Y-%m-%d", "-D", "%Y-%m-%d", filepath.Join(dir, "exam.mdb"), "Results")
	rows := csvRows(t, twin)
	writeFile(t, dir, "exam.csv", twin)
	writeFile(t, dir, "exam.sql", asServerScript(t, rows))
	saveAsWorkbook(t, filepath.Join(dir, "exam.xlsx"), rows)

	var want string
	for _, name := range []string{"exam.csv", "exam.xlsx", "exam.sql", "exam.mdb"} {
		mustRun(t, dir, "build", name, "--expect", "12000", "-o", name+".zip")
		got, _ := mustRun(t, dir, "show", name+".zip")
		if want == "" {
			want = got
			expectText(t, got[:2000], `"number":"`+rows[1][0], rows[1][1], `"subjects"`)
		}
		if got != want {
			t.Errorf("the results from %s differ from those from CSV", name)
		}
	}
}

// asServerScript writes rows as Management Studio does.
func asServerScript(t *testing.T, rows [][]string) string {
	var script strings.Builder
	for _, row := range rows[1:] {
		values := make([]string, len(row))
		for col, text := range row {
			if _, err := strconv.Atoi(text); err == nil {
				values[col] = "CAST(" + text + " AS Numeric(18, 0))"
			} else if text == "" {
				values[col] = "NULL"
			} else {
				values[col] = "N'" + strings.ReplaceAll(text, "'", "''") + "'"
			}
		}
		fmt.Fprintf(&script, "INSERT [dbo].[Results] ([%s]) VALUES (%s)\r\nGO\r\n", strings.Join(rows[0], "], ["), strings.Join(values, ", "))
	}
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(script.String())
	failOn(t, err)
	return wide
}

func saveAsWorkbook(t *testing.T, path string, rows [][]string) {
	book := excelize.NewFile()
	defer book.Close()
	sheet, err := book.NewStreamWriter("Sheet1")
	failOn(t, err)
	for i, row := range rows {
		cells := make([]any, len(row))
		for col, text := range row {
			if cells[col], err = strconv.Atoi(text); err != nil {
				cells[col] = text
			}
		}
		failOn(t, sheet.SetRow(fmt.Sprint("A", i+1), cells))
	}
	failOn(t, sheet.Flush())
	failOn(t, book.SaveAs(path))
}

// The readers' own tests compare the values. This one is about what the command
// adds: finding the table, the password, and the guard against formulas.
func TestInspectPrintsEveryPublicFile(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	writeFile(t, dir, "password.txt", "password\r\n")
	dashed := func(rows [][]string) []string {
		return slices.DeleteFunc(slices.Concat(rows...), func(cell string) bool {
			_, err := strconv.ParseFloat(cell, 64)
			return err == nil || !strings.HasPrefix(cell, "-")
		})
	}
	filled := func(rows [][]string) int {
		return len(slices.DeleteFunc(rows, func(row []string) bool { return strings.Join(row, "") == "" }))
	}
	for _, line := range strings.Split(strings.TrimSpace(contentOf(t, publicFile(t, "formats/index.tsv"))), "\n")[1:] {
		fields := strings.Split(line, "\t")
		path, table := publicFile(t, "formats/"+fields[0]), fields[1]
		switch {
		case table == "-": // a memo file
		case strings.HasSuffix(path, ".xlsb"):
			mustFailSaying(t, []string{"inspect", path}, "(.xlsb)", "Save As")
		default:
			printed, _ := mustRun(t, dir, "inspect", path, "--table", table, "--csv", "--password-file", "password.txt")
			got, want := csvRows(t, printed), csvRows(t, contentOf(t, path+".expected.csv"))
			if !slices.Equal(dashed(got), dashed(want)) || filled(got) != filled(want) {
				t.Errorf("%s: got\n%.500s", fields[0], printed)
			}
		}
	}
}

func TestAccidentsThroughTheCommand(t *testing.T) {
	t.Parallel()
	for name, texts := range map[string][]string{
		"bare-ampersand-row2.xlsx":    {`sheet "S", row 2`},
		"sheet-xml-cut-short.xlsx":    {"cut short"},
		"missing-shared-string.xlsx":  {"row 2, column A"},
		"number-in-exponent-form.csv": {"row 3", "destroyed", "as text"},
		"ssms-cut-short.sql":          {"line 21"},
	} {
		mustFailSaying(t, []string{"check", publicFile(t, "accidents/"+name)}, texts...)
	}
	for name, want := range map[string]string{
		"ids-and-marks.xlsx":      contentOf(t, publicFile(t, "accidents/ids-and-marks.expected.csv")),
		"ssms-utf16-no-bom.sql":   contentOf(t, publicFile(t, "accidents/ssms-utf16-no-bom.expected.csv")),
		"arabic-windows-1256.csv": "9001,محمد تجريبي,55",
		"tabs-named-xls.xls":      "007,Anu Test,61",
		"markup-in-cells.csv":     "{{.Name}},'=1+1,61\n102,\"Binu \"\"B\"\" </title>\",'@School,72",
	} {
		got, _ := mustRun(t, ".", "inspect", "--csv", publicFile(t, "accidents/"+name))
		expectText(t, strings.ReplaceAll(got, "\r", ""), strings.ReplaceAll(want, "\r", ""))
	}
}

func TestEncryptedDatabaseNeedsItsPassword(t *testing.T) {
	t.Parallel()
	dir, path := t.TempDir(), publicFile(t, "formats/access/office-agile-4.4.accdb")
	writeFile(t, dir, "wrong.txt", "Password")
	mustFailSaying(t, []string{"inspect", path}, "protected by a password", "--password-file")
	mustFailSaying(t, []string{"inspect", path, "--password-file", filepath.Join(dir, "wrong.txt")}, "does not open")
}

func TestDamagedAccessTableFailsInspect(t *testing.T) {
	t.Parallel()
	const pageSize = 4096
	dir, data := t.TempDir(), []byte(contentOf(t, publicFile(t, "formats/access/delColTestV2000.mdb")))
	for page := range slices.Chunk(data, pageSize) {
		if isDefinition := page[0] == 2; isDefinition && strings.Contains(string(page), "d\x00a\x00t\x00a\x002\x00") {
			clear(page)
		}
	}
	writeFile(t, dir, "exam.mdb", string(data))
	mustFailSaying(t, []string{"inspect", filepath.Join(dir, "exam.mdb")}, "error: ", "should define a table")
}
