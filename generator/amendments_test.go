package generator_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"precook/generator"
	"precook/output"
)

const (
	fourResults = "Roll,Name,Maths,Art,Result,Remarks\n5001,Anu Nair,70,61,Passed,\n5002,Binu Das,20,45,Failed,\n5003,Chitra Das,55,58,Passed,\n5004,Dev Roy,61,70,Passed,WH\n"
	byRemarks   = "[withheld]\ncolumn = 'Remarks'\nvalues = 'WH'\n"
	byList      = "[withheld]\nfile = 'w.csv'\n"
	corrected   = "[[corrections]]\nfile = 'c.csv'\ndate = 2027-05-20\n"
	subjectRows = "Roll,Name,Subject,Marks,Total\n5001,Anu,Maths,70,130\n5001,Anu,Art,60,130\n5002,Binu,Maths,50,90\n5002,Binu,Art,40,90\n"
)

func resultsWith(t *testing.T, config string) *desk {
	return newDesk(t).write("r.csv", fourResults).write("precook.toml", config)
}

func TestAWithheldValueAmongOtherWordsIsNotPublished(t *testing.T) {
	for text, value := range map[string]string{
		"Fee not paid - result withheld": "WH", "MP/WH": "WH", "Suspected malpractise": "Malpractice", "Y": "Yes",
	} {
		config := strings.Replace(byRemarks, "WH", value, 1)
		resultsWith(t, config).write("r.csv", strings.Replace(fourResults, "WH", text, 1)).try("r.csv").fails("withheld-in-doubt", "5004")
	}
	resultsWith(t, byRemarks).write("r.csv", strings.Replace(fourResults, "Failed,", "Failed,Not withheld", 1)).build("r.csv").quietly()
}

func TestAColumnThatSaysWithheldIsHeededOrWarnedOf(t *testing.T) {
	resultsWith(t, "").build("r.csv").warns("withheld-with-marks", `"Remarks"`)
	resultsWith(t, byRemarks+"[[join]]\nfile = 'p.csv'\non = 'Roll'").write("p.csv", "Roll,Remarks\n5001,WH\n5002,\n5003,\n5004,\n").
		build("r.csv").warns("withheld-with-marks", "p.Remarks")
	both := strings.Replace(fourResults, "Passed,WH", "WH,Withheld for fees", 1)
	resultsWith(t, "[withheld]\ncolumn = 'Result'\nvalues = 'WH'").write("r.csv", both).build("r.csv").quietly()
}

func TestWithheldListsAsTheyAreTyped(t *testing.T) {
	for _, list := range []string{"5001 5003\n", "Roll\n5001.0\n'5003\n", "School,Roll\nHill,\"5001, 5003\"\n", "Sl,Roll,Name\n1,5001,NAIR ANU\n2,5003,Chithra D\n"} {
		resultsWith(t, byList).write("w.csv", list).build("r.csv").quietly().has(4, "5001", "Anu Nair||||", "5003", "Chitra Das||||")
	}
}

func TestAListThatMeansMoreThanItWithholds(t *testing.T) {
	try := func(list string) outcome { return resultsWith(t, byList).write("w.csv", list).try("r.csv") }
	try("From,To\n5001,5003\n").fails("withheld-in-doubt", "ranges")
	try("Roll,Name,Reg No,Name\n5001,Anu,5003,Chitra\n").fails("withheld-in-doubt", "Reg No")
	try("Anu Nair\nDev Roy\n").warns("nobody-withheld")
	try("5001\nDev Roy\n").warns("skipped-row", "Dev Roy")
	try("Roll,Name\n5002,Chitra Das\n").warns("other-name", "Binu Das")
}

func TestACorrectionThatDoesMoreThanCorrectMarks(t *testing.T) {
	build := func(rows string) outcome {
		return resultsWith(t, byRemarks+corrected).write("c.csv", rows).build("r.csv")
	}
	build("Roll,Name,Maths\n5002,Chitra Das,59\n").warns("other-name", "Binu Das")
	build("Roll,Name,Maths\n5002,Vinod Das,20\n").quietly()
	build("Roll,Maths,Remarks\n5004,65,Revalued\n").warns("correction-releases", "5004")
	build("Roll,Remarks\n5004,Released\n5003,WH\n").quietly()
}

func TestADashInACorrectionIsABlank(t *testing.T) {
	const config, rows = byRemarks + "[[bands]]\ncolumn = 'Maths'\ngives = 'Grade'\nsteps = [{from = 50, text = 'A'}]\n" + corrected, "Roll,Maths,Art\n5001,-,66\n"
	resultsWith(t, config).write("c.csv", rows).try("r.csv").fails("correction-blank", "Maths")
	resultsWith(t, config+"blank = 'keep'").write("c.csv", rows).build("r.csv").has(4, "5001", "Anu Nair||Maths=70(Grade=A) Art=66||Passed")
}

func TestCorrectedPackedMarksLoseNoSubject(t *testing.T) {
	resultsWith(t, corrected).write("r.csv", "Roll,Name,Marks\n5001,Anu,Maths: 70 Art: 61\n5002,Binu,Maths: 20 Art: 45\n").
		write("c.csv", "Roll,Marks\n5001,Maths: 75\n").try("r.csv").fails("correction-blank", "lacks Art")
}

