package main

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"precook/output"
)

// tryOpen says why there is no site at a path, or is nil.
func tryOpen(path string) error {
	site, err := output.Open(path)
	if err == nil {
		site.Close()
	}
	return err
}

// isOtherFile is true of a file such as the results, and not of a zip that is
// half copied.
func isOtherFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && !strings.EqualFold(filepath.Ext(path), ".zip") && errors.Is(tryOpen(path), output.ErrNotSite)
}

// warnOfNamesake is for the commands that accept a site before it exists.
// Windows hides the .zip of a name, so it is easily left out.
func warnOfNamesake(site string) {
	namesake, isZip := strings.CutSuffix(filepath.Clean(site), ".zip")
	if !isZip {
		namesake += ".zip"
	}
	if !fileExists(site) && tryOpen(namesake) == nil {
		say("warning: there is no site at %s, but there is one at %s\n  if you meant that one, run this again with its name", site, namesake)
	}
}
