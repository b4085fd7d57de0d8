package output

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// NoticeTime is how long a server may rely on what it last saw of a site and
// its hold.
const NoticeTime = 250 * time.Millisecond

// A Hold keeps a site closed to visitors.
type Hold struct {
	// Until is when the site opens by itself. Zero means only on release.
	Until time.Time `json:"until,omitzero"`
}

type holdRecord struct {
	Format int `json:"format"`
	Hold
}

// HoldFile returns the absolute name of the file that holds a site.
func HoldFile(site string) string {
	return absolute(site) + ".hold"
}

// holdFiles has two names for a site that is reached through a link, so that
// it is held by either name.
func holdFiles(site string) []string {
	return slices.Compact([]string{HoldFile(site), HoldFile(resolve(site))})
}

// ReadHold returns the site's hold, or nil when it has none. A hold file that
// cannot be read or understood holds the site until it is released.
func ReadHold(site string) *Hold {
	var longest *Hold
	for _, name := range holdFiles(site) {
		// Unlike opening, this works in a process that is out of files.
		if _, err := os.Lstat(name); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		var record holdRecord
		text, err := os.ReadFile(name)
		if err != nil || json.Unmarshal(text, &record) != nil || record.Format != Format || record.Until.IsZero() {
			return &Hold{}
		}
		if longest == nil || record.Until.After(longest.Until) {
			longest = &record.Hold
		}
	}
	return longest
}

// SetHold holds a site, which need not exist yet, or releases it if hold is
// nil. It returns when every running server obeys.
func SetHold(site string, hold *Hold) error {
	for _, name := range holdFiles(site) {
		if hold == nil {
			if err := os.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		} else if err := writeHoldFile(name, *hold); err != nil {
			return err
		}
		syncFolder(filepath.Dir(name))
	}
	time.Sleep(NoticeTime)
	return nil
}

// writeHoldFile writes in place: a half-written file holds the site, too.
func writeHoldFile(name string, hold Hold) error {
	text, err := json.Marshal(holdRecord{Format, hold})
	if err != nil {
		return err
	}
	file, err := os.Create(name)
	if err != nil {
		return err
	}
	_, err = file.Write(append(text, '\n'))
	// A server under another account must be able to read the time.
	_ = file.Chmod(0o644)
	return errors.Join(err, file.Sync(), file.Close())
}

// Closed reports whether the site is held at that time. A nil Hold never is.
func (h *Hold) Closed(now time.Time) bool {
	return h != nil && (h.Until.IsZero() || now.Before(h.Until))
}
