//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"precook/cmd/internal/sample"
)

func init() {
	sections = append(sections, section{name: "largest", order: 31, run: benchLargest})
}

const oneCorrection = `
[[corrections]]
file = "correction.csv"
date = 2030-05-20
`

// benchLargest verifies, compares and serves a site of ten times the candidates.
func benchLargest(ctx context.Context, b *bench) error {
	rows := b.rows * scaleFactor
	input, err := b.sample(ctx, rows, ".csv")
	if err != nil {
		return err
	}
	header := sample.Header()
	err = errors.Join(
		os.WriteFile(b.path("correction.csv"), fmt.Appendf(nil, "%s,%s\n%d,Corrected Name\n", header[0], header[1], firstNumber), 0o666),
		os.WriteFile(b.path("correction.toml"), []byte(oneCorrection), 0o666),
	)
	if err != nil {
		return err
	}
	site, siteErr := b.made(ctx, "largest.zip", "build", input)
	corrected, correctedErr := b.made(ctx, "corrected.zip", "build", input, "-c", "correction.toml")
	defer os.Remove(site)
	defer os.Remove(corrected)
	if err := errors.Join(siteErr, correctedErr); err != nil {
		return err
	}
	command := func(name string, args ...string) *entrant {
		return &entrant{name: fmt.Sprintf("%s, %d candidates", name, rows), run: func(string) (usage, error) {
			return measure(b.command(ctx, b.precook, args...))
		}}
	}
	if err := b.race(command("verify", "verify", site), command("diff with one correction", "diff", site, corrected)); err != nil {
		return err
	}
	return b.serveLargest(ctx, site, rows)
}

func (b *bench) serveLargest(ctx context.Context, site string, rows int) error {
	r, err := newRig(ctx, b)
	if err != nil {
		return err
	}
	defer r.stop()
	_, startUp, err := r.firstAnswer(site)
	if err != nil {
		return err
	}
	server, err := r.startPreloaded(site)
	if err != nil {
		return err
	}
	if err := r.race("Random results", load{randomResults(rows), usualConnections, roundLength}, &contender{name: "precook, zip", servers: []*pinned{server}}); err != nil {
		return err
	}
	printTable(targetHeader, startUpTarget(startUp))
	return nil
}
