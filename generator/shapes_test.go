package generator_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

const anu = "Anu||English=61 Maths=70||"

func TestHeaderIsFoundAmongOtherRows(t *testing.T) {
	const rows = "5001,Anu,61,70\n5002,Binu,51,20\n"
	for name, table := range map[string]string{
		"title block":     "Board of Examples\nSchool:,Govt HS,Year:,2026\n\nRoll No,Name,English,Maths\n" + rows,
		"line breaks":     "\"Roll\nNo\",Name,\" English\",Maths\n" + rows,
		"on two rows":     "Register,Name,English,Maths\nNumber,,,\n" + rows,
		"under a group":   "Roll No,Name,Marks,\n,,English,Maths\n" + rows,
		"maximum marks":   "Roll No,Name,English,Maths\n,Max marks,100,100\n" + rows,
		"repeated":        "Results 2026\nRoll No,Name,English,Maths\n5001,Anu,61,70\nResults 2026\nROLL NO,NAME,ENGLISH,MATHS\n5002,Binu,51,20\n",
		"total rows":      "Roll No,Name,English,Maths\n" + rows + "Total,,112,90\n,Average,56,45\n",
		"blank rows":      "\n,,,\nRoll No,Name,English,Maths\n,,,\n5001,Anu,61,70\n\n5002,Binu,51,20\n,,,\n",
		"empty columns":   ",Roll No,Name,,English,Maths,\n,5001,Anu,,61,70,\n,5002,Binu,,51,20,\n",
		"export's quirks": "Roll No,Name,English,Maths,Hindi\n=\"5001\", Anu\u00a0,61,70,NULL\n5002.0,Binu,51,20,NULL\n",
	} {
		t.Run(name, func(t *testing.T) {
			newDesk(t).write("r.csv", table).build("r.csv").has(2, "5001", anu, "5002", "Binu||English=51 Maths=20||").quietly()
		})
	}
}

func TestHeadersOfSeveralRowsGiveParts(t *testing.T) {
	const want = "Anu||Physics=60(Theory=40)(Practical=20) Art=(Theory=30)(Practical=25)|115|"
	const rows = "\n5001,Anu,40,20,60,30,25,115\n5002,Binu,30,10,40,20,15,75"
	for _, header := range []string{
		"Roll,Name,Physics,,,Art,,Total\n,,Theory,Practical,Total,Theory,Practical,",
		"Roll,Name,Physics,Physics,Physics,Art,Art,Total\nRoll,Name,Theory,Practical,Total,Theory,Practical,Total",
	} {
		newDesk(t).write("r.csv", header+rows).build("r.csv").has(2, "5001", want)
	}
	newDesk(t).write("r.csv", ",,Physics,,Art,,,\nRoll,Name,Theory,Oral,Theory,Oral,Total,Result\n5001,Anu,40,20,30,25,115,Pass").build("r.csv").
		has(1, "5001", "Anu||Physics=(Theory=40)(Oral=20) Art=(Theory=30)(Oral=25)|115|Pass")
}

func TestRowsThatAreNotCandidatesAreNamed(t *testing.T) {
	newDesk(t).write("r.csv", "Roll,Name,English,Maths\n5001,Anu,61,70\nPage 1 of 2\n5002,Binu,51,20\n,,112,90\nController of Examinations").
		build("r.csv").has(2).warns("skipped-row", "row 3", "Page 1 of 2", "row 5", "row 6", "Controller")
}

