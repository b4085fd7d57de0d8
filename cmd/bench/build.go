//go:build linux

package main

import (
	"context"
	"os"
)

func init() {
	sections = append(sections,
		section{name: "zip", order: 10, run: benchZip},
		section{name: "peers", order: 11, run: benchPeers},
		section{name: "folder", order: 90, run: benchFolder},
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

// benchPeers measures it against the obvious way and Hugo.
func benchPeers(ctx context.Context, b *bench) error {
	workbook, err := b.sample(ctx, b.rows, ".xlsx")
	if err != nil {
		return err
	}
	reference, err := b.compile(ctx, "precook-plain", "reference")
	if err != nil {
		return err
	}
	hugo, err := b.hugo(ctx)
	if err != nil {
		return err
	}
	zip := b.builder(ctx, "xlsx to zip", b.precook, ".zip", workbook)
	plain := b.builder(ctx, "The same on the plain path, with excelize's row iterator", reference, ".zip", workbook)
	if err := b.race(zip, hugo, plain); err != nil {
		return err
	}
	printTable(targetHeader,
		atLeast("Speed against the plain path", plain.seconds()/zip.seconds(), 8),
		atLeast("Candidates a second against Hugo, which writes a folder", b.rateAgainstHugo(zip, hugo), 50),
	)
	return nil
}

// benchFolder is a race of its own, because a million new files leave the disk
// slow for whoever comes next.
func benchFolder(ctx context.Context, b *bench) error {
	workbook, err := b.sample(ctx, b.rows, ".xlsx")
	if err != nil {
		return err
	}
	hugo, err := b.hugo(ctx)
	if err != nil {
		return err
	}
	loop, err := b.bareLoop(ctx)
	if err != nil {
		return err
	}
	folder := b.builder(ctx, "xlsx to folder", b.precook, "", workbook)
	if err := b.race(hugo, folder, loop); err != nil {
		return err
	}
	printTable(targetHeader,
		figure("Candidates a second against Hugo", b.rateAgainstHugo(folder, hugo)),
		atMost("Time against the bare loop", folder.seconds()/loop.seconds(), 1.3),
		atMost("Peak memory, MB", folder.peakMB(), 256),
	)
	return nil
}
