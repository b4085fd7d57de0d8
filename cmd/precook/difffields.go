package main

import (
	"cmp"
	"errors"
	"slices"
)

// A difference is one candidate who was added, removed or changed.
type difference struct {
	person
	Changes []change `json:"changes,omitempty"`
}

type person struct {
	Number string `json:"number"`
	Key    string `json:"key"`
	Name   string `json:"name,omitempty"`
}

// A change has an empty value on the side that lacks the field.
type change struct {
	Field string `json:"field"`
	Old   string `json:"old"`
	New   string `json:"new"`
}

// A publishedResult is a result's JSON.
type publishedResult struct {
	person
	Status, Result, Total, Revised string
	Details, Legend                []struct{ Label, Value string }
	Subjects                       []publishedMark
}

type publishedMark struct {
	Name, Mark, Max string
	Parts           []publishedMark
}

// difference is nil when no field differs.
func (r *pairReaders) difference(p pair) (*difference, error) {
	if p.old == "" {
		return r.new.whose(p.new)
	}
	if p.new == "" {
		return r.old.whose(p.old)
	}
	if alike, err := r.alike(p); alike || err != nil {
		return nil, err
	}
	var old, new publishedResult
	if err := errors.Join(r.old.decode(&old), r.new.decode(&new)); err != nil {
		return nil, err
	}
	changes := changesBetween(old.fields(), new.fields())
	if changes == nil {
		return nil, nil
	}
	return &difference{person{new.Number, new.Key, cmp.Or(new.Name, old.Name)}, changes}, nil
}

func (r *resultReader) whose(address string) (*difference, error) {
	if err := r.read(address); err != nil {
		return nil, err
	}
	var d difference
	return &d, r.decode(&d.person)
}

// A field's section keeps a subject called "total" apart from the total.
type field struct{ section, name, value string }

func (r *publishedResult) fields() []field {
	fields := []field{{"", "number", r.Number}, {"", "name", r.Name}, {"", "status", r.Status}}
	for _, detail := range r.Details {
		fields = append(fields, field{"details", detail.Label, detail.Value})
	}
	addMark := func(name string, m publishedMark) {
		fields = append(fields, field{"marks", name, m.Mark})
		if m.Max != "" {
			fields = append(fields, field{"maxima", "maximum of " + name, m.Max})
		}
	}
	for _, subject := range r.Subjects {
		addMark(subject.Name, subject)
		for _, part := range subject.Parts {
			addMark(subject.Name+" ("+part.Name+")", part)
		}
	}
	fields = append(fields, field{"", "total", r.Total}, field{"", "result", r.Result}, field{"", "revised", r.Revised})
	for _, code := range r.Legend {
		fields = append(fields, field{"legend", "legend of " + code.Label, code.Value})
	}
	return fields
}

// changesBetween matches fields by name, so that a moved column is no change.
func changesBetween(old, new []field) (changes []change) {
	for _, before := range old {
		value := ""
		if at := slices.IndexFunc(new, func(f field) bool { return f.section == before.section && f.name == before.name }); at >= 0 {
			value = new[at].value
			new = slices.Delete(new, at, at+1)
		}
		if value != before.value {
			changes = append(changes, change{before.name, before.value, value})
		}
	}
	for _, added := range new {
		if added.value != "" {
			changes = append(changes, change{added.name, "", added.value})
		}
	}
	return changes
}