func TestBadRowsStopTheBuild(t *testing.T) {
	for row, want := range map[string][]string{
		",Binu,51,20":          {"missing-number", "row 3", "Binu"},
		",,51,20":              {"missing-number", "row 3"},
		"N/A,Binu,51,20":       {"missing-number", `"N/A"`},
		"5.00E+03,Binu,51,20":  {"damaged-number", "row 3, column A", "exponent"},
		"2024-05-01,Binu,5,2":  {"damaged-number", "date"},
		" 50 01,Binu,51,20":    {"duplicate-number", "row 3", "also on row 2"},
		"5002,Test, Binu,51,2": {"row-width", "row 3", "5 cells"},
		"5002,Binu,#REF!,20":   {"error-value", "column C"},
	} {
		t.Run(row, func(t *testing.T) {
			newDesk(t).write("r.csv", "Roll,Name,English,Maths\n5001,Anu,61,70\n"+row+"\n5003,Chitra,41,30\n5004,Dev,31,40").try("r.csv").fails(want[0], want[1:]...)
		})
	}
	newDesk(t).write("r.csv", "Roll,Name,English,Maths\n,,61,70\n5002,Binu,51,20\n5003,Chitra,41,30").try("r.csv").fails("missing-number", "row 2")
	newDesk(t).write("r.csv", "Roll,Name,English,Maths\n5001,Anu,61,70\n,Binu,51,20").try("r.csv").fails("missing-number", "row 3")
	newDesk(t).write("r.csv", "Roll,Name,English,Maths\n5001,Anu,61,\n5002,Binu,51,20\n5003,Chi").try("r.csv").fails("row-width", "cut short")
	newDesk(t).write("r.csv", "Roll,Name,English,Maths\n").try("r.csv").fails("no-results")
}

func TestSheetsContinueATable(t *testing.T) {
	d := newDesk(t).workbook("r.xlsx", nil,
		"One\nRoll,Name,English,Maths\n5001,Anu,61,70",
		"Two\nMATHS,Roll,English,Name\n20,5002,51,Binu",
		"Three\n30,5003,41,Chitra",
		"Staff\nTest Teacher,English,Room 4,Monday\nMock Tutor,Maths,Room 5,Friday")
	d.build("r.xlsx").has(3, "5002", "Binu||English=51 Maths=20||", "5003", "Chitra||English=41 Maths=30||").
		warns("continued-without-header", `"Three"`).warns("skipped-table", `"Staff"`, "2 rows")
}

func TestDifferentTablesMustBeChosen(t *testing.T) {
	d := newDesk(t).workbook("r.xlsx", nil, "Science\nRoll,Name,Physics\n5001,Anu,61", "Commerce\nRoll,Name,Accountancy\n5002,Binu,51")
	d.try("r.xlsx").fails("table-in-doubt", "Science", "Commerce", "--table")
	d.options.Tables = []string{"commerce"}
	d.build("r.xlsx").has(1, "5002", "Binu||Accountancy=51||").quietly()
	d.options.Tables = []string{"Science", "Commerce"}
	d.build("r.xlsx").has(2, "5001", "Anu||Physics=61||", "5002", "Binu||Accountancy=51||")
	d.options.Tables = []string{"Arts"}
	d.try("r.xlsx").fails("no-such-table", `"Science", "Commerce"`)
}

func TestTwoDatabaseTablesAreNeverMergedUnasked(t *testing.T) {
	table := func(name, number string) string {
		return fmt.Sprintf("CREATE TABLE %s (roll int, name text, maths int);\nINSERT INTO %[1]s VALUES (%s,'Anu',70);\n", name, number)
	}
	newDesk(t).write("r.sql", table("results", "5001")+table("results_old", "4001")).try("r.sql").fails("table-in-doubt", "results_old")
}

func TestAFolderOfFiles(t *testing.T) {
	d := newDesk(t).write("in/north.csv", "Reg No,Name,English,Maths\n1,Anu,61,70").write("in/south.csv", "Maths;Register Number;Name;English\n20;1;Binu;51").
		write("in/notes.pdf", "%PDF-1.4\n").write("in/~$north.xlsx", "\x05lock").write("in/schools.csv", "School,Town\nGovt HS,Testpuram")
	d.try("in").fails("duplicate-number", "north.csv", "south.csv")
	d.options.NumberColumns = []string{"<file name>", "Reg No"}
	d.build("in").has(2, "north/1", anu, "SOUTH-1", "Binu||English=51 Maths=20||").warns("skipped-file", "notes.pdf").warns("skipped-table", "schools.csv")
}

func TestCellMergedDownCountsInEachRow(t *testing.T) {
	newDesk(t).workbook("r.xlsx", func(book *excelize.File) error {
		return errors.Join(book.MergeCell("S", "A2", "A3"), book.MergeCell("S", "B2", "B3"))
	}, "S\nRoll,Name,Subject,Marks\n5001,Anu,English,61\n,,Maths,70\n5002,Binu,English,51").build("r.xlsx").has(2, "5001", anu).quietly()
}

