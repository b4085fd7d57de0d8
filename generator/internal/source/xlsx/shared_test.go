package xlsx

import (
	"reflect"
	"strings"
	"testing"

	"precook/generator/internal/sharedtest"
	"precook/generator/internal/source/sourcetest"
)

func TestPublicFiles(t *testing.T) { sourcetest.Shared(t, Open, "xlsx/") }

func TestIDsAndMarksAreExact(t *testing.T) {
	path := sharedtest.Path(t, "accidents", "ids-and-marks.xlsx")
	got, err := sourcetest.Grid(t, sourcetest.Open(t, Open, sourcetest.File(t, path)), 0)
	var want [][]string
	for _, line := range strings.Fields(readFile(t, strings.TrimSuffix(path, "xlsx")+"expected.csv")) {
		want = append(want, []string{line})
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %q (%v), want %q", got, err, want)
	}
}

func TestAccidentsNameThePlace(t *testing.T) {
	for file, want := range map[string]string{
		"bare-ampersand-row2.xlsx":   `, row 2: the content is broken: an "&"`,
		"sheet-xml-cut-short.xlsx":   ", row 3: the content is cut short",
		"missing-shared-string.xlsx": ", row 2, column A: the cell's text",
	} {
		book := sourcetest.Open(t, Open, sourcetest.File(t, sharedtest.Path(t, "accidents", file)))
		_, err := sourcetest.Grid(t, book, 0)
		if err == nil || !strings.Contains(err.Error(), `sheet "`+book.Tables()[0].Name+`"`+want) {
			t.Errorf("%s: %v", file, err)
		}
	}
}
