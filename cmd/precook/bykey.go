package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"precook/output"
)

// keyedResults are a site's addresses in the order of their keys.
type keyedResults []keyedResult

type keyedResult struct{ key, address string }

func compareKeys(a, b string) int {
	return cmp.Or(len(a)-len(b), strings.Compare(a, b))
}

// resultsByKey has to read every result of a protected site, where only the
// content says whose an address is.
func resultsByKey(ctx context.Context, site *output.Site) (keyedResults, error) {
	addresses, err := site.Addresses()
	if err != nil {
		return nil, err
	}
	results := make(keyedResults, len(addresses))
	for i, address := range addresses {
		head := struct{ Key string }{address}
		if site.Manifest.Protection != nil {
			text, err := site.Result(output.JSON, address)
			if err := errors.Join(err, ctx.Err()); err != nil {
				return nil, err
			}
			if err := json.Unmarshal(text, &head); err != nil {
				return nil, err
			}
		}
		results[i] = keyedResult{head.Key, address}
	}
	slices.SortFunc(results, func(a, b keyedResult) int { return compareKeys(a.key, b.key) })
	return results, nil
}

// address is empty for an unknown key.
func (r keyedResults) address(key string) string {
	if i, found := slices.BinarySearchFunc(r, key, func(r keyedResult, key string) int { return compareKeys(r.key, key) }); found {
		return r[i].address
	}
	return ""
}
