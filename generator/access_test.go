package generator_test

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"precook/generator"
	"precook/generator/internal/sharedtest"
	"precook/output"
)

// opens reports whether a student who types this gets a result.
func (o outcome) opens(number, secret string) bool {
	_, err := o.site.Result(output.JSON, o.site.Manifest.Address(number, secret))
	return err == nil
}

func TestCandidatesWithoutADateAreLockedOut(t *testing.T) {
	d := newDesk(t)
	d.options.SecretColumn = "DATN"
	o := d.build(sharedtest.Path(t, "boards", "french-excel-semicolon.csv")).has(3)
	for number, date := range map[string]string{"00901": "31/12/2005", "902": "4 March 2006", "00904": "2005-07-15"} {
		if !o.opens(number, date) || o.opens(number, "3/4/2006") {
			t.Errorf("%s does not open with %s alone", number, date)
		}
	}
	lockedOut := ""
	for _, warning := range o.Warnings {
		if warning.Code == "locked-out" {
			lockedOut += warning.Number + warning.Value + " "
		}
	}
	if rows := o.Tables[0]; rows.Published != 3 || rows.Skipped["locked out"] != 2 {
		t.Errorf("rows: %+v", rows)
	}
	if lockedOut != "00903 00905 " || strings.Contains(messages(o.Warnings), "2004") {
		t.Errorf("warnings:\n%s", messages(o.Warnings))
	}
}

func TestSecretColumnMistakes(t *testing.T) {
	try := func(config, first, second string) outcome {
		return newDesk(t).write("precook.toml", "[privacy]\nsecret_column = 'Secret'\n"+config).
			write("r.csv", "Roll No,Name,Secret,English\n101,Anu,"+first+",50\n102,Biju,"+second+",60\n").try("r.csv")
	}
	try("", "04/03/2008", "05/06/2008").fails("date-order", "date_order")
	try("", "", "NULL").fails("no-secrets")
	try("codes_key = 'board.key'", "1234", "5678").fails("config", "not for both")
	if o := try("date_order = 'mdy'", "04/03/2008", "05/06/2008"); !o.opens("101", "3 April 2008") {
		t.Error("date_order was not used")
	}
	if o := try("", "4821", "42").warns("pin-zeros", "pin_digits = 4"); !o.opens("102", "0042") {
		t.Error("the PIN did not get its zeros back")
	}
}

func TestManyTokensAreSpreadOverFolders(t *testing.T) {
	results := []byte("Roll No,PIN,English\n")
	for i := range 10_001 {
		results = fmt.Appendf(results, "%d,%d,%d\n", 100_000+i, 500_000+7*i, i%100)
	}
	d := newDesk(t).write("r.csv", string(results))
	d.options.SecretColumn = "PIN"
	o := d.build("r.csv")
	addresses, err := o.site.Addresses()
	if err != nil || o.site.Manifest.Shard.Fits(slices.Values(addresses)) != nil || !o.opens("110000", "570000") {
		t.Errorf("the rule is %s: %v", o.site.Manifest.Shard, err)
	}
}