func TestCorrectionsWithOneRowASubject(t *testing.T) {
	try := func(rows string) outcome {
		return resultsWith(t, corrected).write("r.csv", subjectRows).write("c.csv", rows).try("r.csv")
	}
	try("Roll,Subject,Marks,Total\n5001,Maths,75,135\n5001,Art,62,132\n").fails("rows-disagree", "Total")
	try("Roll,Subject,Name\n5001,,Anu Nair\n").quietly().has(2, "5001", "Anu Nair||Maths=70 Art=60|130|")
}

func TestTwoPeopleWithOneNumberGetNoWarningsAboutMarks(t *testing.T) {
	rows := subjectRows + "5003,Dev,Maths,30,70\n5003,Dev,Art,40,70\n5004,Esha,Maths,35,80\n5004,Esha,Art,45,80\n5001,Faiz,Art,9,9\n"
	newDesk(t).write("r.csv", rows).try("r.csv").quietly().fails("duplicate-number", "Faiz")
}

func TestACodeOfTheLegendGetsNoBand(t *testing.T) {
	resultsWith(t, "[legend]\n999 = 'Absent'\n[[bands]]\ncolumn = 'Maths'\ngives = 'result'\nsteps = [{from = 35, text = 'Passed'}]").
		write("r.csv", "Roll,Name,Maths\n5001,Anu,70\n5002,Binu,999\n").build("r.csv").has(2, "5001", "Anu||Maths=70||Passed", "5002", "Binu||Maths=999||")
}

func TestAMarkWithACodeIsExplainedAndLimited(t *testing.T) {
	d := resultsWith(t, byRemarks+"[legend]\n'*' = 'With grace'\n[maximum]\n'*' = 100")
	if page := d.write("r.csv", strings.Replace(fourResults, "55", "55*", 1)).build("r.csv").content(output.JSON, "5003"); !strings.Contains(page, "With grace") {
		t.Errorf("no legend in %s", page)
	}
	d.write("r.csv", strings.Replace(fourResults, "55", "550*", 1)).try("r.csv").fails("marks-over-max", "550*")
}

func TestAMisspeltMaximumIsWarnedOf(t *testing.T) {
	resultsWith(t, "[maximum]\nMath = 80").write("r.csv", subjectRows).build("r.csv").warns("unused-maximum", "Math")
	resultsWith(t, "[maximum]\nmaths = 80\nTotal = 180\n'*' = 100").write("r.csv", subjectRows).build("r.csv").quietly()
}

func TestAWithheldCandidateNeedsNoJoinedMarks(t *testing.T) {
	resultsWith(t, "[[join]]\nfile = 'p.csv'\non = 'Roll'\n[withheld]\nnumbers = 5002").write("r.csv", "Roll,Maths\n5001,70\n").
		write("p.csv", "Roll,Name\n5001,Anu\n5002,Binu\n").build("r.csv").quietly()
}

func TestACodeOfTheLegendIsNoMark(t *testing.T) {
	rows := "Roll,Name,Maths,Total,Result\n5001,Anu,999,999,Absent\n"
	for i := range 10 {
		rows += fmt.Sprintf("%d,Binu,%d,%[2]d,Passed\n", 5002+i, 50+i)
	}
	d := resultsWith(t, "[exam]\npassed = 'Passed'\n[legend]\n999 = 'Absent'\n[maximum]\nTotal = 100\n[statistics]\npage = true\n[site]\nlayout = 'flat'")
	d.write("r.csv", rows).build("r.csv").quietly()
	d.options.Paths = []string{d.path("r.csv")}
	if _, err := generator.Build(t.Context(), d.path("site"), d.options); err != nil {
		t.Fatal(err)
	}
	if stats, err := os.ReadFile(d.path("site/stats.json")); err != nil || !strings.Contains(string(stats), `"label":"999"`) {
		t.Errorf("999 is not counted as a code: %v %s", err, stats)
	}
}

func TestALetteredValueWithholdsOnlyItself(t *testing.T) {
	resultsWith(t, "[withheld]\ncolumn = 'Centre'\nvalues = 'Centre A'").
		write("r.csv", "Roll,Name,Maths,Centre\n5001,Anu,70,Centre A\n5002,Binu,20,Centre B\n").build("r.csv").has(2, "5001", "Anu||||")
}

func TestASerialNumberWithholdsNobody(t *testing.T) {
	resultsWith(t, byList).write("r.csv", strings.ReplaceAll(fourResults, "500", "")).
		write("w.csv", "Sl,Who\n1,3\n2,4\n").try("r.csv").fails("withheld-in-doubt", "serial")
}

func TestATrialRunWithholdsFromACellOfSeveralNumbers(t *testing.T) {
	d := resultsWith(t, byList).write("w.csv", "5001 5004\n")
	d.options.Limit = 2
	d.build("r.csv").has(2, "5001", "Anu Nair||||")
}
