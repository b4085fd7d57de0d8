package rules

import (
	"precook/generator/internal/cell"
	"precook/generator/internal/result"
)

// A mark is a subject's own mark, which may be blank, or that of one part.
type mark struct {
	subject, part string
	text, max     string
	// series is nil for a subject that the sample did not have.
	series  *series
	value   cell.Decimal
	places  int
	numeric bool
	// worth is what the subject adds to a total: its value, or its parts' sum.
	worth cell.Decimal
}

func (m *mark) field() result.Field {
	return result.Field{Kind: result.SubjectField, Label: m.subject, Part: m.part}
}

func (m *mark) label() string {
	if m.part == "" {
		return m.subject
	}
	return m.subject + " (" + m.part + ")"
}

// A marksReader parses a candidate's marks once for all the rules.
type marksReader struct {
	norms *norms
	// learning adds the series that are new.
	learning bool
	marks    []mark
	// recent is the last candidate's series, which are nearly always this one's.
	recent []*series
}

func (r *marksReader) read(c *result.Candidate) []mark {
	r.marks = r.marks[:0]
	for i := range c.Subjects {
		subject := &c.Subjects[i]
		own := r.add(subject.Name, "", subject.Mark, subject.Max)
		r.marks[own].worth = r.marks[own].value
		for _, part := range subject.Parts {
			if at := r.add(subject.Name, part.Name, part.Mark, part.Max); !r.marks[own].numeric {
				r.marks[own].worth += r.marks[at].value
			}
		}
	}
	return r.marks
}

func (r *marksReader) add(subject, part, text, maximum string) (at int) {
	if at = len(r.marks); at == len(r.recent) {
		r.recent = append(r.recent, nil)
	}
	s := r.recent[at]
	if s == nil || s.subject != subject || s.part != part {
		s = r.norms.find(subject, part, r.learning)
		r.recent[at] = s
	}
	value, places, numeric := cell.ParseDecimal(text)
	r.marks = append(r.marks, mark{subject, part, text, maximum, s, value, places, numeric, 0})
	return at
}
