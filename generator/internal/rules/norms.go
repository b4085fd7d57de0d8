package rules

import (
	"math"
	"slices"
	"strings"

	"precook/generator/internal/cell"
	"precook/generator/internal/exam"
	"precook/generator/internal/result"
)

// norms are what the sample shows to be usual.
type norms struct {
	series     []*series
	byName     map[[2]string]*series
	streams    map[string]*stream
	totals     []sampledTotal
	totalsSeen int
	// totalsAddUp is true when the total is the sum of the series that are inTotal.
	totalsAddUp bool
	marks       marksReader
}

// A series is all the marks of one subject, or of one part of it.
type series struct {
	id            int
	subject, part string
	values        []cell.Decimal
	grades        int
	// abIsGrade is true on a scale that runs AA, AB, BB.
	abIsGrade bool

	// A mark outside lowest and highest is far from the usual ones.
	lowest, highest, usualLow, usualHigh cell.Decimal
	inTotal                              bool
}

// A stream is the candidates who can be expected to take the same subjects.
type stream struct {
	sitting int
	taking  map[*series]int
	// counts says how many candidates have each number of subjects.
	counts map[int]int

	// Nearly everyone takes the required subjects, and many the common ones.
	required, common []*series
	usualCount       int
}

func newNorms() norms {
	return norms{byName: map[[2]string]*series{}, streams: map[string]*stream{}}
}

func (n *norms) find(subject, part string, add bool) *series {
	s := n.byName[[2]string{subject, part}]
	if s == nil && add {
		s = &series{id: len(n.series), subject: strings.Clone(subject), part: strings.Clone(part)}
		n.series, n.byName[[2]string{s.subject, s.part}] = append(n.series, s), s
	}
	return s
}

// Learn takes one candidate of the sample.
func (c *Checker) Learn(e *exam.Entry) {
	if e.Status == result.Withheld || len(e.Subjects) == 0 {
		return
	}
	n := &c.norms
	n.marks.norms, n.marks.learning = n, true
	marks := n.marks.read(&e.Candidate)
	group := n.streams[e.Stream]
	if group == nil {
		group = &stream{taking: map[*series]int{}, counts: map[int]int{}}
		n.streams[strings.Clone(e.Stream)] = group
	}
	group.sitting++
	group.counts[len(e.Subjects)]++
	for _, m := range marks {
		switch {
		case m.numeric:
			m.series.values = append(m.series.values, m.value)
		case cell.IsGrade(m.text):
			m.series.grades++
			m.series.abIsGrade = m.series.abIsGrade || m.text == "BB" || m.text == "BC"
		}
		if m.part == "" {
			group.taking[m.series]++
		}
	}
	n.sampleTotal(e.Total, marks)
}

// nearlyAll allows one exception, or one in every so many.
func nearlyAll(some, all, oneIn int) bool {
	return some >= 3 && all-some <= max(1, all/oneIn)
}

func (n *norms) settle() {
	for _, s := range n.series {
		s.settleRange()
	}
	for _, group := range n.streams {
		for _, s := range n.series {
			if nearlyAll(group.taking[s], group.sitting, 20) {
				group.required = append(group.required, s)
			}
			if group.taking[s]*3 >= group.sitting {
				group.common = append(group.common, s)
			}
		}
		for count, candidates := range group.counts {
			if most := group.counts[group.usualCount]; candidates > most || candidates == most && count > group.usualCount {
				group.usualCount = count
			}
		}
	}
	n.settleTotals()
}

// The marks that papers are commonly out of.
var scales = []cell.Decimal{10, 20, 50, 100, 150, 200, 300, 500, 1000}

func (s *series) settleRange() {
	s.lowest, s.highest = math.MinInt64, math.MaxInt64
	if len(s.values) < 3 {
		return
	}
	slices.Sort(s.values)
	odd := max(1, len(s.values)/100)
	s.usualLow, s.usualHigh = s.values[odd], s.values[len(s.values)-1-odd]
	if s.usualLow >= 0 {
		s.lowest = 0
	}
	scale := s.usualHigh * 2
	if at := slices.IndexFunc(scales, func(out cell.Decimal) bool { return out*cell.One >= s.usualHigh }); at >= 0 {
		scale = scales[at] * cell.One
	}
	// The best of a hard paper may be twice the next, but not past a hundred.
	s.highest = max(scale+scale/4, min(3*scale, 100*cell.One))
}

func (s *series) isGraded() bool {
	return s.grades > len(s.values)
}
