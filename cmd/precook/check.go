package main

import (
	"context"

	"precook/generator"
)

type checkCommand struct {
	buildFlags
}

func (*checkCommand) Help() string {
	return `Example:

    precook check results.xlsx --expect 583444`
}

func (c *checkCommand) Run(ctx context.Context) error {
	var bar progress
	options, err := c.options(&bar)
	if err != nil {
		return err
	}
	summary, err := generator.Check(ctx, options)
	bar.finish()
	if err := printOutcome(summary, err, c.JSON, "A build would stop."); err != nil {
		return err
	}
	say("Checked %s: no error, %s. As a folder the site would take about %s in %s.", count(summary.Candidates, "result"),
		count(len(summary.Warnings), "warning"), byteSize(summary.Forecast.Bytes), count(summary.Forecast.Files, "file"))
	say("Next: the same command with build in place of check, and -o site.zip")
	return nil
}
