package serve

import (
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/valyala/fasthttp"

	"precook/output"
)

// answerDirectly leaves out the network.
func answerDirectly(s *Server, ctx *fasthttp.RequestCtx, target, accept string) *fasthttp.Response {
	ctx.Response.Reset()
	ctx.Request.SetRequestURI(target)
	ctx.Request.Header.Set("Accept-Encoding", accept)
	s.handle(ctx)
	return &ctx.Response
}

func newContext() *fasthttp.RequestCtx {
	ctx := new(fasthttp.RequestCtx)
	ctx.Init(new(fasthttp.Request), &net.TCPAddr{}, nil)
	return ctx
}

func FuzzRequest(f *testing.F) {
	s := start(f, Options{Site: build{manifest: protected}.write(f, filepath.Join(f.TempDir(), "site"))})
	for _, target := range []string{"/", "/r/100001.html", "/get?key=%zz", "/lookup?number=%0d%0a", "/static/../manifest.json", "/s/\x00", "//", "/vote/1"} {
		f.Add(target, "gzip;q=0, *")
	}
	f.Fuzz(func(t *testing.T, target, accept string) {
		response := answerDirectly(s.Server, newContext(), target, accept)
		body, err := response.BodyUncompressed()
		if err != nil || response.StatusCode() >= 500 || response.StatusCode() == 200 && !strings.HasPrefix(string(body), "look-up page") && string(body) != "ok\n" {
			t.Errorf("got %d %q, %v", response.StatusCode(), body, err)
		}
	})
}

// FuzzZip overwrites a piece of a zip that is open.
func FuzzZip(f *testing.F) {
	b := build{numbers: runningNumbers(5)}
	sound := readFile(f, b.write(f, zipPath(f)))
	for at := 0; at < len(sound); at += 97 {
		f.Add(uint16(at), make([]byte, 64))
		f.Add(uint16(at), sound[:200])
	}
	f.Fuzz(func(t *testing.T, at uint16, piece []byte) {
		path := zipPath(t)
		must(t, os.WriteFile(path, sound, 0o666))
		site, err := output.Open(path)
		must(t, err)
		defer site.Close()
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		must(t, err)
		defer file.Close()
		_, err = file.WriteAt(piece, int64(int(at)%len(sound)))
		must(t, err)
		for _, number := range b.numbers {
			if got, err := site.Result(output.HTML, number); os.IsNotExist(err) || err == nil && string(got) != b.html(number) {
				t.Errorf("%s gives %q, %v", number, got, err)
			}
		}
	})
}

func BenchmarkResultFromZip(b *testing.B) {
	s := start(b, Options{Site: build{padding: incompressible(1500)}.write(b, zipPath(b))})
	ctx := newContext()
	b.ReportAllocs()
	for b.Loop() {
		answerDirectly(s.Server, ctx, "/r/100001.html", "gzip, deflate, br")
	}
}
