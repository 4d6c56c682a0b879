package sitemap

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func gzipped(text string) string {
	var out bytes.Buffer
	z, _ := gzip.NewWriterLevel(&out, gzip.BestSpeed)
	fmt.Fprint(z, text)
	z.Close()
	return out.String()
}

const example = `<?xml version="1.0" encoding="ISO-8859-1"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:image="i">
  <url><loc>
    http://a/1?x=1&amp;y=2
  </loc><image:image><image:loc>http://a/photo</image:loc></image:image></url>
  <!-- <url><loc>http://a/old</loc></url> -->
  <url><lastmod>2020-01-01</lastmod><loc><![CDATA[http://a/2]]></loc></url>
</urlset>`

func TestParse(t *testing.T) {
	const both = "http://a/1?x=1&y=2 http://a/2"
	for _, c := range []struct {
		name, file, pages, sitemaps string
		fails                       bool
	}{
		{name: "XML", file: example, pages: both},
		{name: "gzipped", file: gzipped(example), pages: both},
		{name: "gzipped twice", file: gzipped(gzipped(example)), pages: both},
		{name: "BOM and blank lines", file: "\uFEFF\r\n\r\n" + example + "<!-- cached -->", pages: both},
		{name: "bare ampersand", file: strings.ReplaceAll(example, "&amp;", "&"), pages: both},
		{name: "Latin-1", file: strings.ReplaceAll(example, "2020", "caf\xe9"), pages: both},
		{name: "list", file: "\uFEFFhttp://a/1?x=1&y=2\r\n\r\n\thttp://a/2", pages: both},
		{name: "index", file: "<s:sitemapindex><s:sitemap><s:loc>http://a/s</s:loc></s:sitemap></s:sitemapindex>", sitemaps: "http://a/s"},
		{name: "no pages", file: "<urlset/>"},
		{name: "cut short", file: strings.Split(example, "a/2")[0], pages: "http://a/1?x=1&y=2", fails: true},
		{name: "HTML", file: "<!doctype html><html><url><loc>http://a/</loc></url>", fails: true},
		{name: "empty", fails: true},
		{name: "deep", file: "<urlset>" + strings.Repeat("<a>", 1000), fails: true},
	} {
		got, err := Parse([]byte(c.file))
		if !slices.Equal(got.Pages, strings.Fields(c.pages)) || !slices.Equal(got.Sitemaps, strings.Fields(c.sitemaps)) || (err != nil) != c.fails {
			t.Errorf("%s: %v, %v", c.name, got, err)
		}
	}
}

func TestParseStopsAtTheLimit(t *testing.T) {
	bomb := gzipped("http://a/1\n") + strings.Repeat(gzipped(strings.Repeat("x", 1<<20)), 2000)
	if got, err := Parse([]byte(bomb)); !errors.Is(err, ErrTooLarge) || len(got.Pages) != 1 {
		t.Errorf("%d pages, %v", len(got.Pages), err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(example)
	f.Add(gzipped(example))
	f.Add("<sitemapindex><sitemap><loc>http://a/s</loc></sitemap></sitemapindex>")
	f.Add("http://a/1\nhttp://a/2")
	f.Fuzz(func(t *testing.T, file string) {
		got, err := Parse([]byte(file))
		if slices.Contains(got.Pages, "") || slices.Contains(got.Sitemaps, "") {
			t.Error("an empty address")
		}
		if strings.HasPrefix(file, "\x1f\x8b") {
			return
		}
		if zipped, zipErr := Parse([]byte(gzipped(file))); !slices.Equal(zipped.Pages, got.Pages) || (zipErr == nil) != (err == nil) {
			t.Error("gzip changes the result")
		}
	})
}
