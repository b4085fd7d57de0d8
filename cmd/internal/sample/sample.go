// Package sample invents an exam's results, for demos, tests and benchmarks.
// Every person, school and district in it is made up.
package sample

import (
	"iter"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"
)

// MaxRows is the most candidates that Write makes.
const MaxRows = 20_000_000

const (
	firstNumber = 100001
	maxMark     = 100
	passMark    = 30 // in every subject
	absentMark  = "AB"
	absentOneIn = 150
)

// Positions in a row.
const (
	colNumber = iota
	colName
	colBirth
	colSchool
	colDistrict
	colStream
	colFirstMark
	colTotal  = colFirstMark + len(subjects)
	colResult = colTotal + 1
	columns   = colResult + 1
)

var subjects = [...]struct {
	name string
	mean int
}{
	{"English", 63}, {"Second Language", 70}, {"Hindi", 66}, {"Mathematics", 58}, {"Physics", 60},
	{"Chemistry", 61}, {"Biology", 65}, {"History", 64}, {"Geography", 66}, {"Computer Science", 72},
}

// Header returns the names of the 18 columns.
func Header() []string {
	header := []string{"Register No", "Name", "Date of Birth", "School", "District", "Stream"}
	for _, subject := range subjects {
		header = append(header, subject.name)
	}
	return append(header, "Total", "Result")
}

// Rows yields n candidates, each in a slice that the caller may keep. They are
// the same on every run and machine, and a smaller n gives the first rows of a
// larger one.
func Rows(n int) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		exam := inventor{rand: rand.New(rand.NewPCG(2003, 583444)), birthdays: birthdays()}
		for i := range n {
			if !yield(exam.candidate(firstNumber + i)) {
				return
			}
		}
	}
}

type inventor struct {
	rand      *rand.Rand
	birthdays []string

	schools          int
	school, district string
	seatsLeft        int
	standard         int // what the school adds to its pupils' marks
}

func (v *inventor) candidate(number int) []string {
	if v.seatsLeft == 0 {
		v.nextSchool()
	}
	v.seatsLeft--

	row := make([]string, columns)
	row[colNumber] = strconv.Itoa(number)
	row[colName] = v.pick(givenNames) + " " + v.pick(initials) + v.pick(familyNames)
	row[colBirth] = v.pick(v.birthdays)
	row[colSchool], row[colDistrict] = v.school, v.district
	row[colStream] = v.pick(streams)
	// The first number is the one that everybody tries, so it has marks.
	if v.rand.IntN(absentOneIn) == 0 && number != firstNumber {
		copy(row[colFirstMark:], slices.Repeat([]string{absentMark}, len(subjects)))
		row[colResult] = "Absent"
		return row
	}
	v.sitExam(row)
	return row
}

func (v *inventor) nextSchool() {
	v.school, v.district = schoolAt(v.schools)
	v.schools++
	v.seatsLeft = 20 + v.rand.IntN(26)*v.rand.IntN(29) // many small, a few large
	v.standard = v.bell(5)
}

func (v *inventor) sitExam(row []string) {
	ability := v.standard + v.bell(12)
	total, result := 0, "Passed"
	for i, subject := range subjects {
		mark := min(max(subject.mean+ability+v.bell(9), 1), maxMark)
		if mark < passMark {
			result = "Failed"
		}
		total += mark
		row[colFirstMark+i] = strconv.Itoa(mark)
	}
	row[colTotal], row[colResult] = strconv.Itoa(total), result
}

// bell is close to normal with that deviation. It uses no floating point,
// whose rounding differs between processors.
func (v *inventor) bell(deviation int) int {
	span := 2*deviation + 1
	return v.rand.IntN(span) + v.rand.IntN(span) + v.rand.IntN(span) - 3*deviation
}

func (v *inventor) pick(from []string) string { return from[v.rand.IntN(len(from))] }

func birthdays() []string {
	days := make([]string, 2*365)
	for i := range days {
		days[i] = time.Date(2009, time.June, 1+i, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
	}
	return days
}
