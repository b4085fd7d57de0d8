package generator_test

import (
	"fmt"
	"strings"
	"testing"
)

// inTurn gives a class a mark in Maths, and then each of the values in turn.
func inTurn(header string, values ...string) string {
	return classOf("Maths,"+header, func(i int) string { return fmt.Sprintf("%d,%s", 40+i, values[i%len(values)]) })
}

func TestPrivateValuesAreHeldBackUnderAnyHeader(t *testing.T) {
	for name, table := range map[string]string{
		"castes that look like grades": inTurn("Comm", "BC", "OC", "BC", "SC", "BC", "ST"),
		"castes as a stream":           inTurn("Group", "SC", "OBC", "GEN"),
		"castes as a division":         inTurn("श्रेणी", "सामान्य", "ओबीसी", "अनुसूचित जाति"),
		"blood groups":                 inTurn("Group", "A+", "B+", "AB+"),
		"email addresses":              inTurn("Student", "anu@example.org"),
		"a birth date in three":        inTurn("DD,MM,YY", "14,11,08", "27,10,09"),
		"codes of subjects":            inTurn("Language Code", "11", "21"),
		"a parent's name":              inTurn("Father,Name", "Mr,Dev"),
		"ranks":                        classOf("Maths,Zq", func(i int) string { return fmt.Sprintf("%d,%d", 40+i, 29-i/2*2) }),
	} {
		t.Run(name, func(t *testing.T) {
			newDesk(t).write("r.csv", table).build("r.csv").has(30, "5001", "Anu||Maths=40||").quietly()
		})
	}
}

func TestColumnsThatAreEasilyMistaken(t *testing.T) {
	for name, c := range map[string]struct{ table, want string }{
		"a course's code":          {inTurn("MA101", "61", "75"), "Anu||Maths=40 MA101=61||"},
		"an elective with dashes":  {inTurn("CS301", "61", "-", "-", "NA"), "Anu||Maths=40 CS301=61||"},
		"a maximum in the header":  {inTurn("Art (Max. 50)", "31", "45"), "Anu||Maths=40 Art (Max. 50)=31||"},
		"numbered courses":         {inTurn("Optics 1,Optics 2,Ethics 1,Ethics 2", "51,52,53,54", "61,62,63,64"), "Anu||Maths=40 Optics 1=51 Optics 2=52 Ethics 1=53 Ethics 2=54||"},
		"an elective and its mark": {inTurn("Second Language,Marks", "Hindi,61", "Tamil,55"), "Anu||Maths=40 Hindi=61||"},
		"full marks as a total":    {inTurn("Total Marks,Total", "410,301", "410,222"), "Anu|Total Marks=410|Maths=40|301|"},
		"the final result":         {inTurn("Result,Final Result", "Fail,Pass"), "Anu|Result=Fail|Maths=40||Pass"},
		"two results":              {inTurn("Old Result,New Result", "Fail,Pass"), "Anu|Old Result=Fail New Result=Pass|Maths=40||"},
		"a class that is a result": {inTurn("Class", "First Class", "Fail"), "Anu||Maths=40||First Class"},
		"packed under codes":       {inTurn("Details", `"101:A+,107:B"`), "Anu||Maths=40 101=A+ 107=B||"},
		"packed with dashes":       {inTurn("Details", `"BANGLA-A+, ICT-A-"`), "Anu||Maths=40 BANGLA=A+ ICT=A-||"},
	} {
		t.Run(name, func(t *testing.T) {
			newDesk(t).write("r.csv", c.table).build("r.csv").has(30, "5001", c.want)
		})
	}
}

func TestHeadersOfOtherBoards(t *testing.T) {
	for name, c := range map[string]struct{ table, want string }{
		"a private group above":    {",,Date of Birth,,,\nRoll,Name,D,M,Y,Maths\n5001,Anu,14,11,08,70\n5002,Binu,27,10,09,20", "Anu||Maths=70||"},
		"subjects over maximums":   {",,Art,Maths\nRoll,Name,(50),(80)\n5001,Anu,41,70\n5002,Binu,30,20", "Anu||Art=41 Maths=70||"},
		"credits under the header": {"Roll,Name,Art,Maths\n,Credits,3,4\n5001,Anu,41,70\n5002,Binu,30,20", "Anu||Art=41 Maths=70||"},
		"an average under result":  {"Roll,Name,Maths,Result,\n,,,SGPA,Status\n5001,Anu,70,7.5,Pass\n5002,Binu,20,2.5,Fail", "Anu||Maths=70|7.5|Pass"},
		"a name over two columns":  {"SBD,Họ và tên,,Toán\n5001,Lê Thử,An,8\n5002,Hồ Giả,Bình,3", "Lê Thử An||Toán=8||"},
		"a school's name first":    {"Name,Roll,Name,Maths\nMock HS,5001,Anu,70\nMock HS,5002,Binu,20", "Anu||Maths=70||"},
		"signatures at the foot":   {"Roll,Name,Maths,Art\n5001,Anu,70,\n5002,Binu,20,31\nPrepared by,Checked by,,Principal", "Anu||Maths=70||"},
		"a part is not the mark":   {"Roll,Name,Subject,Marks (Theory),Total\n5001,Anu,Maths,51,71\n5002,Binu,Maths,20,32", "Anu||Maths=71(Marks (Theory)=51)||"},
		"the final mark":           {"Roll,Name,Subject,Marks,Final Marks\n5001,Anu,Maths,51,71\n5002,Binu,Maths,20,32", "Anu||Maths=71(Marks=51)||"},
		"a paper beside a subject": {"Roll,Name,Subject,Paper,Marks\n5001,Anu,Maths,I,51\n5001,Anu,Art,I,61\n5002,Binu,Maths,I,20", "Anu||Maths=51 Art=61||"},
	} {
		t.Run(name, func(t *testing.T) {
			newDesk(t).write("r.csv", c.table).build("r.csv").has(2, "5001", c.want)
		})
	}
}

func TestMarksThatAreHeldBackAreNamed(t *testing.T) {
	for header, values := range map[string]string{
		"Key Skills": "A,B,C", "CAT": "A,B,C", "BUS101": "A+,B,C", "CS103": "A+,RA,UA,WH", "Zq": "17,18,19", "Details": "ENG B+ KIS A-",
	} {
		t.Run(header, func(t *testing.T) {
			cells := strings.Split(values, ",")
			table := classOf("Maths,"+header, func(i int) string { return fmt.Sprintf("%c,%s", 'A'+i%4, cells[i%len(cells)]) })
			newDesk(t).write("r.csv", table).build("r.csv").warns("marks-held-back", header)
		})
	}
}

func TestListsSideBySideStopTheBuild(t *testing.T) {
	d := newDesk(t).write("r.csv", "Roll,Maths,Roll,Maths\n5001,70,5003,61\n5002,20,5004,51")
	d.write("precook.toml", "[columns]\nnumber = 'Roll'").try("r.csv").fails("number-in-doubt", "side by side")
}
