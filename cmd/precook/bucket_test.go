package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"precook/cmd/internal/loopback"
)

// A testBucket is the bucket "results" in a Garage of its own.
type testBucket struct {
	*loopback.Garage
	t        *testing.T
	client   *s3.Client
	endpoint string // Garage's, or that of a proxy before it
	home     string // where the record is kept
	env      []string
	site     string

	mu       sync.Mutex
	requests []string // "PUT r/1.html", as the proxy saw them
	fault    func(w http.ResponseWriter, r *http.Request) (answered bool)
}

func startBucket(t *testing.T) *testBucket {
	needServer(t, "garage")
	garage, err := loopback.StartGarage(t.TempDir())
	failOn(t, err)
	t.Cleanup(garage.Kill)
	failOn(t, garage.AddBucket("results"))
	failOn(t, garage.Run("bucket alias results localhost"))
	return &testBucket{
		Garage: garage, t: t, endpoint: garage.Endpoint, home: t.TempDir(), site: filepath.Join(t.TempDir(), "site.zip"),
		client: s3.New(s3.Options{
			BaseEndpoint: &garage.Endpoint, UsePathStyle: true, Region: loopback.GarageRegion,
			Credentials: credentials.NewStaticCredentialsProvider(garage.KeyID, garage.Secret, ""),
		}),
	}
}

// startWatchedBucket puts a proxy before Garage, which notes requests and can
// play what only other stores do.
func startWatchedBucket(t *testing.T) *testBucket {
	b := startBucket(t)
	target, _ := url.Parse(b.Endpoint)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.Transport = hostClient.Transport
	proxy.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		b.mu.Lock()
		b.requests = append(b.requests, r.Method+" "+strings.TrimPrefix(r.URL.Path, "/results/"))
		answered := b.fault != nil && b.fault(w, r)
		b.mu.Unlock()
		if !answered {
			proxy.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	b.endpoint = server.URL
	return b
}

func (b *testBucket) setFault(fault func(w http.ResponseWriter, r *http.Request) bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.fault = fault
}

// seen returns the names in the last run's requests with that method.
func (b *testBucket) seen(method string) (names []string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, request := range b.requests {
		if name, ok := strings.CutPrefix(request, method+" "); ok {
			names = append(names, name)
		}
	}
	return names
}

func (b *testBucket) command(target string, flags ...string) *exec.Cmd {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.requests = nil
	command := exec.Command("precook", append([]string{"publish", b.site, target, "--endpoint", b.endpoint}, flags...)...)
	command.Env = append(append(os.Environ(), b.Env()...), "HOME="+b.home, "XDG_CACHE_HOME="+b.home, "LocalAppData="+b.home)
	command.Env = append(command.Env, b.env...)
	return command
}

func (b *testBucket) publish(flags ...string) (printed string) {
	b.t.Helper()
	return b.publishTo("s3://results", flags...)
}

func (b *testBucket) publishTo(target string, flags ...string) (printed string) {
	b.t.Helper()
	text, err := b.command(target, flags...).CombinedOutput()
	if err != nil {
		b.t.Fatalf("publish %q: %v\n%s", flags, err, text)
	}
	return string(text)
}

func (b *testBucket) refuses(want, target string, flags ...string) {
	b.t.Helper()
	command := b.command(target, flags...)
	text, _ := command.CombinedOutput()
	if command.ProcessState.ExitCode() != exitFailed || strings.Count(string(text), "error: ") != 1 || !strings.Contains(string(text), want) {
		b.t.Errorf("publish %q: %v, want one error with %q:\n%s", flags, command.ProcessState, want, text)
	}
}

func (b *testBucket) loseRecord() {
	b.home = b.t.TempDir()
}

func (b *testBucket) openWebsite() {
	failOn(b.t, b.Run("bucket website --allow --error-document 404.html results"))
}

// etags lists the bucket.
func (b *testBucket) etags() map[string]string {
	etags := map[string]string{}
	for pages := s3.NewListObjectsV2Paginator(b.client, &s3.ListObjectsV2Input{Bucket: new("results")}); pages.HasMorePages(); {
		page, err := pages.NextPage(b.t.Context())
		failOn(b.t, err)
		for _, object := range page.Contents {
			etags[*object.Key] = aws.ToString(object.ETag)
		}
	}
	return etags
}

func (b *testBucket) has(key string) bool {
	_, err := b.client.HeadObject(b.t.Context(), &s3.HeadObjectInput{Bucket: new("results"), Key: &key})
	return err == nil
}

func (b *testBucket) putByHand(keys ...string) {
	for _, key := range keys {
		_, err := b.client.PutObject(b.t.Context(), &s3.PutObjectInput{Bucket: new("results"), Key: &key, Body: strings.NewReader("by hand")})
		failOn(b.t, err)
	}
}

func answerAsStore(w http.ResponseWriter, status int, body string) bool {
	w.WriteHeader(status)
	io.WriteString(w, body)
	return true
}
