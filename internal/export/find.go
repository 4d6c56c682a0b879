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

// Open is OpenURL for a user on this machine, who may also give a file's path.
func Open(ctx context.Context, engine search.Engine, address string) (Excerpt, error) {
	excerpt, err := OpenURL(ctx, engine, address)
	if !errors.Is(err, search.ErrNoPage) {
		return excerpt, err
	}
	sources, err := engine.Sources(ctx)
	if err != nil {
		return Excerpt{}, err
	}
	// A "#" may be part of a name, so the longest path is tried first.
	for end, tries := len(address), 0; end > 0 && tries <= mostHashes; end, tries = strings.LastIndexByte(address[:end], '#'), tries+1 {
		fragment := strings.TrimPrefix(address[end:], "#")
		excerpt, err := first(ctx, engine, urlsOfFile(address[:end], sources), fragment)
		if !errors.Is(err, search.ErrNoPage) {
			return excerpt, err
		}
	}
	return Excerpt{}, search.ErrNoPage
}

// OpenURL returns the stored page at a URL, or the section of it that the URL's fragment leads to.
func OpenURL(ctx context.Context, engine search.Engine, address string) (Excerpt, error) {
	address, fragment, _ := strings.Cut(strings.TrimSpace(address), "#")
	urls := []string{address}
	if normal, ok := weburl.Normalize(address); ok {
		bare := strings.TrimSuffix(normal, "/")
		urls = append(urls, normal, bare, bare+"/", bare+"/index.html")
	}
	return first(ctx, engine, urls, fragment)
}

// first opens the first of some URLs that is in the index.
func first(ctx context.Context, engine search.Engine, urls []string, fragment string) (Excerpt, error) {
	for i, url := range urls {
		if slices.Contains(urls[:i], url) {
			continue
		}
		page, err := engine.Page(ctx, search.PageRequest{URL: url})
		if err == nil {
			return withEarlier(page, fragment), nil
		} else if !errors.Is(err, search.ErrNoPage) {
			return Excerpt{}, err
		}
	}
	return Excerpt{}, search.ErrNoPage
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
