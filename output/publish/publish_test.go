package publish

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/feature/ec2/imds"
)

func TestTheMetadataAddressIsOffUnlessAskedFor(t *testing.T) {
	for _, allowed := range []bool{false, true} {
		var settings config.LoadOptions
		for _, set := range loadOptions(Options{InstanceRole: allowed}) {
			if err := set(&settings); err != nil {
				t.Fatal(err)
			}
		}
		if off := settings.EC2IMDSClientEnableState == imds.ClientDisabled; off == allowed {
			t.Errorf("with InstanceRole %v, the metadata client is off: %v", allowed, off)
		}
	}
}

func TestMistakesInTheCallAreNamed(t *testing.T) {
	for _, c := range []struct {
		target  string
		options Options
		want    string
	}{
		{"results", Options{}, "must be s3://"},
		{"s3://", Options{}, "must be s3://BUCKET"},
		{"s3://host:3900/results", Options{}, "--endpoint"},
		{"s3://results/a/../b", Options{}, "not a prefix"},
		{"s3://results", Options{Endpoint: "host:3900"}, "begins with https://"},
		{"s3://results", Options{Parallel: -1}, "--parallel"},
		{"redis://host", Options{Stage: true}, "--stage is for buckets"},
		{"redis://host", Options{PurgeList: "purge.txt"}, "only --dry-run"},
		{"redis://:word@host/results", Options{}, "DATABASE"},
	} {
		_, err := Site(t.Context(), "no site", c.target, c.options)
		if !errors.Is(err, ErrOptions) || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "word") {
			t.Errorf("%s %+v: got %v, want %q", c.target, c.options, err, c.want)
		}
	}
}

func TestListingRangesCoverEachNameOnce(t *testing.T) {
	p := &plan{wanted: []object{{name: "index.html"}}}
	for i := range 2*resultsPerListing + 5 {
		p.wanted = append(p.wanted, object{name: fmt.Sprintf("r/%06d.html", i)})
	}
	ranges := p.ranges()
	for _, o := range append(p.wanted[1:], object{name: "r/-.html"}, object{name: "r/Z.json"}) {
		covered := 0
		for _, r := range ranges {
			if r.folder == "r/" && o.name > r.after && (r.last == "" || o.name <= r.last) {
				covered++
			}
		}
		if covered != 1 {
			t.Fatalf("%s is in %d of %v", o.name, covered, ranges)
		}
	}
}
