package main

import (
	"bufio"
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
	site, err := output.Open(c.Site)
	if err != nil {
		return err
	}
	defer site.Close()
	addresses, missing, err := c.find(ctx, site)
	if err != nil {
		return err
	}
	out := bufio.NewWriterSize(os.Stdout, 256<<10)
	for _, address := range addresses {
		result, err := site.Result(output.JSON, address)
		if err == nil {
			_, err = out.Write(append(result, '\n'))
		}
		if err := errors.Join(err, ctx.Err()); err != nil {
			return errors.Join(err, out.Flush())
		}
	}
	return errors.Join(out.Flush(), missing)
}

func (c *showCommand) find(ctx context.Context, site *output.Site) (addresses []string, missing, err error) {
	if len(c.Numbers) == 0 && site.Manifest.Protection == nil {
		addresses, err = site.Addresses()
		return addresses, nil, err
	}
	addressOf := func(key string) string { return key }
	if site.Manifest.Protection != nil {
		all, err := resultsByKey(ctx, site)
		if err != nil {
			return nil, nil, err
		}
		for i := 0; len(c.Numbers) == 0 && i < len(all); i++ {
			addresses = append(addresses, all[i].address)
		}
		addressOf = all.address
	}
	open := output.Manifest{NumberWidth: site.Manifest.NumberWidth}
	for _, number := range c.Numbers {
		address := addressOf(open.Address(number, ""))
		if _, err := site.AppendGzip(nil, output.JSON, addressOf(number)); err == nil {
			address = addressOf(number) // a key, which a second normalising could change
		}
		if _, err := site.AppendGzip(nil, output.JSON, address); errors.Is(err, fs.ErrNotExist) {
			missing = errors.Join(missing, fmt.Errorf("%s has no result for the number %s", c.Site, number))
		} else {
			addresses = append(addresses, address)
		}
	}
	return addresses, missing, nil
}
