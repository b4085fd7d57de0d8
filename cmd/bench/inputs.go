//go:build linux

package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"

	"precook/cmd/internal/sample"
)

func init() {
	sections = append(sections,
		section{name: "access", order: 20, run: benchAccess},
		section{name: "dumps", order: 21, run: benchDumps},
		section{name: "subject-rows", order: 22, run: benchSubjectRows},
	)
}

// printTo runs a program with its output going to a file.
func (b *bench) printTo(ctx context.Context, path, program string, args ...string) (usage, error) {
	file, err := os.Create(path)
	if err != nil {
		return usage{}, err
	}
	defer file.Close()
	command := b.command(ctx, program, args...)
	command.Stdout = file
	return measure(command)
}

func benchAccess(ctx context.Context, b *bench) error {
	packed, errShared := sharedFile("bench", "sslc-583444.accdb.xz")
	mdbExport, errPeer := need("mdb-export", "Debian's mdbtools")
	if err := errors.Join(errShared, errPeer); err != nil {
		return err
	}
	database, twin := b.path("sslc.accdb"), b.path("sslc.csv")
	exportArgs := []string{"-Q", "-T", "%Y-%m-%d", "-D", "%Y-%m-%d", database, "Results"}
	if _, err := b.printTo(ctx, database, "xz", "-dc", packed); err != nil {
		return err
	}
	if _, err := b.printTo(ctx, twin, mdbExport, exportArgs...); err != nil {
		return err
	}
	ours := &entrant{name: "Access: inspect --csv", run: func(out string) (usage, error) {
		return b.printTo(ctx, out+"/csv", b.precook, "inspect", database, "--csv")
	}}
	theirs := &entrant{name: "Access: mdb-export", run: func(out string) (usage, error) {
		return b.printTo(ctx, out+"/csv", mdbExport, exportArgs...)
	}}
	fromAccess, fromCSV := b.builder(ctx, "Access to zip", b.precook, ".zip", database), b.builder(ctx, "Its CSV twin to zip", b.precook, ".zip", twin)
	if err := b.race(ours, theirs, fromAccess, fromCSV); err != nil {
		return err
	}
	printTable(targetHeader,
		atLeast("inspect --csv: speed against mdb-export", theirs.seconds()/ours.seconds(), 2),
		atMost("Build: time against CSV", fromAccess.seconds()/fromCSV.seconds(), 2),
		atMost("Build: peak memory, MB", fromAccess.peakMB(), 256),
	)
	return nil
}

func benchDumps(ctx context.Context, b *bench) error {
	csv, errCSV := b.sample(ctx, b.rows, ".csv")
	script, errScript := b.sample(ctx, b.rows, ".sql")
	dump := b.path("mysql.sql")
	if err := errors.Join(errCSV, errScript, writeText(dump, b.writeMySQLDump)); err != nil {
		return err
	}
	fromCSV := b.builder(ctx, "CSV to zip", b.precook, ".zip", csv)
	fromScript := b.builder(ctx, "SQL Server script (UTF-16) to zip", b.precook, ".zip", script)
	fromDump := b.builder(ctx, "MySQL dump to zip", b.precook, ".zip", dump)
	if err := b.race(fromCSV, fromScript, fromDump); err != nil {
		return err
	}
	printTable(targetHeader,
		atMost("SQL Server script: time against CSV", fromScript.seconds()/fromCSV.seconds(), 2),
		atMost("MySQL dump: time against CSV", fromDump.seconds()/fromCSV.seconds(), 2),
		atMost("Peak memory, MB", max(fromScript.peakMB(), fromDump.peakMB()), 256),
	)
	return nil
}

func writeText(path string, write func(*bufio.Writer)) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(file)
	write(out)
	return errors.Join(out.Flush(), file.Close())
}

// writeMySQLDump writes extended INSERTs of about a megabyte, as mysqldump does.
func (b *bench) writeMySQLDump(out *bufio.Writer) {
	const rowsInStatement = 7000
	fmt.Fprintf(out, "-- MySQL dump 10.13\nCREATE TABLE `results` (`%s` varchar(80))", strings.Join(sample.Header(), "` varchar(80), `"))
	written := 0
	for row := range sample.Rows(b.rows) {
		before := ","
		if written++; written%rowsInStatement == 1 {
			before = ";\nINSERT INTO `results` VALUES "
		}
		fmt.Fprintf(out, "%s('%s')", before, strings.ReplaceAll(strings.ReplaceAll(strings.Join(row, "\x00"), "'", `\'`), "\x00", "','"))
	}
	fmt.Fprint(out, ";\n-- Dump completed\n")
}

func benchSubjectRows(ctx context.Context, b *bench) error {
	input := b.path("subject-rows.csv")
	defer os.Remove(input)
	if err := writeText(input, b.writeSubjectRows); err != nil {
		return err
	}
	build := b.builder(ctx, fmt.Sprintf("%d shuffled subject rows to zip", b.rows*subjects), b.precook, ".zip", input, "--expect", fmt.Sprint(b.rows))
	if err := b.race(build); err != nil {
		return err
	}
	printTable(targetHeader, atMost("Peak memory, MB", build.peakMB(), 512))
	return nil
}

// Where the sample has its subjects.
const firstSubject, subjects = 6, 10

func (b *bench) writeSubjectRows(out *bufio.Writer) {
	header, rows := sample.Header(), slices.Collect(sample.Rows(b.rows))
	fmt.Fprintln(out, "Register No,Name,School,Subject,Marks,Result")
	for _, i := range rand.New(rand.NewPCG(1, 1)).Perm(b.rows * subjects) {
		row, col := rows[i/subjects], firstSubject+i%subjects
		fmt.Fprintf(out, "%s,%q,%q,%s,%s,%s\n", row[0], row[1], row[3], header[col], row[col], row[len(row)-1])
	}
}
