package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"precook/output"
)

type showCommand struct {
	Site    string   `arg:"" help:"The site's folder or zip."`
	Numbers []string `arg:"" name:"number" optional:"" help:"Register numbers. The default is everybody."`
}

func (*showCommand) Help() string {
	return `Example:

    precook show site.zip 100001`
}

func (c *showCommand) Run(ctx context.Context) error {
	site, err := openNamed(c.Site)
	if err != nil {
		return err
	}
	defer site.Close()
	var all keyedResults
	if len(c.Numbers) == 0 || site.Manifest.Protection != nil {
		if all, err = site.allByKey(ctx); err != nil {
			return err
		}
	}
	if len(c.Numbers) == 0 {
		return printResults(ctx, site, all)
	}
	var found keyedResults
	var missing error
	for _, number := range c.Numbers {
		if result, ok := findResult(site, all, number); ok {
			found = append(found, result)
		} else {
			missing = errors.Join(missing, fmt.Errorf("%s has no result for the number %s", c.Site, number))
		}
	}
	return errors.Join(printResults(ctx, site, found), missing)
}

// findResult first tries the number as a key, which a second normalising could
// change. It needs all the results only for a protected site.
func findResult(site namedSite, all keyedResults, number string) (keyedResult, bool) {
	open := output.Manifest{NumberWidth: site.Manifest.NumberWidth}
	for _, key := range []string{number, open.Address(number, "")} {
		address := key
		if site.Manifest.Protection != nil {
			address = all.address(key)
		}
		if _, err := site.AppendGzip(nil, output.JSON, address); !errors.Is(err, fs.ErrNotExist) {
			return keyedResult{key, address}, true
		}
	}
	return keyedResult{}, false
}

func printResults(ctx context.Context, site namedSite, results keyedResults) error {
	return inChunks(ctx, results, func(chunk []keyedResult) (lines []byte, err error) {
		reader := resultReader{namedSite: site}
		for _, result := range chunk {
			if err := reader.read(result.address); err != nil {
				return nil, err
			}
			lines = append(append(lines, reader.text...), '\n')
		}
		return lines, nil
	}, func(lines []byte) error {
		_, err := os.Stdout.Write(lines)
		return err
	})
}
