package rules

import (
	"strings"

	"precook/generator/internal/cell"
	"precook/generator/internal/exam"
	"precook/generator/internal/result"
)

var totalField = result.Field{Kind: result.TotalField}

// Finding what a total is the sum of needs only this many of the sample, and
// is tried only for up to this many series.
const (
	totalSampleEvery = 8
	totalSampleFirst = 200
	maxTotalSeries   = 64
)

type sampledTotal struct {
	total string
	marks []mark
}

func (n *norms) sampleTotal(total string, marks []mark) {
	if _, _, numeric := cell.ParseDecimal(total); !numeric {
		return
	}
	if n.totalsSeen++; n.totalsSeen <= totalSampleFirst || n.totalsSeen%totalSampleEvery == 0 {
		kept := make([]mark, len(marks))
		for i, m := range marks {
			kept[i] = mark{series: m.series, worth: m.worth, places: m.places}
		}
		n.totals = append(n.totals, sampledTotal{strings.Clone(total), kept})
	}
}

// settleTotals tries all the subjects, then all but the last few, then all but
// one: boards often have subjects that do not count.
func (n *norms) settleTotals() {
	choices := []func(*series) bool{func(*series) bool { return true }}
	if count := len(n.series); count <= maxTotalSeries {
		for i := count - 1; i >= 0; i-- {
			choices = append(choices, func(s *series) bool { return s.id < i }, func(s *series) bool { return s.id != i })
		}
	}
	best, most := choices[0], -1
	for _, counts := range choices {
		if right := n.countRightTotals(counts); right > most {
			best, most = counts, right
		}
		if most == len(n.totals) {
			break
		}
	}
	n.totalsAddUp = nearlyAll(n.countRightTotals(best), len(n.totals), 5)
	n.totals = nil
}

func (n *norms) countRightTotals(counts func(*series) bool) (right int) {
	for _, s := range n.series {
		s.inTotal = counts(s)
	}
	for _, sample := range n.totals {
		total, places, _ := cell.ParseDecimal(sample.total)
		if _, ok := addsUp(total, places, sample.marks); ok {
			right++
		}
	}
	return right
}

// addsUp allows for the rounding of marks and of the total as they are shown.
func addsUp(total cell.Decimal, totalPlaces int, marks []mark) (sum cell.Decimal, ok bool) {
	var slack cell.Decimal
	finer := false
	for i := range marks {
		if m := &marks[i]; m.series == nil || m.series.inTotal {
			sum += m.worth
			if m.places >= 2 {
				slack += halfUnit(m.places)
			}
			finer = finer || m.places > totalPlaces
		}
	}
	if finer {
		slack += halfUnit(totalPlaces)
	}
	inThousands := totalPlaces == 3 && total < 100*cell.One && total*1000 == sum // 1,150
	return sum, max(sum-total, total-sum) <= slack || inThousands
}

func halfUnit(places int) cell.Decimal {
	half := cell.One / 2
	for range places {
		half /= 10
	}
	return half
}

func (w *Worker) checkTotal(e *exam.Entry, marks []mark) {
	total, places, numeric := cell.ParseDecimal(e.Total)
	if !numeric {
		return
	}
	if most, _, limited := cell.ParseDecimal(w.totalMax); limited && total > most {
		w.report.Fail(overMaximum(e, totalField, "the total", w.totalMax))
	}
	if sum, ok := addsUp(total, places, marks); !ok && w.norms.totalsAddUp {
		w.report.Warn(problem(e, totalField, "total-not-sum", "check the total and the marks: for nearly everyone else they agree",
			"the total of %s is %s, but the marks add up to %s", e.Number, e.Total, sum))
	}
}
