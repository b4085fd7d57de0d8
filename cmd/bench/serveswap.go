//go:build linux

package main

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"

	"precook/output"
)

const (
	swaps = 20
	// swapRows is small so that the swaps come close together.
	swapRows = 2000
)

func init() {
	sections = append(sections, section{name: "swap", order: 41, run: benchSwap})
}

func benchSwap(ctx context.Context, b *bench) error {
	r, err := newRig(ctx, b)
	if err != nil {
		return err
	}
	defer r.stop()
	targets := [][]string{targetHeader}
	for _, name := range []string{"swapped.zip", "swapped"} {
		asked, failed, err := r.swapUnderLoad(b.path(name))
		if err != nil {
			return err
		}
		what := fmt.Sprintf("%s, %d rebuilds and %[2]d rollbacks: failed or wrong among %d requests", name, swaps, asked)
		targets = append(targets, atMost(what, float64(failed), 0))
	}
	printTable(targets...)
	return nil
}

// swapUnderLoad alternates editions in two languages, so that no entry of one
// lies where it does in the other. wrk cannot tell whose page it got, so the
// load comes from here.
func (r *rig) swapUnderLoad(site string) (asked, failed int64, err error) {
	input, err := r.sample(r.ctx, swapRows, ".csv")
	if err != nil {
		return 0, 0, err
	}
	precook := func(args ...string) error {
		_, err := measure(r.command(r.ctx, r.precook, args...))
		return err
	}
	build := func(language string) error { return precook("build", input, "-o", site, "--lang", language) }
	visitors := checkingVisitors{pages: map[string][][]byte{}}
	for _, language := range []string{"fr", "en"} {
		if err := build(language); err != nil {
			return 0, 0, err
		}
		if err := visitors.learn(site); err != nil {
			return 0, 0, err
		}
	}
	server, err := r.startServe(site)
	if err != nil {
		return 0, 0, err
	}
	leave := visitors.arrive(server)
	for i := 0; i < swaps && err == nil; i++ {
		if err = build("fr"); err == nil {
			err = precook("rollback", site)
		}
	}
	leave()
	return visitors.asked.Load(), visitors.failed.Load(), err
}

// checkingVisitors compare every answer with that candidate's page in each edition.
type checkingVisitors struct {
	addresses     []string
	pages         map[string][][]byte
	asked, failed atomic.Int64
}

func (v *checkingVisitors) learn(path string) error {
	site, addresses, err := openWithAddresses(path)
	if err != nil {
		return err
	}
	defer site.Close()
	v.addresses = addresses
	for _, address := range addresses {
		page, err := site.Result(output.HTML, address)
		if err != nil {
			return err
		}
		v.pages[address] = append(v.pages[address], page)
	}
	return nil
}

func (v *checkingVisitors) arrive(server *pinned) (leave func()) {
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: usualConnections}}
	var left atomic.Bool
	var visiting sync.WaitGroup
	for range usualConnections {
		visiting.Go(func() {
			for !left.Load() {
				address := v.addresses[rand.IntN(len(v.addresses))]
				page, err := fetch(client, server, "/r/"+address+".html")
				v.asked.Add(1)
				if err != nil || !slices.ContainsFunc(v.pages[address], func(own []byte) bool { return bytes.Equal(own, page) }) {
					v.failed.Add(1)
				}
			}
		})
	}
	return func() {
		left.Store(true)
		visiting.Wait()
		client.CloseIdleConnections()
	}
}
