package rules_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// A pupil is one row of an invented exam of six papers.
type pupil struct {
	index, school  int
	stream, result string
	marks          [6]int
	// shown replaces a mark, which then does not count.
	shown map[int]string
	// extra is what the total has beyond the sum.
	extra int
	dice  *rand.Rand
}

const (
	pupils     = 2400
	schoolSize = 30
	// The pupil who gets a slip has the number 2000, in the school that starts with 1990.
	slipped = 1000
)

func (p *pupil) oneIn(n int) bool { return p.dice.IntN(n) == 0 }

func (p *pupil) skip(text string, papers ...int) {
	for _, paper := range papers {
		p.shown[paper] = text
	}
}

func invent(custom func(*pupil)) string {
	var table strings.Builder
	table.WriteString("Register No,Name,School,Stream,English,Hindi,Arabic,Physics,History,Biology,Total,Result\n")
	dice := rand.New(rand.NewPCG(1, 2))
	for i := range pupils {
		p := pupil{index: i, school: i / schoolSize, stream: "Science", result: "Passed", shown: map[int]string{}, dice: dice}
		for paper := range p.marks {
			p.marks[paper] = 30 + dice.IntN(36) + dice.IntN(36)
		}
		custom(&p)
		fmt.Fprintf(&table, "%d,Pupil %c,School %d,%s", 1000+i, 'A'+i%26, p.school, p.stream)
		total := p.extra
		for paper, mark := range p.marks {
			text, replaced := p.shown[paper]
			if !replaced {
				text, total = fmt.Sprint(mark), total+mark
			}
			table.WriteString("," + text)
		}
		fmt.Fprintf(&table, ",%d,%s\n", total, p.result)
	}
	return table.String()
}

func wrongTotal(p *pupil) { p.extra += 7 }

func blankEnglish(p *pupil) { p.skip("", 0) }

// Each custom of a board's gives no warning, and hides no slip.
func TestCustomsAreNotMistakes(t *testing.T) {
	electives := func(placeholder string) func(*pupil) {
		return func(p *pupil) { p.skip(placeholder, 1+p.dice.IntN(2)) }
	}
	for _, c := range []struct {
		name         string
		custom, slip func(*pupil)
		want         string
	}{
		{"electives left blank", electives(""), blankEnglish, "passed-with-blank 2000 E"},
		{"electives with a dash", electives("-"), blankEnglish, "passed-with-blank 2000 E"},
		{"electives with a zero", electives("0"), blankEnglish, "passed-with-blank 2000 E"},
		{"electives with an X", electives("X"), func(p *pupil) { p.skip("AB", 0) }, "passed-while-absent 2000 E"},
		{"a language that few schools teach", func(p *pupil) {
			if p.school%25 == 1 {
				p.skip("", 1)
			} else {
				p.skip("", 2)
			}
		}, blankEnglish, "passed-with-blank 2000 E"},
		{"an additional subject", func(p *pupil) {
			if p.index%4 != 0 {
				p.skip("", 5)
			}
		}, blankEnglish, "passed-with-blank 2000 E"},
		{"streams with different subjects", func(p *pupil) {
			if p.index%5 == 0 {
				p.stream = "Arts"
				p.skip("", 3, 5)
			} else {
				p.skip("", 4)
			}
		}, func(p *pupil) { p.skip("", 4) }, "passed-with-blank 2000 I"},
		{"grace marks with a star", func(p *pupil) {
			if p.oneIn(30) && p.index != slipped {
				p.skip(fmt.Sprint(p.marks[3], "*"), 3)
				p.extra = p.marks[3]
			}
		}, wrongTotal, "total-not-sum 2000 K"},
		{"grace marks with a plus", func(p *pupil) {
			if p.oneIn(30) && p.index != slipped {
				p.skip(fmt.Sprint(p.marks[3], "+", 1+p.index%5), 3)
				p.extra = p.marks[3] + 1 + p.index%5
			}
		}, wrongTotal, "total-not-sum 2000 K"},
		{"a hard paper", func(p *pupil) { p.marks[3] = min(100, int(p.dice.ExpFloat64()*4)) },
			func(p *pupil) { p.marks[3] = 130 }, "mark-out-of-range 2000 H"},
		{"a paper out of 20", func(p *pupil) { p.marks[3] /= 5 }, func(p *pupil) { p.marks[3] = 55 }, "mark-out-of-range 2000 H"},
		{"negative marking", func(p *pupil) { p.marks[3] -= 50 }, func(p *pupil) { p.marks[3] = 480 }, "mark-out-of-range 2000 H"},
		{"a subject that does not count", func(p *pupil) { p.extra = -p.marks[2] }, wrongTotal, "total-not-sum 2000 K"},
		{"two that do not count", func(p *pupil) { p.extra = -p.marks[0] - p.marks[3] }, wrongTotal, "total-not-sum 2000 K"},
		{"the best five count", func(p *pupil) { p.extra = -slices.Min(p.marks[:]) }, wrongTotal, "total-not-sum 2000 K"},
		{"a stream that counts otherwise", func(p *pupil) {
			if p.index%10 == 0 {
				p.stream, p.extra = "Arts", -p.marks[3]
			}
		}, wrongTotal, "total-not-sum 2000 K"},
		{"weighted totals", func(p *pupil) { p.extra = 2 * p.marks[3] }, blankEnglish, "passed-with-blank 2000 E"},
		{"absent for one paper is absent", func(p *pupil) {
			if p.oneIn(20) && p.index != slipped {
				p.skip("AB", p.dice.IntN(6))
				p.result = "Absent"
			}
		}, func(p *pupil) { p.result = "Absent" }, "absent-with-marks 2000 E"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			expect(t, findings(t, invent(func(p *pupil) {
				if c.custom(p); p.index == slipped {
					c.slip(p)
				}
			}), ""), c.want)
		})
	}
}

