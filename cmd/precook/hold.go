package main

import (
	"errors"
	"fmt"
	"time"

	"precook/output"
)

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
	if isOtherFile(c.Site) {
		return fmt.Errorf("%s is not a site, so NOTHING is held\n  name the folder or zip that follows -o in precook build", c.Site)
	}
	if err := output.SetHold(c.Site, &hold); err != nil {
		return fmt.Errorf("%s is NOT held: %w\n  check the name, and that you may write to the folder that the site is in", c.Site, err)
	}
	if hold.Until.IsZero() {
		say("%s is held until you run: precook release %s", c.Site, shellWord(c.Site))
	} else {
		say("%s is held until %s by this machine's clock, which is in %s.",
			c.Site, openingHour(hold.Until), timeLeft(time.Until(hold.Until)))
		say("Only precook serve opens by itself. nginx, Caddy and Apache stay closed until you run: precook release %s", shellWord(c.Site))
	}
	say("The hold binds only the machine that has the file %s. Hold each mirror too; a bucket or CDN does not see it.", output.HoldFile(c.Site))
	warnOfNight(hold.Until)
	if !fileExists(c.Site) {
		say("There is no site of that name yet. Check the spelling: the hold will bind the one that is built there.")
		warnOfNamesake(c.Site)
	} else if errors.Is(tryOpen(c.Site), output.ErrNotSite) {
		say("warning: %s is not a precook site at present\n  check the name: a hold does not bind a site inside a folder", c.Site)
	}
	return nil
}

// warnOfNight notices an afternoon hour that was written as on a 12-hour clock.
func warnOfNight(opens time.Time) {
	const dawn = 7
	if hour := opens.Hour(); 0 < hour && hour < dawn {
		say("warning: %s is in the night in that zone\n  if you meant the afternoon, run this again with %02d:%02d", opens.Format("15:04"), hour+12, opens.Minute())
	}
}