func TestOneRowASubjectInAnyOrder(t *testing.T) {
	const candidates = 1500
	var rows []string
	for i := range candidates {
		rows = append(rows, fmt.Sprintf("%d,Test %[1]d,English,%d", 5001+i, i%100), fmt.Sprintf("%d,Test %[1]d,Maths,%d", 5001+i, i%97))
	}
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(rows)-1, func(i, j int) { rows[i+1], rows[j+1] = rows[j+1], rows[i+1] })
	d := newDesk(t).write("r.csv", "Roll,Name,Subject,Marks\n"+strings.Join(rows, "\n"))
	o := d.build("r.csv").quietly()
	for i := range candidates {
		o.has(candidates, fmt.Sprint(5001+i), fmt.Sprintf("Test %d||English=%d Maths=%d||", 5001+i, i%100, i%97))
	}
	d.options.Limit = 1
	d.build("r.csv").has(1, "5001", "Test 5001||English=0 Maths=0||")
}

func TestOneRowASubjectIsToldFromTwoPeople(t *testing.T) {
	const start = "Roll,Name,Subject,Marks,Result\n5001,Anu,English,61,Pass\n"
	d := newDesk(t)
	d.write("r.csv", start+"5001,Binu,Maths,70,Pass").try("r.csv").fails("duplicate-number", "row 3", "row 2", "Anu", "Binu")
	d.write("r.csv", start+"5001,Anu,ENGLISH,70,Pass").try("r.csv").fails("duplicate-subject", "row 3", "row 2")
	d.write("r.csv", start+"5001,Anu,,70,Pass").try("r.csv").fails("missing-subject", "row 3")
	d.write("r.csv", start+"5001,,Maths,70,Pass").build("r.csv").has(1, "5001", "Anu||English=61 Maths=70||Pass")
	d.write("r.csv", start+"5001,Anu,Maths,7,Fail").build("r.csv").has(1, "5001", "Anu||English=61(Result=Pass) Maths=7(Result=Fail)||")
}

func TestPackedMarks(t *testing.T) {
	newDesk(t).write("r.csv", "Roll,Name,Details\n5001,Anu,English: 61 Maths: 70\n5002,Binu,English: 5 Maths: 7\n5003,Chitra,English: Maths: 30").build("r.csv").
		has(3, "5001", anu, "5003", "Chitra||Details=English: Maths: 30||").warns("packed-marks", "row 4")
}

func TestJoins(t *testing.T) {
	d := newDesk(t).write("marks.csv", "pupil,paper,mark\n1,E,61\n2,E,51\n1,M,70").
		write("pupils.csv", "id,Roll,Name,sch\n1,5001,Anu,9\n2,5002,Binu,9\n3,5003,Chitra,9").
		workbook("lists.xlsx", nil, "papers\npaper,Title\nE,English\nM,Maths", "schools\nsch,Name\n9,Govt HS").
		write("precook.toml", `
[[join]]
file = "pupils.csv"
on = "pupil"
match = "id"
[[join]]
file = "lists.xlsx"
table = "papers"
on = "paper"
[[join]]
table = "schools"
on = "sch"
[columns]
number = "Roll"
name = "Name"
school = "schools.Name"
subject_name = "Title"
mark = "mark"
[labels]
"schools.Name" = "School"`)
	d.build("marks.csv").has(3, "5001", "Anu|School=Govt HS|English=61 Maths=70||", "5003", "Chitra|School=Govt HS|||").warns("no-marks-joined", "5003")
	d.write("marks.csv", "pupil,paper,mark\n1,E,61\n1,X,70").try("marks.csv").fails("join-missing", "row 3, column B", `X is not in`)
	d.write("pupils.csv", "id,Roll,Name,sch\n1,5001,Anu,9\n1,5002,Binu,9").try("marks.csv").fails("join-duplicate", "row 3", "row 2")
	d.write("marks.csv", "pupil,paper,mark\n1,E,61\n2,M,70").write("pupils.csv", "id,Roll,Name,sch\n1,5001,Anu,9\n2,5001,Binu,9").
		try("marks.csv").fails("duplicate-number", "5001")
}
