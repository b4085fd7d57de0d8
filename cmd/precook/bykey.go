package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"precook/output"
)

// inChunks works on pieces of a list in parallel, and hands over the outcomes
// in order. It holds only a few at a time.
func inChunks[T, R any](ctx context.Context, list []T, work func([]T) (R, error), take func(R) error) error {
	const chunkSize = 512
	group, ctx := errgroup.WithContext(ctx)
	pending := make(chan chan R, 2*runtime.GOMAXPROCS(0))
	group.Go(func() error {
		defer close(pending)
		for chunk := range slices.Chunk(list, chunkSize) {
			done := make(chan R, 1)
			select {
			case pending <- done:
			case <-ctx.Done():
				return ctx.Err()
			}
			group.Go(func() error {
				outcome, err := work(chunk)
				if err == nil {
					done <- outcome
				}
				return err
			})
		}
		return nil
	})
	group.Go(func() error {
		for done := range pending {
			select {
			case outcome := <-done:
				if err := take(outcome); err != nil {
					return err
				}
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		return nil
	})
	return group.Wait()
}

// A namedSite says in its errors which site it is.
type namedSite struct {
	*output.Site
	path string
}

func openNamed(path string) (namedSite, error) {
	site, err := output.Open(path)
	return namedSite{site, path}, err
}

func (s namedSite) explain(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", s.path, err)
}

// A resultReader reads results' JSON into buffers of its own.
type resultReader struct {
	namedSite
	address      string
	stored, text []byte
}

// fetch reads a result as it is stored.
func (r *resultReader) fetch(address string) (err error) {
	r.address = address
	r.stored, err = r.AppendGzip(r.stored[:0], output.JSON, address)
	return r.explain(err)
}

// inflate turns what was fetched into text.
func (r *resultReader) inflate() (err error) {
	if r.text, err = output.Inflate(r.text[:0], r.stored); err != nil {
		return r.damaged(err)
	}
	return nil
}

func (r *resultReader) read(address string) error {
	if err := r.fetch(address); err != nil {
		return err
	}
	return r.inflate()
}

func (r *resultReader) decode(into any) error {
	if err := json.Unmarshal(r.text, into); err != nil {
		return r.damaged(err)
	}
	return nil
}

func (r *resultReader) damaged(err error) error {
	return r.explain(fmt.Errorf("%w: the result %s: %v", output.ErrDamaged, r.address, err))
}

// key finds the key without decoding the rest. It follows the number, in which
// a quotation mark would be escaped, and needs no escaping itself.
func (r *resultReader) key() (string, error) {
	_, rest, _ := bytes.Cut(r.text, []byte(`,"key":"`))
	key, _, found := bytes.Cut(rest, []byte(`"`))
	if !found {
		return "", r.damaged(errNoKey)
	}
	return string(key), nil
}

var errNoKey = errors.New("it has no key")

// keyedResults are a site's addresses in the order of their keys.
type keyedResults []keyedResult

type keyedResult struct{ key, address string }

// compareKeys is the order of Site.Addresses.
func compareKeys(a, b string) int {
	return cmp.Or(len(a)-len(b), strings.Compare(a, b))
}

// byKey has to read the results of a protected site, where only the content
// says whose an address is.
func (s namedSite) byKey(ctx context.Context, addresses []string) (keyedResults, error) {
	results := make(keyedResults, len(addresses))
	for i, address := range addresses {
		results[i] = keyedResult{address, address}
	}
	if s.Manifest.Protection == nil {
		return results, nil
	}
	err := inChunks(ctx, results, func(chunk []keyedResult) (_ struct{}, err error) {
		reader := resultReader{namedSite: s}
		for i := 0; err == nil && i < len(chunk); i++ {
			if err = reader.read(chunk[i].address); err == nil {
				chunk[i].key, err = reader.key()
			}
		}
		return struct{}{}, err
	}, func(struct{}) error { return nil })
	slices.SortFunc(results, func(a, b keyedResult) int { return compareKeys(a.key, b.key) })
	return results, err
}

func (s namedSite) allByKey(ctx context.Context) (keyedResults, error) {
	addresses, err := s.Addresses()
	if err != nil {
		return nil, s.explain(err)
	}
	return s.byKey(ctx, addresses)
}

// address is empty for an unknown key.
func (r keyedResults) address(key string) string {
	if i, found := slices.BinarySearchFunc(r, key, func(r keyedResult, key string) int { return compareKeys(r.key, key) }); found {
		return r[i].address
	}
	return ""
}
