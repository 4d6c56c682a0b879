// Package demo is a small web, built into the binary, for the classic engine to walk.
package demo

import (
	"context"
	"embed"
	"strings"

	"websearch/internal/classroom/classic"
)

const site = "http://harbour.example/"

//go:embed web
var web embed.FS

// Walk returns a walk that meets every page.
func Walk(dialect classic.Dialect, warn func(string)) classic.Walk {
	return classic.Walk{
		Starts:   []classic.Start{{URL: site + "quay.html", Hops: 100}},
		MaxPages: 50,
		Seed:     12345,
		Warn:     warn,
		Read: func(_ context.Context, url string) (classic.Page, error) {
			body, err := web.ReadFile("web/" + strings.TrimPrefix(url, site))
			return dialect.PageAt(url, body), err
		},
	}
}

// Queries returns a few queries that show the ranking at work.
func Queries() []string { return []string{"tea", "warm bread", "lighthouse keeper", "puffins island"} }
