package cli

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"websearch/internal/export"
	"websearch/internal/index"
	"websearch/internal/search"
	"websearch/internal/search/local"
)

// savedSources lists the sources of the index in dir, or none if it cannot be read.
func savedSources(dir string) (sources []search.Source) {
	saved, _ := index.Sources(dir)
	for _, s := range saved {
		sources = append(sources, search.Source{Location: s.Location, BaseURL: s.BaseURL})
	}
	return sources
}

// withSourcesNamed puts a source's location in place of its short name, or the start of that. An
// argument that is a URL, or the path of something that exists, stays as it is.
func withSourcesNamed(dir string, args []string) []string {
	args = slices.Clone(args)
	for i, arg := range args {
		if _, err := os.Lstat(arg); err == nil || isSiteArgument(arg) {
			continue
		}
		if source, ok := search.SourceNamed(savedSources(dir), arg); ok {
			args[i] = source.Location
		}
	}
	return args
}

// pageNamed returns the URL of the page that a result shows under a name, or else the name as it is.
func pageNamed(ctx context.Context, dir, name string) string {
	if _, err := os.Lstat(name); err == nil || filepath.IsAbs(name) || strings.Contains(name, "://") {
		return name
	}
	engine := search.New(local.New(dir))
	defer engine.Close()
	if excerpt, err := export.Open(ctx, engine, name); err == nil {
		return excerpt.URL
	}
	return name
}
