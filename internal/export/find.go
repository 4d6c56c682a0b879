package export

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"websearch/internal/search"
	"websearch/internal/weburl"
)

// mostHashes bounds the ways to read a path as a file's name and a fragment.
const mostHashes = 8

// longestName is far above any title that is typed, and well within the limit of a query.
const longestName = 1000

// Open is OpenURL for a user on this machine, who may also give a file's path, or any name that a result shows.
func Open(ctx context.Context, engine search.Engine, address string) (Excerpt, error) {
	page, fragment, err := find(ctx, engine, address, search.PageRequest{})
	if err != nil {
		return Excerpt{}, err
	}
	return withEarlier(page, fragment), nil
}

// OpenFor returns the page that Open would, with the sections that answer a query; see Answers.
func OpenFor(ctx context.Context, engine search.Engine, address, query string) (*search.Page, error) {
	page, _, err := find(ctx, engine, address, search.PageRequest{Query: query, Answers: true})
	return page, err
}

// OpenURL returns the stored page at a URL, or the section of it that the URL's fragment leads to.
func OpenURL(ctx context.Context, engine search.Engine, address string) (Excerpt, error) {
	address, fragment, _ := strings.Cut(strings.TrimSpace(address), "#")
	page, err := first(ctx, engine, urlSpellings(address), search.PageRequest{})
	if err != nil {
		return Excerpt{}, err
	}
	return withEarlier(page, fragment), nil
}

func find(ctx context.Context, engine search.Engine, address string, request search.PageRequest) (page *search.Page, fragment string, err error) {
	name, fragment, _ := strings.Cut(strings.TrimSpace(address), "#")
	page, err = first(ctx, engine, urlSpellings(name), request)
	if !errors.Is(err, search.ErrNoPage) {
		return page, fragment, err
	}
	sources, err := engine.Sources(ctx)
	if err != nil {
		return nil, "", err
	}
	// A "#" may be part of a name, so the longest path is tried first.
	for end, tries := len(address), 0; end > 0 && tries <= mostHashes; end, tries = strings.LastIndexByte(address[:end], '#'), tries+1 {
		urls := urlsOfFile(address[:end], sources)
		for _, url := range urlsBelowSource(address[:end], sources) {
			urls = append(urls, urlSpellings(url)...)
		}
		page, err = first(ctx, engine, urls, request)
		if !errors.Is(err, search.ErrNoPage) {
			return page, strings.TrimPrefix(address[end:], "#"), err
		}
	}
	if _, err := os.Lstat(name); err == nil || len(address) > longestName || strings.Contains(name, "://") {
		return nil, "", search.ErrNoPage // another page of that name is not the one that was meant
	}
	return findNamed(ctx, engine, strings.TrimSpace(address), request)
}

// urlSpellings returns the URLs that a typed one may be stored under.
func urlSpellings(address string) []string {
	normal, ok := weburl.Normalize(address)
	if !ok {
		return []string{address}
	}
	bare := strings.TrimSuffix(normal, "/")
	return []string{address, normal, bare, bare + "/", bare + "/index.html"}
}

// first opens the first of some URLs that is in the index.
func first(ctx context.Context, engine search.Engine, urls []string, request search.PageRequest) (*search.Page, error) {
	for i, url := range urls {
		if slices.Contains(urls[:i], url) {
			continue
		}
		request.URL = url
		if page, err := engine.Page(ctx, request); !errors.Is(err, search.ErrNoPage) {
			return page, err
		}
	}
	return nil, search.ErrNoPage
}

// urlsOfFile returns the URLs that a file may be stored under.
func urlsOfFile(name string, sources []search.Source) (urls []string) {
	if url, ok := weburl.Normalize(name); ok {
		name = search.Source{}.File(url)
	} else if below, ok := strings.CutPrefix(name, "~/"); ok { // an assistant has no shell to expand it
		home, _ := os.UserHomeDir()
		name = filepath.Join(home, below)
	}
	path, err := filepath.Abs(name)
	if name == "" || err != nil {
		return nil
	}
	for _, path := range spellings(path) {
		urls = append(urls, weburl.FileURL(path))
		for _, source := range sources {
			if url, ok := urlInSource(path, source); ok {
				urls = append(urls, url)
			}
		}
	}
	return urls
}

// urlInSource returns the URL that a folder gives to a file in it.
func urlInSource(path string, source search.Source) (string, bool) {
	if !filepath.IsAbs(source.Location) {
		return "", false
	}
	for _, root := range spellings(source.Location) {
		below, err := filepath.Rel(root, path)
		switch {
		case err != nil || !filepath.IsLocal(below):
			continue
		case source.BaseURL == "":
			return weburl.FileURL(filepath.Join(source.Location, below)), true
		case below == ".": // the source is that one file
			below = filepath.Base(source.Location)
		}
		return strings.TrimSuffix(source.BaseURL, "/") + "/" + weburl.EscapePath(filepath.ToSlash(below)), true
	}
	return "", false
}

// spellings returns a path, and where its symbolic links lead if it has any.
func spellings(path string) []string {
	if target, err := filepath.EvalSymlinks(path); err == nil && target != path {
		return []string{path, target}
	}
	return []string{path}
}
