package generator_test

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"precook/output"
)

func bandsExample(t *testing.T) string {
	text, err := os.ReadFile("../docs/examples/bands.toml")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestBandsAreExactAndInventNothing(t *testing.T) {
	d := newDesk(t).write("precook.toml", bandsExample(t))
	d.write("r.csv", "Matricule;Nom et prénom;Moyenne\n51;A;9,99999999999\n52;B;10\n53;C;١٢٫٠\n54;D;17.99\n55;E;ABS\n56;F;").build("r.csv").has(6,
		"51", "A|||9,99999999999|Ajourné", "52", "B|||10|Admis", "53", "C|Mention=Assez bien||١٢٫٠|Admis",
		"54", "D|Mention=Très bien||17.99|Admis", "55", "E|||ABS|", "56", "F||||")
	d.write("r.csv", "Matricule;Nom et prénom;Moyenne\n51;A;1O").try("r.csv").fails("not-a-number", "1O")
	d.write("r.csv", "Matricule;Nom et prénom;Moyenne\n51;A;20,5").try("r.csv").fails("marks-over-max", "out of 20")
}

func TestRoundingAcrossABandsEdgeStopsUntilTheConfigDecides(t *testing.T) {
	d := newDesk(t).workbook("r.xlsx", func(book *excelize.File) error {
		twoDecimals, err := book.NewStyle(&excelize.Style{NumFmt: 2})
		return errors.Join(err, book.SetCellValue("S", "C2", 9.996), book.SetCellValue("S", "C3", 10.996), book.SetCellStyle("S", "C2", "C3", twoDecimals))
	}, "S\nMatricule,Nom et prénom,Moyenne\n51,A\n52,B")
	rounding := func(which string) outcome {
		return d.write("precook.toml", strings.ReplaceAll(bandsExample(t), "[[bands]]", "[[bands]]\n"+which)).try("r.xlsx")
	}
	undecided := rounding("")
	if undecided.fails("rounding-crosses-band", "row 2", "10.00", "9.996"); len(undecided.Errors) != 1 {
		t.Errorf("only one cell crosses an edge:\n%s", messages(undecided.Errors))
	}
	rounding(`rounding = "shown"`).has(2, "51", "A|||10.00|Admis")
	rounding(`rounding = "stored"`).has(2, "51", "A|||10.00|Ajourné")
}

func TestBandsOverSubjectsGiveGrades(t *testing.T) {
	newDesk(t).write("r.csv", "Roll,Name,English,Maths\n5001,Anu,61,90").
		write("precook.toml", "[[bands]]\ncolumn = ['English', 'Maths']\ngives = 'Grade'\nsteps = [{from = 89.5, text = 'A'}, {from = 0, text = 'B'}]").
		build("r.csv").has(1, "5001", "Anu||English=61(Grade=B) Maths=90(Grade=A)||")
}

const threeResults = "Roll,Name,School,Maths,Total,Result,Flag\n5001,Anu,Govt HS,77,77,Pass,\n5002,Binu,Govt HS,66,66,Pass,w.h.\n5003,Chitra,Govt HS,AB,,Absent,\n"

func TestWithheldResultHoldsNoMarks(t *testing.T) {
	for _, withheld := range []string{
		"column = 'Flag'\nvalues = ['WH']", "numbers = [5002]", "file = 'bare.txt'", "file = 'titled.txt'", "file = 'table.csv'",
	} {
		o := newDesk(t).write("r.csv", threeResults).write("precook.toml", "[exam]\nhelpline = 'Ring the office'\n[withheld]\n"+withheld).
			write("bare.txt", "5002\r\n").write("titled.txt", "Late list\n\n 5002").write("table.csv", "Sl,Roll,Reason\n1,5002,Rule 14").build("r.csv")
		o.has(3, "5001", "Anu|School=Govt HS|Maths=77|77|Pass")
		if got, want := o.content(output.JSON, "5002"), `{"number":"5002","key":"5002","name":"Binu","status":"withheld"}`; got != want {
			t.Errorf("with %s:\n got %s\nwant %s", withheld, got, want)
		}
		_, body, _ := strings.Cut(o.content(output.HTML, "5002"), "</style>")
		if strings.Contains(body, "66") || strings.Contains(body, "Pass") || !strings.Contains(body, "Ring the office") || o.site.Manifest.Withheld != 1 {
			t.Errorf("with %s, the page is:\n%s", withheld, body)
		}
	}
}

func TestWithheldNumberMustExist(t *testing.T) {
	d := newDesk(t).write("r.csv", threeResults).write("late.txt", "5020\n5002")
	d.write("precook.toml", "[withheld]\nfile = 'late.txt'").try("r.csv").fails("unknown-withheld-number", "late.txt, row 1", "5020")
	d.write("precook.toml", "[withheld]\nfile = 'lost.txt'").try("r.csv").fails("missing-file", "lost.txt")
}

func TestCorrectionsAreLaidOverTheResults(t *testing.T) {
	const config = "[maximum]\nMaths = 100\n[[corrections]]\nfile = 'c.csv'\ndate = 2026-05-20\n"
	d := newDesk(t).write("r.csv", threeResults).write("precook.toml", config)
	o := d.write("c.csv", "total,ROLL,maths\n88,5001,88").build("r.csv").has(3, "5001", "Anu|School=Govt HS|Maths=88|88|Pass")
	if !strings.Contains(o.content(output.JSON, "5001"), `"revised":"2026-05-20"`) || !strings.Contains(o.content(output.HTML, "5001"), "2026-05-20") ||
		strings.Contains(o.content(output.JSON, "5002"), "revised") {
		t.Error("only the corrected page should say that it was revised, and when")
	}
	d.write("c.csv", "Roll,Maths\n5009,88").try("r.csv").fails("unknown-corrected-number", "c.csv, row 2", "5009")
	d.write("c.csv", "Roll,Maths\n5001,880").try("r.csv").fails("marks-over-max", "c.csv, row 2, column B")
	d.write("c.csv", "Roll,Maths\n5001,88\n5001,89").try("r.csv").fails("duplicate-correction")
	d.write("c.csv", "Roll,Maths\n5001,77").build("r.csv").warns("correction-changes-nothing")
	d.write("c.csv", "Roll,Name,Maths\n5001,Anu K,").try("r.csv").fails("correction-blank", "Maths")
	d.write("precook.toml", config+"blank = 'keep'").build("r.csv").has(3, "5001", "Anu K|School=Govt HS|Maths=77|77|Pass")
	d.write("precook.toml", config+"blank = 'clear'").build("r.csv").has(3, "5001", "Anu K|School=Govt HS||77|Pass")
}

func TestCorrectionChangesItsOwnSubjectAndItsBand(t *testing.T) {
	newDesk(t).write("r.csv", "Roll,Name,Subject,Marks\n5001,Anu,English,61\n5001,Anu,Maths,30").write("c.csv", "Roll,Name,Subject,Marks\n5001,Anu K,maths,70").
		write("precook.toml", "[[corrections]]\nfile = 'c.csv'\ndate = 2026-05-20\n[[bands]]\ncolumn = 'Marks'\ngives = 'Grade'\nbelow = 'F'\nsteps = [{from = 40, text = 'P'}]").
		build("r.csv").has(1, "5001", "Anu K||English=61(Grade=P) Maths=70(Grade=P)||")
}

func TestLegendIsOnlyOnPagesThatUseIt(t *testing.T) {
	o := newDesk(t).write("r.csv", threeResults).write("precook.toml", "[legend]\nAB = 'Did not sit'").build("r.csv")
	if !strings.Contains(o.content(output.HTML, "5003"), "Did not sit") || strings.Contains(o.content(output.HTML, "5001"), "Did not sit") {
		t.Error("the legend should be on the page of 5003 alone")
	}
}

func TestMistakesInAConfig(t *testing.T) {
	for text, want := range map[string][]string{
		"[exam]\n\ntitel = 'x'":                     {"config-unknown-key", "line 3", `did you mean "title"?`},
		"title = 'x'":                               {"config-unknown-key", `"title" under [exam]`},
		"[exam]\nlang = 'fr'":                       {"config-unknown-key", `"lang" under [site]`},
		"[colums]\nnumber = 'Roll'":                 {"config-unknown-key", "line 1", `did you mean "columns"?`},
		"[[bands]]\nsteps = [{form = 1}]":           {"config-unknown-key", "line 2", `"from"`},
		"[exam]\ntitle = “x”":                       {"config", "line 2", "plain quotes"},
		"[withheld]\nfile = \"D:\\results\\l.csv\"": {"config", "line 2", "single quotes"},
		"[input]\nexpect = 'many'":                  {"config", "line 2", "wrong kind"},
		"[maximum]\nMaths = 'ten'":                  {"config", "line 2", "a number"},
		"[maximum]\nMats = 10":                      {"config", "line 2", `did you mean "Maths"?`},
		"[site]\nlayout = 'round'":                  {"config", "line 2", `"sharded" or "flat"`},
		"[site]\nshard = '4'":                       {"config", "[:-4]"},
		"[[corrections]]\nfile = 'c.csv'":           {"config", "line 1", "date"},
	} {
		t.Run(text, func(t *testing.T) {
			newDesk(t).write("r.csv", threeResults).write("precook.toml", text).try("r.csv").fails(want[0], want[1:]...)
		})
	}
}

func TestConfigAsNotepadSavesIt(t *testing.T) {
	for _, text := range []string{"\ufeff[exam]\r\ntitle='é'\r\n", "\xff\xfe[\x00e\x00x\x00a\x00m\x00]\x00\n\x00t\x00i\x00t\x00l\x00e\x00=\x00'\x00\xe9\x00'\x00"} {
		if title := newDesk(t).write("r.csv", threeResults).write("precook.toml", text).build("r.csv").site.Manifest.Title; title != "é" {
			t.Errorf("the title is %q", title)
		}
	}
}
