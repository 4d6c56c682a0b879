package cli

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"websearch/internal/export"
	"websearch/internal/index"
	"websearch/internal/printable"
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

// completeSources offers the short names of the sources. Where none fits, the shell offers files.
func completeSources(cmd *cobra.Command, args []string, typed string) (names []string, _ cobra.ShellCompDirective) {
	location, _ := cmd.Flags().GetString("index")
	if i := slices.Index(args, "--index"); i >= 0 && i+1 < len(args) { // search reads its own flags
		location = args[i+1]
	}
	dir, _ := indexDir(location) // with none there are no names
	for _, name := range search.ShortNames(savedSources(dir), false) {
		if strings.HasPrefix(name, typed) && printable.String(name) == name {
			names = append(names, name)
		}
	}
	return names, cobra.ShellCompDirectiveDefault
}

// completeSourceFlag is completeSources for the value of search's --source.
func completeSourceFlag(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	if len(args) == 0 || args[len(args)-1] != "--source" {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return completeSources(cmd, args, typed)
}
