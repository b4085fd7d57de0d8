package sqldump

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"precook/generator/check"
	"precook/generator/internal/sharedtest"
	"precook/generator/internal/source"
	"precook/generator/internal/source/charset"
	"precook/generator/internal/source/sourcetest"
)

func realDumps(t testing.TB) map[string][]byte {
	paths, _ := filepath.Glob("testdata/*.sql")
	if len(paths) == 0 {
		t.Fatal("testdata has no dumps")
	}
	dumps := map[string][]byte{}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		dumps[filepath.Base(path)] = data
	}
	return dumps
}

func TestRealDumpsGiveBackWhatWentIn(t *testing.T) {
	var want [][]string
	if data, err := os.ReadFile("testdata/results.json"); err != nil || json.Unmarshal(data, &want) != nil {
		t.Fatal("testdata/results.json cannot be read")
	}
	for name, data := range realDumps(t) {
		t.Run(name, func(t *testing.T) {
			in := sourcetest.Bytes(name, data)
			in.Warn = func(p check.Problem) { t.Errorf("warning: %v", &p) }
			book := sourcetest.Open(t, Open, in)
			got, err := sourcetest.Grid(t, book, sourcetest.Find(t, book, "results"))
			if err != nil || len(got) != len(want) || !Detect(data) {
				t.Fatalf("got %d rows, %v; detected: %v", len(got), err, Detect(data))
			}
			for _, row := range want {
				found := slices.ContainsFunc(got, func(cells []string) bool {
					if name == "postgres-data-only.sql" { // nothing says that the number is padded and the photo binary
						cells = slices.Concat([]string{strings.TrimRight(cells[0], " ")}, cells[1:len(row)])
					}
					return strings.TrimRight(strings.Join(cells, "¦"), "¦") == strings.TrimRight(strings.Join(row, "¦"), "¦")
				})
				if !found {
					t.Errorf("no row %q in\n%q", row, got)
				}
			}
			if name == "mariadb-complete.sql" { // --compact leaves out all that marks the end
				sourcetest.Suite(t, Open, in, sourcetest.NoEndMark)
			} else {
				sourcetest.Suite(t, Open, in)
			}
		})
	}
}

func TestRealDumpCutBetweenStatementsFails(t *testing.T) {
	for name, data := range realDumps(t) {
		end := max(bytes.LastIndex(data, []byte("-- Dump completed")), bytes.LastIndex(data, []byte("dump complete\n")), bytes.LastIndex(data, []byte("COMMIT;")))
		for size := 2; size < end; size++ {
			if tail := string(data[size-2 : size]); tail != ";\n" && tail != ".\n" && tail != "b\n" { // b ends a row of the COPY
				continue
			}
			if _, err := Open(t.Context(), sourcetest.Bytes(name, data[:size])); err == nil {
				t.Fatalf("%s opens when cut to %d bytes", name, size)
			}
		}
	}
}

func TestSchemasPartitionsAndViews(t *testing.T) {
	got, _ := read(t, string(realDumps(t)["postgres-copy.sql"]))
	for _, want := range []string{"old.users(id tags passed) 1¦{1,2}¦TRUE", "years(year) 25/26", "passed() unreadable-table"} {
		if !strings.Contains(got, want) || strings.Contains(got, "y25") {
			t.Errorf("no %q in %q", want, got)
		}
	}
}

func TestPublicFiles(t *testing.T) {
	sourcetest.Shared(t, Open, "sql/sqlite")
	sourcetest.Shared(t, Open, "sql/phpmyadmin", sourcetest.NoEndMark)
	in := sourcetest.File(t, sharedtest.Path(t, "formats", "sql", "phpmyadmin-egypt.sql"))
	book := sourcetest.Open(t, Open, in)
	cities, err := sourcetest.Grid(t, book, sourcetest.Find(t, book, "cities"))
	if err != nil || !reflect.DeepEqual(cities[1], []string{"", "1", "15 مايو", "15 May"}) || cities[len(cities)-1][3] != "Alkawthar" {
		t.Errorf("the cities are wrong: %v", err)
	}
}

// read shows every table as name(columns) cell¦cell/cell¦cell, or with the code
// and line of its error, and gives the warnings' codes.
func read(t *testing.T, script string) (tables, warnings string) {
	t.Helper()
	in := sourcetest.Bytes("dump.sql", []byte(script))
	in.Warn = func(p check.Problem) { warnings += p.Code }
	describe := func(err error) string {
		p, ok := errors.AsType[*check.Problem](err)
		if !ok {
			t.Fatalf("not a problem: %v", err)
		}
		return strings.TrimSuffix(fmt.Sprintf("%s@%d", p.Code, p.At.Line), "@0")
	}
	book, err := Open(t.Context(), in)
	if err != nil {
		return describe(err), warnings
	}
	var all []string
	for i, table := range book.Tables() {
		grid, err := sourcetest.Grid(t, book, i)
		var rows []string
		for _, row := range grid[1:] {
			rows = append(rows, strings.Join(row, "¦"))
		}
		if err != nil {
			rows = []string{describe(err)}
		}
		all = append(all, fmt.Sprintf("%s(%s) %s", table.Name, strings.Join(table.Columns, " "), strings.Join(rows, "/")))
	}
	return strings.Join(all, "; "), warnings
}

