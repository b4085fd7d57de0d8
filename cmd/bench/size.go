//go:build linux

package main

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"precook/output"
)

func init() {
	sections = append(sections, section{name: "size", order: 12, run: benchSize})
}

const sizeRows = 5000

// sharedFile returns the path of a file in the folder beside the project.
func sharedFile(elem ...string) (string, error) {
	return filepath.Abs(filepath.Join("..", "shared", filepath.Join(elem...)))
}

func benchSize(ctx context.Context, b *bench) error {
	input, err := b.sample(ctx, sizeRows, ".csv")
	if err != nil {
		return err
	}
	portal, err := sharedFile("bench", "portal")
	if err != nil {
		return err
	}
	sizes, targets := [][]string{{"File", "Plain bytes", "Stored bytes", "At gzip level 6"}}, [][]string{targetHeader}
	for i, c := range []struct {
		name, template string
		kind           output.Kind
	}{{"Built-in page", "", output.HTML}, {"Portal page", portal, output.HTML}, {"JSON", "", output.JSON}} {
		site, messages := b.path(fmt.Sprint("size-", i, ".zip")), new(strings.Builder)
		build := b.command(ctx, b.precook, "build", input, "-o", site, "--template="+c.template)
		build.Stderr = messages
		if _, err := measure(build); err != nil || strings.Contains(messages.String(), "result.html") {
			return fmt.Errorf("%s did not build on the tuned path: %v\n%s", c.name, err, messages)
		}
		plain, stored, level6, err := sumSizes(site, c.kind)
		if err != nil {
			return err
		}
		sizes = append(sizes, []string{c.name, fmt.Sprint(plain / sizeRows), fmt.Sprint(stored / sizeRows), fmt.Sprint(level6 / sizeRows)})
		targets = append(targets, atMost(c.name+", on the tuned path: size against gzip level 6", float64(stored)/float64(level6), 1.15))
	}
	printTable(sizes...)
	printTable(targets...)
	return nil
}

func sumSizes(path string, kind output.Kind) (plain, stored, level6 int, err error) {
	site, err := output.Open(path)
	if err != nil {
		return 0, 0, 0, err
	}
	defer site.Close()
	addresses, err := site.Addresses()
	var again bytes.Buffer
	compressor := gzip.NewWriter(&again) // the default level is 6
	for i := 0; i < len(addresses) && err == nil; i++ {
		var compressed, content []byte
		if compressed, err = site.AppendGzip(nil, kind, addresses[i]); err == nil {
			content, err = output.Inflate(nil, compressed)
		}
		again.Reset()
		compressor.Reset(&again)
		_, _ = compressor.Write(content) // a buffer takes everything
		_ = compressor.Close()
		plain, stored, level6 = plain+len(content), stored+len(compressed), level6+again.Len()
	}
	return plain, stored, level6, err
}