func readCSV(t testing.TB, text []byte) [][]string {
	t.Helper()
	rows, err := csv.NewReader(bytes.NewReader(bytes.TrimPrefix(text, []byte("\ufeff")))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

// codes writes slips, and returns the codes by register number and by school name.
func (d *desk) codes(input string, replace ...string) map[string]string {
	d.Helper()
	slips, err := generator.Codes(d.Context(), d.path("slips"), generator.CodesOptions{
		Input: generator.Input{Paths: []string{d.path(input)}, Config: d.options.Config}, Key: d.path("board.key"), Replace: replace,
	})
	if err != nil {
		d.Fatalf("%v\n%s", err, messages(slips.Errors))
	}
	codes := map[string]string{}
	for column, list := range []string{slips.CandidateList, slips.SchoolList} {
		if text, err := os.ReadFile(list); err == nil {
			for _, row := range readCSV(d, text)[1:] {
				codes[strings.TrimSpace(row[column])] = row[len(row)-1]
			}
		}
	}
	return codes
}

func TestCodesComeBeforeMarksAndSurviveRebuilds(t *testing.T) {
	d := newDesk(t).write("precook.toml", "[columns]\nname = 'Name'\nsubject_name = 'Subject'\nmark = 'Mark'\n[privacy]\ncodes_key = 'board.key'").
		write("list.csv", "Roll No,Name\n0102,Biju\n0101,Anu\n0103,Absent\n").
		write("r.csv", "Roll No,Name,Subject,Mark\n0101,Anu,Art,50\n0101,Anu,Music,55\n0102,Biju,Art,60\n")
	d.try("r.csv").fails("codes-key", "no such key file")
	first := d.codes("list.csv")
	if o := d.build("r.csv"); !o.opens("0101", first["0101"]) || !o.opens("0102", first["0102"]) || o.opens("0101", first["0102"]) {
		t.Errorf("the codes %v do not open their own results", first)
	}
	second := d.codes("list.csv", "0101")
	if o := d.build("r.csv"); o.opens("0101", first["0101"]) || !o.opens("0101", second["0101"]) || !o.opens("0102", first["0102"]) {
		t.Errorf("replacing one of %v gave %v", first, second)
	}
	if third := d.codes("r.csv"); third["0101"] != second["0101"] {
		t.Errorf("the replacement was forgotten: %v", third)
	}
}

// readEveryFile goes around package output, which might overlook a file.
func readEveryFile(t *testing.T, site string) map[string]string {
	tree := os.DirFS(site)
	if archive, err := zip.OpenReader(site); err == nil {
		defer archive.Close()
		tree = archive
	}
	files := map[string]string{}
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(tree, name)
		if inflated, notGzip := gzip.NewReader(bytes.NewReader(content)); notGzip == nil {
			content, err = io.ReadAll(inflated)
		}
		files[name] = string(content)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// privateResults has 24 candidates, of whom 5007 is withheld, and all that must stay private.
func privateResults() (results string, private []string) {
	results = "Roll No,Name,School,District,Date of Birth,Mobile,English,Music,Result\n"
	for i := range 24 {
		born, mobile, marks := fmt.Sprintf("%d/03/2008", 5+i), fmt.Sprint(9_847_012_300+i), "50,B,Passed"
		if i == 7 {
			marks = "61.8125,Superb,Quashed"
		}
		results += fmt.Sprintf("%d,Pupil %c,School %c,North,%s,%s,%s\n", 5000+i, 'A'+i, 'X'+i%2, born, mobile, marks)
		private = append(private, born, output.DateSecret.Normalize(born), mobile)
	}
	return results, append(private, "61.8125", "Superb", "Quashed")
}

func TestProtectedSiteGivesNothingAway(t *testing.T) {
	for _, c := range []struct {
		privacy, site string
		layout        output.Layout
	}{
		{"secret_column = 'Date of Birth'", "site", output.Flat}, {"secret_column = 'Date of Birth'", "site.zip", output.Sharded},
		{"codes_key = 'board.key'", "site", output.Sharded}, {"codes_key = 'board.key'", "site.zip", output.Flat},
	} {
		results, private := privateResults()
		d := newDesk(t).write("r.csv", results).write("precook.toml", "[exam]\npassed = 'Passed'\n[withheld]\nnumbers = ['5007']\n"+
			"[statistics]\npage = true\n[schools]\npages = true\ncodes_key = 'board.key'\n[privacy]\n"+c.privacy)
		for _, code := range d.codes("r.csv") {
			private = append(private, code, output.CodeSecret.Normalize(code))
		}
		key, _ := os.ReadFile(d.path("board.key"))
		private = append(private, string(regexp.MustCompile(`[0-9a-f]{32}`).Find(key)))
		d.options.Paths, d.options.Layout = []string{d.path("r.csv")}, c.layout
		if summary, err := generator.Build(t.Context(), d.path(c.site), d.options); err != nil {
			t.Fatalf("%v\n%s", err, messages(summary.Errors))
		}
		checkNothingPrivate(t, readEveryFile(t, d.path(c.site)), private)
	}
}

// checkNothingPrivate also lets no file name an address but its own, and
// no file without a token for its name mention a candidate.
func checkNothingPrivate(t *testing.T, files map[string]string, private []string) {
	token, tokens, named := regexp.MustCompile(`\b[0-9A-Z]{26}\b`), map[string]bool{}, 0
	for name, content := range files {
		own := token.FindString(filepath.Base(name))
		tokens[own] = true
		for _, text := range private {
			if strings.Contains(name+content, text) {
				t.Errorf("%s has %q", name, text)
			}
		}
		for _, address := range token.FindAllString(content, -1) {
			if address != own {
				t.Errorf("%s has the address %s", name, address)
			}
		}
		if strings.Contains(content, "Pupil") {
			if named++; own == "" {
				t.Errorf("%s names a candidate, and anybody can ask for it", name)
			}
		}
	}
	if len(tokens) != 24+2+1 || named < 2*(24+2) || files["stats.json"] == "" {
		t.Errorf("read %d addresses and %d files with names", len(tokens)-1, named)
	}
}
