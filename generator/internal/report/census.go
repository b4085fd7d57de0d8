package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"precook/generator/internal/cell"
	"precook/generator/internal/result"
)

// A Census counts candidates by result, and marks by subject. It serves one
// goroutine, and is given candidates in rising order.
type Census struct {
	candidates int
	results    map[string]*group
	withheld   group
	revised    group
	subjects   map[subjectKey]*subject
}

// A group is some candidates, and the index of the first.
type group struct{ count, first int }

func (g *group) add(other group) {
	if g.count == 0 || other.count > 0 && other.first < g.first {
		g.first = other.first
	}
	g.count += other.count
}

type subjectKey struct{ name, part string }

// A subject is the marks of one subject, or of one part of it.
type subject struct {
	subjectKey
	// first is the index of the first candidate to have it, and its place among that one's marks.
	first [2]int
	// numbers are cut to hundredths, which keeps them few.
	numbers map[cell.Decimal]int
	codes   map[string]int
}

// NewCensus returns a Census of nobody.
func NewCensus() *Census {
	return &Census{results: map[string]*group{}, subjects: map[subjectKey]*subject{}}
}

// Add counts the candidate with that index.
func (c *Census) Add(index int, candidate *result.Candidate) {
	one := group{1, index}
	if c.candidates++; candidate.Status == result.Withheld {
		c.withheld.add(one)
		return
	}
	if candidate.Revised != "" {
		c.revised.add(one)
	}
	c.result(candidate.Result).add(one)
	place := [2]int{index, 0}
	count := func(key subjectKey, mark string) {
		if place[1]++; mark != "" {
			c.subject(key, place).add(mark)
		}
	}
	for _, s := range candidate.Subjects {
		count(subjectKey{s.Name, ""}, s.Mark)
		for _, part := range s.Parts {
			count(subjectKey{s.Name, part.Name}, part.Mark)
		}
	}
}

func (c *Census) result(text string) *group {
	g := c.results[text]
	if g == nil {
		g = new(group)
		c.results[strings.Clone(text)] = g
	}
	return g
}

func (c *Census) subject(key subjectKey, place [2]int) *subject {
	s := c.subjects[key]
	if s == nil {
		s = &subject{subjectKey{strings.Clone(key.name), strings.Clone(key.part)}, place, map[cell.Decimal]int{}, map[string]int{}}
		c.subjects[s.subjectKey] = s
	}
	return s
}

func (s *subject) add(mark string) {
	if value, _, numeric := cell.ParseDecimal(mark); numeric {
		s.numbers[value-value%(cell.One/100)]++
	} else {
		s.codes[strings.Clone(mark)]++
	}
}

// Merge adds another goroutine's counts.
func (c *Census) Merge(other *Census) {
	c.candidates += other.candidates
	c.withheld.add(other.withheld)
	c.revised.add(other.revised)
	for text, g := range other.results {
		c.result(text).add(*g)
	}
	for key, theirs := range other.subjects {
		s := c.subject(key, theirs.first)
		if theirs.first[0] < s.first[0] {
			s.first = theirs.first
		}
		for value, count := range theirs.numbers {
			s.numbers[value] += count
		}
		for code, count := range theirs.codes {
			s.codes[code] += count
		}
	}
}

// commonResults has the commonest first.
func (c *Census) commonResults() []string {
	return slices.SortedFunc(maps.Keys(c.results), func(a, b string) int {
		return cmp.Or(c.results[b].count-c.results[a].count, strings.Compare(a, b))
	})
}

// A Sample is one candidate's page.
type Sample struct {
	Caption string
	Index   int

	Page string
	// Lines is how many details and marks the page has.
	Lines int
}

const sampledResults = 6

// Samples names the first candidate of each common result and of each status,
// for the caller to fill in their pages.
func (c *Census) Samples() (samples []Sample) {
	for _, text := range firstOf(c.commonResults(), sampledResults) {
		samples = append(samples, Sample{Caption: cmp.Or(text, "Published"), Index: c.results[text].first})
	}
	if c.withheld.count > 0 {
		samples = append(samples, Sample{Caption: "Withheld", Index: c.withheld.first})
	}
	if c.revised.count > 0 {
		samples = append(samples, Sample{Caption: "Revised", Index: c.revised.first})
	}
	return samples
}

func firstOf[T any](all []T, most int) []T {
	return all[:min(len(all), most)]
}
