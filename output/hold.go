package output

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"slices"
	"time"
)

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
	for _, name := range holdFiles(site) {
		text, err := os.ReadFile(name)
		if errors.Is(err, fs.ErrNotExist) && !exists(name) {
			continue
		}
		var record holdRecord
		if err != nil || json.Unmarshal(text, &record) != nil || record.Format != Format {
			return &Hold{}
		}
		return &record.Hold
	}
	return nil
}

// Closed reports whether the site is held at that time. A nil Hold never is.
func (h *Hold) Closed(now time.Time) bool {
	return h != nil && (h.Until.IsZero() || now.Before(h.Until))
}
