//go:build linux

package main

import (
	"context"
	"fmt"
	"os"
)

func init() {
	sections = append(sections,
		section{name: "zip", order: 10, run: benchZip},
		section{name: "peers", order: 11, run: benchPeers},
	)
}

// benchZip measures the main job against the machine's limit.
func benchZip(ctx context.Context, b *bench) error {
	workbook, err := b.sample(ctx, b.rows, ".xlsx")
	if err != nil {
		return err
	}
	site, err := b.site(ctx, b.rows, ".zip")
	if err != nil {
		return err
	}
	size, err := os.Stat(site)
	if err != nil {
		return err
	}
	open := b.builder(ctx, "xlsx to zip", b.precook, ".zip", workbook)
	protected := b.builder(ctx, "The same, with a birth date as the secret", b.precook, ".zip", workbook, "--secret-column", "Date of Birth")
	floor := &entrant{name: "Floor: inflate the sheet, then write and sync as many bytes", run: func(out string) (usage, error) {
		return timed(func() error { return inflateThenWrite(workbook, out+"/bytes", size.Size()) })
	}}
	if err := b.race(open, protected, floor); err != nil {
		return err
	}
	printTable(targetHeader,
		atMost("Time against the floor", open.seconds()/floor.seconds(), 2.5),
		atMost("Peak memory, MB", max(open.peakMB(), protected.peakMB()), 256),
		atMost("Time of a protected build against an open one", protected.seconds()/open.seconds(), 1.3),
	)
	return nil
}

// benchPeers measures it against the obvious way, Hugo, and a bare loop.
func benchPeers(ctx context.Context, b *bench) error {
	workbook, err := b.sample(ctx, b.rows, ".xlsx")
	if err != nil {
		return err
	}
	reference, err := b.compile(ctx, "precook-plain", "reference")
	if err != nil {
		return err
	}
	hugo, hugoRows, err := b.hugo(ctx)
	if err != nil {
		return err
	}
	loop, err := b.bareLoop(ctx)
	if err != nil {
		return err
	}
	zip := b.builder(ctx, "xlsx to zip", b.precook, ".zip", workbook)
	plain := b.builder(ctx, "The same on the plain path, with excelize's row iterator", reference, ".zip", workbook)
	folder := b.builder(ctx, "xlsx to folder", b.precook, "", workbook)
	if err := b.race(zip, plain, hugo, folder, loop); err != nil {
		return err
	}
	againstHugo := func(c *entrant) float64 { return float64(b.rows) / c.seconds() / (float64(hugoRows) / hugo.seconds()) }
	printTable(targetHeader,
		atLeast("Zip: speed against the plain path", plain.seconds()/zip.seconds(), 8),
		atLeast("Zip: candidates a second against Hugo, which writes a folder", againstHugo(zip), 50),
		[]string{"Folder: candidates a second against Hugo", fmt.Sprintf("%.3g", againstHugo(folder)), "none", ""},
		atMost("Folder: time against the bare loop", folder.seconds()/loop.seconds(), 1.3),
		atMost("Folder: peak memory, MB", folder.peakMB(), 256),
	)
	return nil
}
