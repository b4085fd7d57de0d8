// Package schools sorts candidates by school with a [Roll], and makes each
// school's pages and CSV with a [Site].
package schools

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"precook/generator/check"
	"precook/generator/internal/exam"
	"precook/generator/internal/spool"
	"precook/output"
)

// More schools than this mean that the wrong column was taken for the school.
const maxSchools = 200_000

// A School is as its first candidate's row spells it.
type School struct {
	// ID is what its access code and address come from. It is empty for the
	// stand-in that holds the candidates who have no school.
	ID                   string
	Code, Name, District string
	Candidates           int
}

// Title is the school's name, or else its code.
func (s *School) Title() string {
	return cmp.Or(s.Name, s.Code)
}

// IsCalled reports whether text is the school's code, its name, or "name, district".
func (s *School) IsCalled(text string) bool {
	text = folded(text)
	return text != "" && (text == folded(s.Code) || text == folded(s.Name) || text == folded(s.Name+", "+s.District))
}

type spelling struct{ code, name, district string }

// A Roll takes every candidate with Add, in order. Regroup may follow. It
// keeps four bytes a candidate in memory.
type Roll struct {
	schools    []*School
	byID       map[string]uint32
	bySpelling map[spelling]uint32
	schoolOf   []uint32
}

// NewRoll returns a roll with room for that many candidates.
func NewRoll(candidates int) *Roll {
	return &Roll{byID: map[string]uint32{}, bySpelling: map[spelling]uint32{}, schoolOf: make([]uint32, 0, candidates)}
}

func folded(text string) string {
	return strings.Join(strings.Fields(strings.ToLower(norm.NFKC.String(text))), " ")
}

// id goes by the code. Without one it needs the district too, since many
// towns have a Government High School.
func (s spelling) id() string {
	switch code := output.Key(s.code); {
	case code != "":
		return code
	case s.name != "":
		return folded(s.name) + "\n" + folded(s.district)
	}
	return ""
}

// Add returns the candidate's school.
func (r *Roll) Add(e *exam.Entry) (*School, error) {
	at, known := r.bySpelling[spelling{e.SchoolCode, e.School, e.District}]
	if !known {
		var err error
		if at, err = r.addSpelling(e); err != nil {
			return nil, err
		}
	}
	r.schoolOf = append(r.schoolOf, at)
	r.schools[at].Candidates++
	return r.schools[at], nil
}

func (r *Roll) addSpelling(e *exam.Entry) (uint32, error) {
	if len(r.bySpelling) == maxSchools {
		return 0, &check.Problem{
			Code: "too-many-schools", Text: fmt.Sprintf("there are more than %d schools", maxSchools),
			Hint: "check school, school_code and district under [columns] in precook.toml",
		}
	}
	s := spelling{strings.Clone(e.SchoolCode), strings.Clone(e.School), strings.Clone(e.District)}
	id := s.id()
	at, known := r.byID[id]
	if !known {
		at = uint32(len(r.schools))
		r.byID[id], r.schools = at, append(r.schools, &School{ID: id})
	}
	r.bySpelling[s] = at
	if id == "" {
		return at, nil
	}
	school := r.schools[at]
	school.Code, school.Name, school.District = cmp.Or(school.Code, s.code), cmp.Or(school.Name, s.name), cmp.Or(school.District, s.district)
	if differ(school.Name, s.name) && differ(school.District, s.district) {
		return 0, &check.Problem{
			Code: "school-code-shared", At: e.Where(numberField), Number: strings.Clone(e.Number), Value: s.code,
			Text: fmt.Sprintf("the school code %s stands for %q in %s and for %q in %s", s.code, school.Name, school.District, s.name, s.district),
			Hint: "give each school its own code, or list the code's column under private, so that schools go by name and district",
		}
	}
	return at, nil
}

func differ(a, b string) bool {
	return a != "" && b != "" && folded(a) != folded(b)
}

// Schools lists them by district and name, with the stand-in first if there is one.
func (r *Roll) Schools() []*School {
	return slices.SortedFunc(slices.Values(r.schools), Compare)
}

// Compare orders schools by district and name.
func Compare(a, b *School) int {
	return cmp.Or(strings.Compare(a.District, b.District), strings.Compare(a.Name, b.Name), strings.Compare(a.ID, b.ID))
}

// A Row is some texts about one candidate. They are valid only during the call.
type Row struct {
	School *School
	Nth    int // among the school's candidates, from 0
	Cells  []string
}

// Ends reports whether the row is its school's last, or the last of a run of that size.
func (r *Row) Ends(size int) bool {
	return (r.Nth+1)%size == 0 || r.Nth+1 == r.School.Candidates
}

// Regroup goes through the candidates again with each, takes some cells of
// every one, and visits those school by school. The rows wait in a spool under
// their final places, so that a school of any size is read a batch at a time.
func (r *Roll) Regroup(each func(func(*exam.Entry) error) error, appendCells func([]string, *exam.Entry) []string, visit func(*Row) error) error {
	sorted, next, places := r.Schools(), make([]int, len(r.schools)), 0
	for _, school := range sorted {
		next[r.byID[school.ID]] = places
		places += school.Candidates
	}
	var rows spool.Spool
	defer rows.Close()
	var cells []string
	var record []byte
	err := each(func(e *exam.Entry) error {
		cells, record = appendCells(cells[:0], e), record[:0]
		for _, cell := range cells {
			record = append(binary.AppendUvarint(record, uint64(len(cell))), cell...)
		}
		place := &next[r.schoolOf[e.Index]]
		*place++
		return rows.Add(*place-1, record)
	})
	if err != nil {
		return err
	}
	return replay(&rows, sorted, visit)
}

func replay(rows *spool.Spool, schools []*School, visit func(*Row) error) error {
	reader, row := rows.NewReader(), new(Row)
	for batch := range rows.Batches() {
		candidates, err := reader.Batch(batch)
		if err != nil {
			return err
		}
		for _, records := range candidates {
			row.School, row.Cells = schools[0], appendDecoded(row.Cells[:0], records[0])
			if err := visit(row); err != nil {
				return err
			}
			if row.Nth++; row.Nth == row.School.Candidates {
				row.Nth, schools = 0, schools[1:]
			}
		}
	}
	return nil
}

func appendDecoded(cells []string, record string) []string {
	for record != "" {
		size, n := binary.Uvarint([]byte(record[:min(len(record), binary.MaxVarintLen32)]))
		cells, record = append(cells, record[n:][:size]), record[n+int(size):]
	}
	return cells
}