func TestASchoolIsNamedOnceForAllItsStreams(t *testing.T) {
	expect(t, findings(t, invent(func(p *pupil) {
		if p.stream = []string{"Science", "Arts", "Commerce"}[p.index%3]; p.school == slipped/schoolSize {
			p.marks[3] = 0
		}
	}), ""), "school-without-subject 1990 H")
}

func TestAStreamThatNeverAddsUpIsNamedOnce(t *testing.T) {
	expect(t, findings(t, invent(func(p *pupil) {
		if p.index%10 == 0 {
			p.stream, p.extra = "Arts", 2*p.marks[3]
		}
	}), ""), "total-not-sum  K")
}

func TestASchoolWithoutItsPracticals(t *testing.T) {
	table := "Register No,Name,School,English,Physics,,Result\n,,,,Theory,Practical,\n"
	for i := range 40 {
		practical := fmt.Sprint(15 + i%6)
		if i/10 == 2 {
			practical = ""
		}
		table += fmt.Sprintf("%d,Pupil,School %c,%d,%d,%s,Passed\n", 100+i, 'A'+i/10, 40+i, 30+i, practical)
	}
	expect(t, findings(t, table, ""), "school-without-subject 120 F")
}

func TestGraceMarksOnThePageExplainATotal(t *testing.T) {
	table := strings.NewReplacer("Result\n", "Result,Grace\n", "165,Passed\n", "170,Passed,5\n", "\n", ",\n").Replace(smallTable)
	const config = "[columns]\nnumber='Register No'\nname='Name'\nsubjects=['English','Physics','History']\ntotal='Total'\nresult='Result'\n"
	expect(t, findings(t, table, config+"details=['Grace']"))
	expect(t, findings(t, table, config+"private=['Grace']"), "total-not-sum 102 F")
}

func TestPhoneNumbersAmongMarksAreNamedHoweverMany(t *testing.T) {
	const first = pupils - 100
	found := findings(t, invent(func(p *pupil) {
		if p.index >= first {
			p.skip(fmt.Sprint([]string{"", "+91 "}[p.index%2], "900000", 1000+p.index), 3)
		}
	}), "")
	var want []string
	for i := first; i < pupils; i++ {
		want = append(want, fmt.Sprint("mark-out-of-range ", 1000+i, " H"))
	}
	expect(t, found, want...)
}
