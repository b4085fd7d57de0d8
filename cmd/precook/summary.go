package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"precook/generator"
	"precook/generator/check"
	"precook/output"
)

// printOutcome shows what was read, chosen and found. It returns the error
// that the command should end with.
func printOutcome(summary *generator.Summary, err error, asJSON bool, consequence string) error {
	printTables(summary.Tables)
	printColumns(summary.Columns)
	printProblems(summary.Errors, summary.Warnings)
	for _, note := range summary.Notes {
		say("note: %s", note)
	}
	if errors.Is(err, generator.ErrProblems) {
		say("%s. %s", count(len(summary.Errors), "error"), consequence)
		err = errReported
	} else if err != nil {
		text, hint, _ := strings.Cut(err.Error(), "\n  ")
		summary.Errors = append(summary.Errors, check.Problem{Code: "failed", Text: text, Hint: hint})
	}
	if asJSON {
		return errors.Join(err, printJSON(summary))
	}
	return err
}

func printJSON(value any) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

const shownTables = 12

// printTables names every skipped table, and only the first of many that were read.
func printTables(tables []check.Tally) {
	read, rest := 0, check.Tally{Skipped: map[string]int{}}
	for _, t := range tables {
		if t.Unused != "" {
			say("Skipped %s: %s (%s)", t.At, count(t.Read, "row"), t.Unused)
		} else if read++; read <= shownTables {
			say("Read %s: %s", t.At, reconciliation(t))
		} else {
			rest.Read, rest.Published, rest.Merged = rest.Read+t.Read, rest.Published+t.Published, rest.Merged+t.Merged
			for reason, rows := range t.Skipped {
				rest.Skipped[reason] += rows
			}
		}
	}
	if read > shownTables {
		say("Read %s: %s", count(read-shownTables, "more table"), reconciliation(rest))
	}
}

func reconciliation(t check.Tally) string {
	text := fmt.Sprintf("%s = %s published", count(t.Read, "row"), grouped(t.Published))
	if t.Merged > 0 {
		text += fmt.Sprintf(" + %s merged", grouped(t.Merged))
	}
	for _, reason := range slices.Sorted(maps.Keys(t.Skipped)) {
		text += fmt.Sprintf(" + %s skipped (%s)", grouped(t.Skipped[reason]), reason)
	}
	return text
}

// roleTitles are in the order they are printed.
var roleTitles = []struct{ role, title string }{
	{"number", "Register number"}, {"name", "Name"}, {"school", "School"}, {"school_code", "School's code"}, {"district", "District"},
	{"stream", "Stream"}, {"details", "Also shown"}, {"subjects", "Subjects"}, {"subject_names", "Named by"},
	{"packed", "Packed marks"}, {"subject_name", "Row's subject"},
	{"subject_code", "Subject's code"}, {"mark", "Row's mark"}, {"parts", "Parts"}, {"total", "Total"}, {"result", "Result"}, {"", "Held back"},
}

func printColumns(columns []generator.Column) {
	for _, role := range roleTitles {
		var names []string
		for _, c := range columns {
			if c.Role == role.role && c.HeldBack != "" {
				names = append(names, c.Name+" ("+c.HeldBack+")")
			} else if c.Role == role.role {
				names = append(names, c.Name)
			}
		}
		if names != nil {
			say("  %-16s %s", role.title+":", strings.Join(names, ", "))
		}
	}
}

// hostCaps are the most files that common hosts take, from their documentation.
var hostCaps = []struct {
	files int
	host  string
}{{20_000, "Cloudflare Pages (20,000 free, 100,000 paid)"}, {54_000, "Netlify (54,000 in a folder)"}}

func printBuilt(site string, summary *generator.Summary, took time.Duration) {
	m, isZip := summary.Site, summary.Forecast.Files == 1
	what, size := count(m.Candidates, "result"), fmt.Sprintf("%s in %s", byteSize(summary.Forecast.Bytes), count(m.Files+1, "file"))
	if m.Withheld > 0 {
		what += fmt.Sprintf(" (%s withheld)", grouped(m.Withheld))
	}
	if info, err := os.Stat(site); err == nil && isZip {
		size = byteSize(info.Size())
	}
	say("Built %s: %s, %s, in %.1f s.", site, what, size, took.Seconds())
	if m.Trial {
		say("This is a trial site, and its pages say so. Build without --limit for the real one.")
	}
	if m.Protection == nil {
		say("Anyone who knows or guesses a register number can see that result. To prevent that, use --secret-column or --codes-key.")
	}
	printHosting(m, isZip)
	switch hold := output.ReadHold(site); {
	case !hold.Closed(time.Now()):
		say("The site is open, not held: whatever serves it shows results at once. To wait for the hour: precook hold %s", shellWord(site))
	case hold.Until.IsZero():
		say("The site is held until you run: precook release %s", shellWord(site))
	default:
		say("The site is held until %s.", openingHour(hold.Until))
	}
	say("Next: precook serve %s", shellWord(site))
}

func printHosting(m *output.Manifest, isZip bool) {
	switch {
	case m.Layout == output.Sharded:
		say("The layout is sharded: it needs precook serve, hostconf or publish. For any other static host, use --layout flat.")
		return
	case isZip:
		say("The layout is flat: unzipped, it works on any static server with no configuration.")
	default:
		say("The layout is flat: it works on any static server with no configuration.")
	}
	var over []string
	for _, limit := range hostCaps {
		if m.Files > limit.files {
			over = append(over, limit.host)
		}
	}
	if over != nil {
		say("warning: %s are more than some hosts take: %s", count(m.Files, "file"), strings.Join(over, ", "))
	}
}
