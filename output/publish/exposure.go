package publish

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"precook/output"
	"precook/output/internal/convention"
)

const probeTimeout = 20 * time.Second

// stranger is a client that signs nothing.
func (b *bucket) stranger() *s3.Client {
	return s3.New(b.client.Options(), impatient, func(o *s3.Options) { o.Credentials = aws.AnonymousCredentials{} })
}

// checkExposure finds out what a stranger can do with the bucket.
func (j *job) checkExposure(ctx context.Context, b *bucket) error {
	first := &s3.ListObjectsV2Input{Bucket: &b.name, Prefix: new(b.prefix + "r/"), MaxKeys: new(int32(1))}
	b.requests.Add(2)
	if _, err := b.client.ListObjectsV2(ctx, first, impatient); err != nil && statusOf(err) != http.StatusServiceUnavailable {
		return b.explain("list", err)
	}
	if _, err := b.stranger().ListObjectsV2(ctx, first); err == nil {
		const step = "take the list permission away from the public; reading objects is all that students need"
		if j.site.Manifest.Protection != nil {
			return fmt.Errorf("anyone can list the bucket %s, which would give away every secret address\n  %s", b.name, step)
		}
		j.warn("anyone can list the bucket %s, and so fetch every result\n  %s", b.name, step)
	}
	if !j.Stage {
		return nil
	}
	if j.DryRun {
		j.warn("a dry run writes nothing, so it does not test whether the bucket is public")
		return nil
	}
	return j.confirmPrivate(ctx, b)
}

// confirmPrivate stores a harmless page where a result would be, and tries to
// read it as a stranger. A missing page would prove nothing: public buckets
// answer 403 for those too. If a kill leaves it there, the next run removes it.
func (j *job) confirmPrivate(ctx context.Context, b *bucket) error {
	probe := convention.ResultName(output.HTML, "PROBE-"+rand.Text())
	content := []byte("A test by precook: " + rand.Text())
	b.requests.Add(4)
	if _, err := b.put(ctx, probe, page{body: content, contentType: output.ContentType(probe), cache: convention.CacheHeld}, hash{}); err != nil {
		return err
	}
	return cmp.Or(j.readAsStranger(ctx, b, probe, content), b.remove(ctx, probe))
}

func (j *job) readAsStranger(ctx context.Context, b *bucket, probe string, content []byte) error {
	read, err := b.stranger().GetObject(ctx, &s3.GetObjectInput{Bucket: &b.name, Key: new(b.prefix + probe)})
	if err == nil {
		read.Body.Close()
		return notPrivate("anyone can read the bucket " + b.name)
	} else if status := statusOf(err); status < 400 || status > 404 {
		return unconfirmed(withoutURL(err))
	}
	status := 0
	if j.URL != "" {
		var body []byte
		if status, body, err = fetch(ctx, j.home()+probe); err != nil {
			return unconfirmed(withoutURL(err))
		} else if bytes.Contains(body, content) {
			return notPrivate("anyone can read the bucket at " + j.URL)
		}
	}
	// Garage refuses strangers at its S3 address even while its website is open.
	website, err := b.client.GetBucketWebsite(ctx, &s3.GetBucketWebsiteInput{Bucket: &b.name}, impatient)
	if err == nil && website.IndexDocument != nil && status != http.StatusForbidden && status != http.StatusUnauthorized {
		return notPrivate("the bucket " + b.name + " has its website turned on")
	}
	if j.URL == "" {
		j.warn("only the store's own address was tested\n  if a CDN or a public domain leads to the bucket, name it with --url")
	}
	return nil
}

func fetch(ctx context.Context, address string) (status int, body []byte, err error) {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return 0, nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	if status = response.StatusCode; status >= http.StatusInternalServerError && status != http.StatusServiceUnavailable {
		return status, nil, errors.New("the answer was " + response.Status)
	}
	body, err = io.ReadAll(io.LimitReader(response.Body, 1<<20))
	return status, body, err
}

func notPrivate(why string) error {
	return fmt.Errorf("%s, so no result was sent\n  --stage needs a target that is not public yet; close it until the hour", why)
}

func unconfirmed(cause error) error {
	return fmt.Errorf("cannot confirm that the target is not public, so no result was sent: %w\n  check the address, and run this again", cause)
}
