package main

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // Windows has no list of zones by name

	"precook/output"
)

const exampleTime = `"2030-05-20 15:00 +05:30" or "2030-05-20 15:00 Asia/Kolkata"`

type holdCommand struct {
	Site  string  `arg:"" help:"The site's folder or zip. It need not exist yet."`
	Until *string `placeholder:"TIME" help:"Open by itself at this time, which must have a zone."`
}

func (*holdCommand) Help() string {
	return `Visitors get the holding page and nothing else. The hold is a small file beside the site, so it outlasts restarts and rebuilds.

Example:

    precook hold site.zip --until "2030-05-20 15:00 +05:30"`
}

func (c *holdCommand) Run() error {
	var hold output.Hold
	if c.Until != nil {
		var err error
		if hold.Until, err = parseOpening(*c.Until, time.Now()); err != nil {
			return wrongCall{err}
		}
	}
	if err := output.SetHold(c.Site, &hold); err != nil {
		return fmt.Errorf("%s is NOT held: %w\n  check the name, and that you may write to the folder that the site is in", c.Site, err)
	}
	if hold.Until.IsZero() {
		say("%s is held until you run: precook release %s", c.Site, shellWord(c.Site))
	} else {
		say("%s is held until %s by this machine's clock, which is in %s.",
			c.Site, hold.Until.Local().Format("Monday 2 January 2006, 15:04:05 (UTC-07:00)"), timeLeft(time.Until(hold.Until)))
		say("Only precook serve opens by itself. nginx, Caddy and Apache stay closed until you run: precook release %s", shellWord(c.Site))
	}
	if _, err := os.Stat(c.Site); err != nil {
		say("There is no site of that name yet. Check the spelling: the hold will bind the one that is built there.")
	}
	say("The hold binds only the machine that has the file %s. Hold each mirror too; a bucket or CDN does not see it.", output.HoldFile(c.Site))
	return nil
}

var openingSyntax = regexp.MustCompile(`^(\d{4}-\d\d-\d\d)[Tt ]+(\d\d?:\d\d)(:\d\d(?:\.\d+)?)? *(.*)$`)

func parseOpening(text string, now time.Time) (time.Time, error) {
	parts := openingSyntax.FindStringSubmatch(strings.TrimSpace(text))
	if parts == nil {
		return time.Time{}, fmt.Errorf("--until %q is not a date and time such as %s", text, exampleTime)
	}
	zone := parseZone(strings.Trim(parts[4], "()"))
	if zone == nil {
		return time.Time{}, fmt.Errorf("--until %q needs a time zone after a 24-hour time, as in %s; this machine's is %s", text, exampleTime, now.Format("-07:00"))
	}
	if parts[3] == "" {
		parts[3] = ":00"
	}
	opens, err := time.ParseInLocation(time.DateTime, parts[1]+" "+parts[2]+parts[3], zone)
	if err != nil {
		return opens, fmt.Errorf("--until %q is not on the calendar or the clock; write year-month-day, as in %s", text, exampleTime)
	}
	if !opens.After(now) {
		return opens, fmt.Errorf("--until %q was %s ago, so nothing was changed; check the date and the zone, or open the site with precook release", text, timeLeft(now.Sub(opens)))
	}
	return opens, nil
}

var offsetSyntax = regexp.MustCompile(`(?i)^(?:UTC|GMT)? ?([+-])(0?\d|1[0-4])(?::?([0-5]\d))?$`)

// parseZone takes no abbreviation: IST is India, Ireland and Israel.
func parseZone(text string) *time.Location {
	if strings.Contains(text, "/") {
		zone, _ := time.LoadLocation(text)
		return zone
	}
	if slices.Contains([]string{"Z", "UTC", "GMT"}, strings.ToUpper(text)) {
		return time.UTC
	}
	parts := offsetSyntax.FindStringSubmatch(text)
	if parts == nil {
		return nil
	}
	offset, _ := time.ParseDuration(parts[1] + parts[2] + "h0" + parts[3] + "m")
	return time.FixedZone("", int(offset.Seconds()))
}

func timeLeft(d time.Duration) string {
	seconds, minutes := int64(d.Round(time.Second).Seconds()), int64(d.Round(time.Minute).Minutes())
	switch {
	case seconds < 120:
		return count(max(seconds, 0), "second")
	case minutes < 60:
		return count(minutes, "minute")
	case minutes < 24*60:
		return count(minutes/60, "hour") + " " + count(minutes%60, "minute")
	}
	return count(minutes/(24*60), "day") + " " + count(minutes/60%24, "hour")
}
