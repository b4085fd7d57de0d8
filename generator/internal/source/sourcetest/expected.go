package sourcetest

import (
	"bytes"
	"encoding/csv"
	"io"
	"math"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"precook/generator/internal/sharedtest"
	"precook/generator/internal/source"
)

// A Case is a public test file and the table that its expected CSV holds.
type Case struct {
	Name  string // such as "xlsx/rph.xlsx"
	Path  string
	Table string
}

// Cases lists the files of ../shared/formats whose name starts with prefix.
func Cases(t testing.TB, prefix string) []Case {
	t.Helper()
	index, err := os.ReadFile(sharedtest.Path(t, "formats", "index.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	var cases []Case
	for _, line := range strings.Split(strings.TrimSpace(string(index)), "\n")[1:] {
		fields := strings.Split(line, "\t")
		if strings.HasPrefix(fields[0], prefix) && fields[1] != "-" {
			cases = append(cases, Case{fields[0], sharedtest.Path(t, "formats", fields[0]), fields[1]})
		}
	}
	if len(cases) == 0 {
		t.Fatalf("no public test file starts with %q", prefix)
	}
	return cases
}

// Shared runs [Suite] and [Case.Check] on each of [Cases].
func Shared(t *testing.T, open Opener, prefix string, options ...Option) {
	for _, c := range Cases(t, prefix) {
		t.Run(c.Name, func(t *testing.T) {
			in := File(t, c.Path)
			c.Check(t, Open(t, open, in))
			Suite(t, open, in, options...)
		})
	}
}

// Check compares the case's table, or a book's only table, with what is expected.
func (c Case) Check(t testing.TB, book source.Book) {
	t.Helper()
	table := 0
	if len(book.Tables()) != 1 {
		table = Find(t, book, c.Table)
	}
	Expect(t, book, table, c.Path+".expected.csv")
}

// Expect compares a table with a CSV file of stored values. Numbers match to
// the decimals shown, booleans in any spelling, and dates with or without
// midnight. Of a database table, only the columns that the file names count.
func Expect(t testing.TB, book source.Book, table int, csvPath string) {
	t.Helper()
	got, err := Grid(t, book, table)
	if err != nil {
		t.Fatal(err)
	}
	want := readExpected(t, csvPath)
	if book.Tables()[table].Kind == source.Database {
		got = pickColumns(t, got, want[0])
	}
	faults := 0
	for r := range max(len(got), len(want)) {
		gotRow, wantRow := at(got, r), at(want, r)
		for c := range max(len(gotRow), len(wantRow)) {
			if !sameValue(at(gotRow, c), at(wantRow, c)) {
				t.Errorf("%s%d is %.200q, want %.200q", source.ColumnName(c), r+1, at(gotRow, c), at(wantRow, c))
				if faults++; faults == 10 {
					t.FailNow()
				}
			}
		}
	}
}

func at[T any](list []T, i int) (item T) {
	if i < len(list) {
		return list[i]
	}
	return item
}

// readExpected keeps the empty lines that encoding/csv passes over.
func readExpected(t testing.TB, path string) [][]string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	r := csv.NewReader(bytes.NewReader(data))
	r.FieldsPerRecord = -1
	var rows [][]string
	for {
		rest := data[r.InputOffset():]
		blank := rest[:len(rest)-len(bytes.TrimLeft(rest, "\r\n"))]
		row, err := r.Read()
		if err == io.EOF {
			return rows
		}
		if err != nil {
			t.Fatal(err)
		}
		rows = append(append(rows, make([][]string, bytes.Count(blank, []byte("\n")))...), row)
	}
}

func pickColumns(t testing.TB, grid [][]string, names []string) [][]string {
	t.Helper()
	if len(grid[0]) <= len(names) {
		return grid
	}
	picked := make([][]string, len(grid))
	for _, name := range names {
		col := slices.Index(grid[0], name)
		if col < 0 {
			t.Fatalf("no column %q among %q", name, grid[0])
		}
		for r, row := range grid {
			picked[r] = append(picked[r], at(row, col))
		}
	}
	return picked
}

var (
	booleans = map[string]string{"true": "1", "false": "0", "1": "1", "0": "0"}
	isoTime  = regexp.MustCompile(`^(\d{4}-\d\d-\d\d)?[ T]?(\d+:\d\d)?(:\d\d)?(\.\d+)?$`)
	decimal  = regexp.MustCompile(`^-?\d*\.?\d+$`)
	binary   = regexp.MustCompile(`^(0x)?([0-9a-fA-F]{2}){4,}$`)
)

func sameValue(got, want string) bool {
	// encoding/csv drops the CR of a line end inside a cell.
	got = strings.ReplaceAll(got, "\r\n", "\n")
	truth := booleans[strings.ToLower(got)]
	switch {
	case got == want, truth != "" && truth == booleans[strings.ToLower(want)]:
		return true
	case got == "":
		return binary.MatchString(want) && !decimal.MatchString(want)
	case strings.Contains(got+want, ":") && isoTime.MatchString(got) && isoTime.MatchString(want):
		return fullTime(got) == fullTime(want)
	}
	return sameNumber(got, want)
}

func fullTime(text string) string {
	part := isoTime.FindStringSubmatch(text)
	clock := strings.TrimLeft(part[2], "0")
	if clock == ":00" {
		clock = ""
	}
	return part[1] + " " + clock + strings.TrimSuffix(part[3], ":00") + strings.TrimRight(part[4], ".0")
}

func sameNumber(shown, stored string) bool {
	shown, isPercent := strings.CutSuffix(strings.ReplaceAll(shown, ",", ""), "%")
	want, err := strconv.ParseFloat(stored, 64)
	if err != nil || !decimal.MatchString(shown) {
		return false
	}
	if isPercent {
		want *= 100
	}
	got, _ := strconv.ParseFloat(shown, 64)
	_, decimals, _ := strings.Cut(shown, ".")
	const fifteenDigits = 1e-14
	return math.Abs(got-want) <= 0.5*math.Pow10(-len(decimals))+math.Abs(want)*fifteenDigits
}
