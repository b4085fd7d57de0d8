package render

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/template/parse"

	"precook/generator/internal/result"
)

// A columnUse is a .Field with its name written out.
type columnUse struct {
	name string
	at   parse.Pos
}

// warnOfUnknownColumns waits for samples because the subjects' names may come
// from the rows and not from the header.
func (t *Template) warnOfUnknownColumns(samples []result.Candidate) {
	subjects := map[string]bool{}
	for i := range samples {
		for _, subject := range samples[i].Subjects {
			subjects[subject.Name] = true
		}
	}
	for _, use := range t.columns {
		if _, known := t.fields.Find(use.name); known || subjects[use.name] {
			continue
		}
		warning := t.source.problem(use.at,
			fmt.Sprintf("no published column is named %q, so .Field leaves it blank", use.name),
			"publish that column, or use one of these: "+strings.Join(slices.Sorted(maps.Keys(t.fields)), ", "))
		warning.Code, warning.Value = "template-field", use.name
		t.warn(*warning)
	}
}
