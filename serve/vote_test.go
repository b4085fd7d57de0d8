package serve

import "testing"

func TestVotesAreCounted(t *testing.T) {
	t.Parallel()
	site := build{}.write(t, zipPath(t))
	s := start(t, Options{Site: site, Poll: site + ".votes"})
	s.want(200, `{"votes":{"1":0,"2":0}}`, "GET /vote")
	s.want(200, `{"votes":{"1":1,"2":0}}`, "POST /vote/1").wantHeaders(t, "Content-Type: application/json", "Cache-Control: no-store")
	s.want(200, `{"votes":{"1":1,"2":1}}`, "POST /vote/2")
	for line, status := range map[string]int{
		"POST /vote/3": 404, "POST /vote/": 404, "POST /vote/11": 404, "GET /vote/0": 404,
		"GET /vote/1": 405, "HEAD /vote/1": 405, "PUT /vote/2": 405, "POST /vote": 405,
	} {
		s.want(status, "", line)
	}
	s.stop()
	start(t, Options{Site: site, Poll: site + ".votes"}).want(200, `{"votes":{"1":1,"2":1}}`, "GET /vote")

	without := start(t, Options{Site: site})
	without.want(404, "", "GET /vote")
	without.want(404, "", "POST /vote/1")
}
