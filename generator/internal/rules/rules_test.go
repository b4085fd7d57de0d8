package rules_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"precook/generator"
)

// findings checks a table, and gives each problem as "code number column".
func findings(t testing.TB, table, config string) (found []string) {
	t.Helper()
	write := func(name, text string) string {
		path := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		return path
	}
	input := generator.Input{Paths: []string{write("results.csv", table)}}
	if config != "" {
		input.Config = write("precook.toml", config)
	}
	// Trying out the built-in page would take longer than the rules.
	options := generator.Options{Input: input}
	options.Template = filepath.Dir(write("result.html", "{{.Number}}"))
	summary, err := generator.Check(t.Context(), options)
	if err != nil && !errors.Is(err, generator.ErrProblems) {
		t.Fatal(err)
	}
	for _, p := range slices.Concat(summary.Errors, summary.Warnings) {
		if len(found) < 10 {
			t.Log(p.Error())
		}
		found = append(found, strings.TrimSpace(fmt.Sprint(p.Code, " ", p.Number, " ", p.At.Col)))
	}
	return found
}

func expect(t *testing.T, found []string, want ...string) {
	t.Helper()
	if !slices.Equal(found, want) {
		t.Errorf("found %d: %q\nwant %q", len(found), found[:min(len(found), 10)], want)
	}
}

const (
	smallTable = `Register No,Name,English,Physics,History,Total,Result
101,Asha,60,70,80,210,Passed
102,Binu,55,65,45,165,Passed
103,Chitra,20,35,40,95,Failed
104,Dev,90,85,95,270,Passed
105,Esha,AB,AB,AB,,Absent
106,Faiz,48,52,61,161,Passed
`
	gradeTable = `Register No,Name,English,Physics,History,Result
101,Asha,A+,A,B+,Passed
102,Binu,B,C+,C,Passed
103,Chitra,D,E,C,Failed
104,Dev,A,A+,A+,Passed
105,Esha,AB,E,AB,Absent
106,Faiz,B+,B,D+,Passed
`
	commaTable = `Matricule;Nom;Anglais;Physique;Histoire;Total;Résultat
101;Amel;12,50;14,25;9,00;35,75;Admis
102;Badis;8,00;6,50;11,75;26,25;Ajourné
103;Célia;15,00;17,50;16,00;48,50;Admis
104;Djamel;10,33;10,33;10,33;31,00;Admis
105;Évelyne;13,00;12,00;11,50;36,50;Admis
`
	arabicTable = `رقم الجلوس,الاسم,الرياضيات,الفيزياء,الكيمياء,المجموع,النتيجة
١٠١,أمل,٦٠,٧٠,٨٠,٢١٠,ناجح
١٠٢,بدر,٥٥,٦٥,٤٥,١٦٥,ناجح
١٠٣,جمال,٢٠,٣٥,٤٠,٩٥,راسب
١٠٤,دينا,٩٠,٨٥,٩٥,٢٧٠,ناجح
١٠٥,هدى,غ,غ,غ,,غائب
`
	partsTable = `Register No,Name,English,Physics,,Total,Result
,,,Theory,Practical,,
101,Asha,60,50,20,130,Passed
102,Binu,55,45,18,118,Passed
103,Chitra,20,15,19,54,Failed
104,Dev,90,68,20,178,Passed
105,Esha,70,40,17,127,Passed
`
	packedTable = `Register No,Name,Marks,Result
101,Asha,Maths: 6.25 Physics: 5.50 Biology: 7.00,Passed
102,Binu,Maths: 7.25 Physics: 8.50 Biology: 6.00,Passed
103,Chitra,Maths: 3.00 Physics: 2.50 Biology: 4.75,Failed
104,Dev,Maths: 9.25 Physics: 9.00 Biology: 8.00,Passed
105,Esha,Maths: 5.75 Physics: 6.50 Biology: 7.50,Passed
`
	longTable = `Register No,Name,Subject,Marks,Result
101,Asha,English,60,Passed
102,Binu,Physics,65,Passed
103,Chitra,English,20,Failed
104,Dev,English,90,Passed
101,Asha,Physics,70,Passed
102,Binu,English,55,Passed
103,Chitra,Physics,35,Failed
104,Dev,Physics,85,Passed
`
	schoolTable = `Register No,Name,School,English,Physics,Result
101,Asha,Hill School,60,70,Passed
102,Binu,Hill School,55,65,Passed
103,Chitra,Hill School,20,35,Failed
104,Dev,Lake School,20,81,Failed
105,Esha,Lake School,22,82,Failed
106,Faiz,Lake School,28,83,Failed
`
)