func widen(text string) string {
	wide, _ := charset.UTF16LE.NewEncoder().String(text)
	return wide
}

func TestRowsFarApartAndAcrossChunks(t *testing.T) {
	const rows = 6000
	var script, first, second strings.Builder
	for i := range rows {
		fmt.Fprintf(&script, "INSERT [dbo].[a] ([n], [t]) VALUES (%d, N'അ''%d😀')\r\n", i, i)
		fmt.Fprintf(&first, "/%d¦അ'%d😀", i, i)
		if i%2500 == 0 {
			fmt.Fprintf(&script, "GO\r\nINSERT [dbo].[b] VALUES (CAST(%d.50 AS Decimal(9, 2)))\r\n", i)
			fmt.Fprintf(&second, "/%d.50", i)
		}
	}
	script.WriteString("GO\r\n")
	want := "a(n t) " + first.String()[1:] + "; b() " + second.String()[1:]
	for _, text := range []string{script.String(), widen(script.String())} {
		if got, _ := read(t, text); got != want {
			t.Errorf("got %.200q", got)
		}
	}
	if got, _ := read(t, widen(script.String()+"DELETE a")); !strings.HasPrefix(got, fmt.Sprintf("a(n t) unsupported-sql@%d;", rows+8)) {
		t.Errorf("got %.200q", got)
	}
}

func TestMemoryDoesNotFollowTheLine(t *testing.T) {
	const rows = 100_000
	script := "INSERT INTO `photos` VALUES ('" + strings.Repeat("x", source.MaxRowBytes+4<<20) + "');\n" +
		"INSERT INTO `t` VALUES " + strings.Repeat(`(100001,'Anu D\'Testa',72.50,NULL),`, rows-1) + "(1,'',0,0);"
	in := sourcetest.Bytes("dump.sql", []byte(script))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	book, count := sourcetest.Open(t, Open, in), 0
	_, err := book.Scan(t.Context(), 1, func(*source.Row) error { count++; return nil })
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; err != nil || count != rows || used > 6<<20 {
		t.Errorf("%d rows with %d bytes allocated, error %v", count, used, err)
	}
	if _, err := sourcetest.Grid(t, book, 0); err == nil || !strings.Contains(err.Error(), "bytes in one row") {
		t.Errorf("the photo gave %v", err)
	}
}

func TestFewWordsCannotFillTheMemory(t *testing.T) {
	wide := "CREATE TABLE t (" + strings.Repeat("c int,", 10_000) + "d int);"
	if got, _ := read(t, wide+strings.Repeat("INSERT INTO t VALUES (1);COMMIT;insert into t values (1);", 60)); got != "over-limit@1" {
		t.Errorf("got %.100q", got)
	}
	if _, err := Open(t.Context(), sourcetest.Bytes("x", []byte(wide+strings.Repeat("INSERT INTO t VALUES (1);COMMIT;", 120)))); err != nil {
		t.Errorf("one kind of INSERT was counted many times: %v", err)
	}
}

func TestTextThatIsNotSQL(t *testing.T) {
	for _, text := range []string{
		"SET A,Marks\n1,2", "Set No,Name\n", "-- Results --\nNo,Name\n", "#,Name\n1,Anu\n", "Create Date,Table No\n",
		"-----\nNO NAME\n", "Use,Count\n", "Insert No,Name\n", "Copy of results\n", "BEGIN,END\n",
	} {
		if Detect([]byte(text)) {
			t.Errorf("%q was taken for SQL", text)
		}
	}
}

func FuzzOpen(f *testing.F) {
	var seeds [][]byte
	for _, data := range realDumps(f) {
		seeds = append(seeds, data)
	}
	for _, cases := range []map[string][2]string{soundScripts, faultyScripts} {
		for _, c := range cases {
			seeds = append(seeds, []byte(c[0]))
		}
	}
	sourcetest.Fuzz(f, Open, seeds...)
}

func BenchmarkOpenAndScan(b *testing.B) {
	const rows = 100_000
	const values = "100001,'Anjali K Nair','Govt High School Testpuram','Kollam','F','78','61','44','90','55','67','72','81','39','58',645,'Passed',"
	columns := "[" + strings.Join(strings.Fields("RegNo Name School District Sex Malayalam English Hindi History Geography Physics Chemistry Biology Maths IT Total Result Born"), "], [") + "]"
	wide := strings.NewReplacer(",'", ", N'", ",", ", ").Replace(values)
	for name, script := range map[string]string{
		"sqlserver": widen(strings.Repeat("INSERT [dbo].[Results] ("+columns+") VALUES ("+wide+"CAST(N'2009-05-10' AS Date))\r\n", rows)),
		"mysql":     "INSERT INTO `t` VALUES " + strings.Repeat("("+values+"'2009-05-10'),", rows) + "(" + values + "NULL);",
		"postgres":  "COPY t FROM stdin;\n" + strings.Repeat(strings.NewReplacer(",", "\t", "'", "").Replace(values)+"2009-05-10\n", rows) + "\\.\n",
	} {
		b.Run(name, func(b *testing.B) {
			in := sourcetest.Bytes("dump.sql", []byte(script))
			b.SetBytes(in.Size)
			for b.Loop() {
				if _, err := sourcetest.Open(b, Open, in).Scan(b.Context(), 0, func(*source.Row) error { return nil }); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
