package rank_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"websearch/internal/index"
	"websearch/internal/indexer"
	"websearch/internal/search"
	"websearch/internal/search/local"
	"websearch/internal/source"
)

const site = "http://h.test/"

type files = map[string]string

// A library is an index of some sources, each a folder whose pages' URLs begin with site and its name.
type library struct {
	t *testing.T
	search.Engine
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newLibrary(t *testing.T, pages files) library { return newSources(t, map[string]files{"": pages}) }

func newSources(t *testing.T, sources map[string]files) library {
	root, dir := t.TempDir(), t.TempDir()
	writer, err := index.OpenWriter(dir)
	must(t, err)
	for folder, pages := range sources {
		for name, content := range pages {
			path := filepath.Join(root, folder, name)
			must(t, os.MkdirAll(filepath.Dir(path), 0o700))
			must(t, os.WriteFile(path, []byte(content), 0o600))
		}
		spec := indexer.Spec{Location: filepath.Join(root, folder), Options: source.Options{BaseURL: site + folder}}
		_, err = indexer.Run(t.Context(), writer, indexer.Job{Spec: spec, Progress: func(indexer.Step, int, int) {}})
		must(t, err)
	}
	must(t, writer.Close())
	l := library{t, search.New(local.New(dir))}
	t.Cleanup(func() { must(t, l.Close()) })
	return l
}

func (l library) results(text string) []search.Result {
	l.t.Helper()
	response, err := l.Search(l.t.Context(), search.Request{Query: text, Top: 10})
	must(l.t, err)
	return response.Results
}

// found returns the paths of a query's results.
func (l library) found(text string) (paths []string) {
	l.t.Helper()
	for _, result := range l.results(text) {
		paths = append(paths, strings.TrimPrefix(result.URL, site))
	}
	return paths
}

func (l library) expectFirst(text, path string) {
	l.t.Helper()
	if found := l.found(text); len(found) == 0 || found[0] != path {
		l.t.Errorf("%s: found %v, want %s first", text, found, path)
	}
}

// filler returns some words that no query has, and that begin with a stem.
func filler(stem string, words int) string {
	var text strings.Builder
	for i := range words {
		fmt.Fprintf(&text, " %s%c%cx ", stem, 'a'+i%26, 'a'+i/26)
	}
	return text.String()
}
