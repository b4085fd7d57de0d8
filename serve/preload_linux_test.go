package serve

import (
	"regexp"
	"strings"
	"testing"
)

func TestPreloadLocksAZipAndSaysThatAFolderIsNot(t *testing.T) {
	forEachStore(t, func(t *testing.T, path string) {
		s := start(t, Options{Site: build{}.write(t, path), Preload: true})
		if !strings.HasSuffix(path, ".zip") {
			s.awaitLog("It is not locked there")
			return
		}
		s.awaitLog("in memory and locked there")
		mapping := regexp.MustCompile(`(?s)` + regexp.QuoteMeta(path) + `\n.*?VmFlags:[^\n]*`).Find(readFile(t, "/proc/self/smaps"))
		if !strings.Contains(string(mapping), " lo ") {
			t.Errorf("the zip is not locked:\n%s", mapping)
		}
	})
}