func TestOneSlipInASmallFile(t *testing.T) {
	for _, c := range []struct {
		name, table, config string
		edits, want         []string
	}{
		{"total", smallTable, "", []string{",165,", ",166,"}, []string{"total-not-sum 102 F"}},
		{"far mark", smallTable, "", []string{"55,65,45,165", "55,650,45,750"}, []string{"mark-out-of-range 102 D"}},
		{"negative mark", smallTable, "", []string{"55,65,45,165", "55,-65,45,35"}, []string{"mark-out-of-range 102 D"}},
		{"over the maximum", smallTable, "[maximum]\n'*' = 100", []string{"55,65,45,165", "55,101,45,201"}, []string{"marks-over-max 102 D"}},
		{"total over the maximum", smallTable, "[maximum]\nTotal = 300", []string{"90,85,95,270", "101,100,100,301"}, []string{"marks-over-max 104 F"}},
		{"number as a code", smallTable, "[maximum]\n'*' = 100\n[legend]\n999 = 'Exempt'", []string{"55,65,45,165", "55,999,45,100"}, nil},
		{"absent with a mark", smallTable, "", []string{"AB,AB,AB", "AB,45,AB"}, []string{"absent-with-marks 105 D"}},
		{"absent with a total", smallTable, "", []string{"AB,,Absent", "AB,120,Absent"}, []string{"absent-with-marks 105 F", "total-not-sum 105 F"}},
		{"passed while absent", smallTable, "", []string{"55,65,45,165", "55,AB,45,100"}, []string{"passed-while-absent 102 D"}},
		{"passed with a blank", smallTable, "", []string{"55,65,45,165", "55,,45,100"}, []string{"passed-with-blank 102 D"}},
		{"passed with a dash", smallTable, "", []string{"55,65,45,165", "55,-,45,100"}, []string{"passed-with-blank 102 D"}},
		{"letter for a digit", smallTable, "", []string{",65,", ",6O,"}, []string{"rare-code 102 D"}},
		{"code in the legend", smallTable, "[legend]\n'*' = 'With grace marks'", []string{",65,", ",65*,"}, nil},
		{"error value", smallTable, "", []string{",65,", ",#REF!,"}, []string{"error-value 102 D"}},
		{"garbled name", smallTable, "", []string{"Binu", "BÃ©nu"}, []string{"garbled-text 102 B"}},
		{"lost zeros", strings.ReplaceAll(smallTable, "\n1", "\n01"), "", []string{"0102", "102"}, []string{"leading-zeros-lost 102"}},
		{"grade for an absentee", gradeTable, "", []string{"AB,E,AB", "AB,E,B+"}, []string{"absent-with-marks 105 E"}},
		{"grade off the scale", gradeTable, "", []string{"B,C+,C", "B,CC,C"}, []string{"rare-code 102 D"}},
		{"grade that the legend lacks", gradeTable, "[legend]\n'A+'='9'\nA='8'\n'B+'='7'\nB='6'\n'C+'='5'\nC='4'\n'D+'='3'\nD='2'\nE='1'",
			[]string{"B,C+,C", "B,C-,C"}, []string{"rare-code 102 D"}},
		{"decimal commas: total", commaTable, "", []string{"48,50", "48,75"}, []string{"total-not-sum 103 F"}},
		{"decimal commas: lost comma", commaTable, "", []string{"17,50;16,00;48,50", "175;16,00;206,00"}, []string{"mark-out-of-range 103 D"}},
		{"Arabic digits: total", arabicTable, "", []string{"١٦٥", "١٥٦"}, []string{"total-not-sum ١٠٢ F"}},
		{"Arabic digits: absent", arabicTable, "", []string{"غ,غ,غ", "غ,٥٠,غ"}, []string{"absent-with-marks ١٠٥ D"}},
		{"parts: total", partsTable, "", []string{",118,", ",100,"}, []string{"total-not-sum 102 F"}},
		{"parts: far mark", partsTable, "", []string{"45,18,118", "45,81,181"}, []string{"mark-out-of-range 102 E"}},
		{"packed: far mark", packedTable, "", []string{"8.50", "85.0"}, []string{"mark-out-of-range 102 C"}},
		{"packed: blank", packedTable, "", []string{" Physics: 8.50", ""}, []string{"passed-with-blank 102 C"}},
		{"long: far mark", longTable, "", []string{",65,", ",650,"}, []string{"mark-out-of-range 102 D"}},
		{"long: blank", longTable, "", []string{"102,Binu,Physics,65,Passed\n", ""}, []string{"passed-with-blank 102"}},
		{"long: subject twice", longTable, "", []string{"103,Chitra,Physics", "103,Chitra,English"}, []string{"duplicate-subject 103"}},
		{"long: garbled subject", longTable, "", []string{"English", "FranÃ§ais"}, []string{"garbled-text 101 D"}},
		{"school", schoolTable, "", []string{",81,", ",0,", ",82,", ",,", ",83,", ",0,"}, []string{"school-without-subject 104 E"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			withoutColumn := func(found []string) []string { // where a row or a table is at fault
				for i := range min(len(found), len(c.want)) {
					if strings.Count(c.want[i], " ") == 1 {
						found[i] = strings.Join(strings.Fields(found[i])[:2], " ")
					}
				}
				return found
			}
			expect(t, findings(t, c.table, c.config))
			expect(t, withoutColumn(findings(t, strings.NewReplacer(c.edits...).Replace(c.table), c.config)), c.want...)
		})
	}
}
