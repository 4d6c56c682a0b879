package indexer

import (
	"context"
	"slices"
	"strings"

	"websearch/internal/source"
	"websearch/internal/source/bookmarks"
	"websearch/internal/source/folder"
	"websearch/internal/source/site"
)

// A Kind is a kind of source. It holds all that differs between them.
type Kind interface {
	// String names the kind in a message.
	String() string
	// IsRemote reports whether its pages come from servers. Those report no changes, so it cannot
	// be watched, and they are slow, so an interrupted run is carried on.
	IsRemote() bool
	// Takes reports whether an option, named as its flag is, applies to it.
	Takes(option string) bool

	read(ctx context.Context, job Job, session source.Session) (source.Result, error)
	// urlOf returns the URL by which a source would know a page, given as a URL or an absolute path.
	urlOf(spec Spec, page string) string
	// explainUnknown explains a URL that the last run never met.
	explainUnknown(catalog *Catalog, address string) Explanation
}

// Folder is the kind of a folder or a single file.
type Folder struct{}

// Site is the kind of a site that is crawled.
type Site struct{}

// Bookmarks is the kind of a file that lists pages to fetch.
type Bookmarks struct{}

// Kinds lists every kind of source.
func Kinds() []Kind { return []Kind{Folder{}, Site{}, Bookmarks{}} }

// Kind returns the kind of source that a spec is for.
func (s Spec) Kind() Kind {
	switch {
	case s.Options.Bookmarks:
		return Bookmarks{}
	case IsSite(s.Location):
		return Site{}
	}
	return Folder{}
}

// IsSite tells a site's location from a path.
func IsSite(location string) bool {
	return strings.HasPrefix(location, "http://") || strings.HasPrefix(location, "https://")
}

func isCommonOption(option string) bool {
	return slices.Contains([]string{"include", "exclude", "accept-losses", "bookmarks"}, option)
}

func (Folder) String() string { return "folder" }

// IsRemote is false.
func (Folder) IsRemote() bool { return false }

// Takes reports whether an option applies to a folder.
func (Folder) Takes(option string) bool {
	return isCommonOption(option) || slices.Contains([]string{"also", "no-ignore", "follow-links", "base-url"}, option)
}

func (Folder) read(ctx context.Context, job Job, session source.Session) (source.Result, error) {
	return folder.Read(ctx, job.Location, job.Options, session)
}

func (Site) String() string { return "site" }

// IsRemote is true.
func (Site) IsRemote() bool { return true }

// Takes reports whether an option applies to a site.
func (Site) Takes(option string) bool {
	own := []string{"max-pages", "max-depth", "ignore-traps", "header", "concurrency", "delay"}
	return isCommonOption(option) || slices.Contains(own, option)
}

func (Site) read(ctx context.Context, job Job, session source.Session) (source.Result, error) {
	return site.Crawl(ctx, job.Location, job.Header, job.Options, session)
}

func (Site) urlOf(_ Spec, page string) string { return page }

func (Bookmarks) String() string { return "file of bookmarks" }

// IsRemote is true.
func (Bookmarks) IsRemote() bool { return true }

// Takes reports whether an option applies to bookmarks.
func (Bookmarks) Takes(option string) bool {
	return isCommonOption(option) || option == "concurrency" || option == "delay"
}

func (Bookmarks) read(ctx context.Context, job Job, session source.Session) (source.Result, error) {
	return bookmarks.Read(ctx, job.Location, job.Options, session)
}

func (Bookmarks) urlOf(_ Spec, page string) string { return page }

func (Bookmarks) explainUnknown(*Catalog, string) Explanation { return Explanation{} }
