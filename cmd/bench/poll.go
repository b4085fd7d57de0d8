//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"os"

	"github.com/redis/go-redis/v9"

	"precook/cmd/internal/loopback"
)

const (
	pollConnections = 10_000
	votesScript     = `wrk.method, wrk.path, wrk.body = "POST", "/vote/1", ""`

	// obviousPollWord starts this program as the peer, in a process of its own.
	obviousPollWord = "obvious-poll"
)

func init() {
	if len(os.Args) == 4 && os.Args[1] == obviousPollWord {
		log.Fatal(serveObviousPoll(os.Args[2], os.Args[3]))
	}
	sections = append(sections, section{name: "poll", order: 50, run: benchPoll})
}

// serveObviousPoll is net/http with one INCR a request.
func serveObviousPoll(address, redisAddress string) error {
	// The usual pool of ten makes it wait for connections, and slower.
	client := redis.NewClient(&redis.Options{Addr: redisAddress, PoolSize: 100})
	http.HandleFunc("POST /vote/{choice}", func(w http.ResponseWriter, r *http.Request) {
		votes, err := client.Incr(context.Background(), r.PathValue("choice")).Result()
		if err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"votes":%d}`, votes)
	})
	return http.ListenAndServe(address, nil)
}

func benchPoll(ctx context.Context, b *bench) error {
	r, err := newRig(ctx, b, "redis-server")
	if err != nil {
		return err
	}
	defer r.stop()
	site, err := b.site(ctx, swapRows, ".zip")
	if err != nil {
		return err
	}
	store, err := r.startRedis("--appendonly", "yes")
	if err != nil {
		return err
	}
	self, selfErr := os.Executable()
	address := loopback.FreeAddress()
	peer, peerErr := r.start(address, self, obviousPollWord, address, store.address)
	onFile, fileErr := r.startServe(site, "--poll", b.path("votes"))
	onRedis, redisErr := r.startServe(site, "--poll", "redis://"+store.address)
	if err := errors.Join(selfErr, peerErr, fileErr, redisErr); err != nil {
		return err
	}
	withFile := &contender{name: "precook, file", servers: []*pinned{onFile}}
	withRedis := &contender{name: "precook, Redis", servers: []*pinned{onRedis, store}}
	obvious := &contender{name: "net/http, one Redis INCR a vote", servers: []*pinned{peer, store}}
	if err := r.race("Votes", load{votesScript, pollConnections, 2 * roundLength}, withFile, withRedis, obvious); err != nil {
		return err
	}
	printTable(targetHeader,
		atLeast("File against the obvious design, votes a second", withFile.rate()/obvious.rate(), 4),
		atLeast("Redis against the obvious design, votes a second", withRedis.rate()/obvious.rate(), 2))
	return nil
}
