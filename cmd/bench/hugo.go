//go:build linux

package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"precook/cmd/internal/sample"
	"precook/output"
)

// Hugo keeps every page in memory, so it is run on fewer and compared by rate.
const mostHugoRows = 50_000

const hugoConfig = `baseURL = "/"
uglyURLs = true
disableKinds = ["home", "section", "taxonomy", "term", "rss", "sitemap", "robotstxt", "404"]
disableHugoGeneratorInject = true
[outputs]
page = ["html", "json"]
`

const hugoAdapter = `{{ range resources.Get "rows.json" | transform.Unmarshal }}
{{ $.AddPage (dict "path" (index . 0) "params" (dict "row" .)) }}
{{ end }}`

// hugo makes a Hugo project that writes the same page and JSON, uncompressed.
func (b *bench) hugo(ctx context.Context) (*entrant, error) {
	program, err := need("hugo", "conda-forge")
	if err != nil {
		return nil, err
	}
	rows := b.hugoRows()
	files, err := b.hugoLayouts(ctx)
	if err != nil {
		return nil, err
	}
	data, err := json.Marshal(slices.Collect(sample.Rows(rows)))
	if err != nil {
		return nil, err
	}
	files["hugo.toml"], files["content/r/_content.gotmpl"], files["assets/rows.json"] = hugoConfig, hugoAdapter, string(data)
	project := b.path("hugo")
	for name, text := range files {
		path := filepath.Join(project, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
			return nil, err
		}
	}
	return &entrant{name: fmt.Sprintf("Hugo, %d candidates to a folder", rows), slowToRemove: true, run: func(out string) (usage, error) {
		used, err := measure(b.command(ctx, program, "--source", project, "--destination", out, "--cacheDir", b.path("hugo-cache"), "--quiet"))
		if err != nil {
			return used, err
		}
		return used, b.checkHugo(ctx, out, fmt.Sprint(firstNumber+rows-1))
	}}, nil
}

func (b *bench) hugoRows() int {
	return min(b.rows, mostHugoRows)
}

func (b *bench) rateAgainstHugo(build, hugo *entrant) float64 {
	return float64(b.rows) / build.seconds() / (float64(b.hugoRows()) / hugo.seconds())
}

// hugoLayouts turns precook's own output for a candidate whose every cell is a
// marker into Hugo's templates. Hugo is spared the loops and the conditions.
func (b *bench) hugoLayouts(ctx context.Context) (map[string]string, error) {
	header := sample.Header()
	markers := make([]string, len(header))
	var toHTML, toJSON []string
	for i := range markers {
		markers[i] = fmt.Sprintf("%dQ", 70+i)
		toHTML = append(toHTML, markers[i], fmt.Sprintf("{{ index $row %d }}", i))
		toJSON = append(toJSON, `"`+markers[i]+`"`, fmt.Sprintf("{{ index $row %d | jsonify }}", i))
	}
	if err := os.WriteFile(b.path("markers.csv"), []byte(strings.Join(header, ",")+"\n"+strings.Join(markers, ",")), 0o666); err != nil {
		return nil, err
	}
	path, err := b.made(ctx, "markers.zip", "build", "markers.csv")
	if err != nil {
		return nil, err
	}
	page, errPage := resultOf(path, output.HTML, markers[0])
	data, errData := resultOf(path, output.JSON, markers[0])
	const start = "{{ $row := .Params.row }}"
	return map[string]string{
		"layouts/_default/single.html": start + strings.NewReplacer(toHTML...).Replace(page),
		"layouts/_default/single.json": start + strings.NewReplacer(toJSON...).Replace(data),
	}, errors.Join(errPage, errData)
}

func resultOf(path string, kind output.Kind, number string) (string, error) {
	site, err := output.Open(path)
	if err != nil {
		return "", err
	}
	defer site.Close()
	content, err := site.Result(kind, number)
	return string(content), err
}

// checkHugo makes sure that Hugo did the same job.
func (b *bench) checkHugo(ctx context.Context, out, number string) error {
	site, err := b.site(ctx, b.rows, ".zip")
	if err != nil {
		return err
	}
	for _, kind := range []output.Kind{output.HTML, output.JSON} {
		ours, errOurs := resultOf(site, kind, number)
		theirs, errTheirs := os.ReadFile(filepath.Join(out, "r", number+kind.Ext()))
		if err := errors.Join(errOurs, errTheirs); err != nil {
			return err
		}
		if html.UnescapeString(ours) != html.UnescapeString(string(theirs)) {
			return fmt.Errorf("the two differ for %s:\n%s\n%s", number, ours, theirs)
		}
	}
	return nil
}
