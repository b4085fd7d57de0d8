package main

import (
	"fmt"

	"precook/output"
)

type releaseCommand struct {
	Site string `arg:"" help:"The site's folder or zip."`
}

func (*releaseCommand) Help() string {
	return `A running server opens at once.

Example:

    precook release site.zip`
}

func (c *releaseCommand) Run() error {
	defer warnOfNamesake(c.Site)
	missing := !fileExists(c.Site)
	if output.ReadHold(c.Site) == nil {
		if missing {
			return fmt.Errorf("there is no site and no hold at %s\n  check the name", c.Site)
		}
		say("%s was not held. It is open.", c.Site)
		return nil
	}
	if err := output.SetHold(c.Site, nil); err != nil {
		return fmt.Errorf("%s is still held: %w\n  run this from an account that may delete that file", c.Site, err)
	}
	if missing {
		say("%s is released, and will be open as soon as it is built.", c.Site)
	} else {
		say("%s is open on this machine. Release each mirror too.", c.Site)
	}
	return nil
}
