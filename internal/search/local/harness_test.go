package local

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"websearch/internal/index"
	"websearch/internal/indexer"
	"websearch/internal/search"
	"websearch/internal/source"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const site = "http://h.test/"

// A library is a folder of files and its index.
type library struct {
	t           testing.TB
	folder, dir string
}

func newLibrary(t testing.TB, files map[string]string) *library {
	l := &library{t, t.TempDir(), t.TempDir()}
	l.update(files)
	return l
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// update writes files, deletes those that are empty, and refreshes the index.
func (l *library) update(files map[string]string) {
	l.t.Helper()
	for name, content := range files {
		if path := filepath.Join(l.folder, name); content == "" {
			_ = os.Remove(path) // it may never have been written
		} else {
			must(l.t, os.MkdirAll(filepath.Dir(path), 0o700))
			must(l.t, os.WriteFile(path, []byte(content), 0o600))
		}
	}
	writer, err := index.OpenWriter(l.dir)
	must(l.t, err)
	spec := indexer.Spec{Location: l.folder, Options: source.Options{BaseURL: site}}
	_, err = indexer.Run(l.t.Context(), writer, indexer.Job{Spec: spec, Progress: func(indexer.Step, int, int) {}})
	must(l.t, err)
	must(l.t, writer.Close())
}

func (l *library) search(text string) *search.Response {
	l.t.Helper()
	return l.ask(search.Request{Query: text, Top: 50, Count: true})
}

func (l *library) ask(request search.Request) *search.Response {
	l.t.Helper()
	engine := search.New(New(l.dir))
	defer engine.Close()
	response, err := engine.Search(l.t.Context(), request)
	must(l.t, err)
	return response
}

// names returns the files that a query finds, best first and without ".html".
func (l *library) names(text string) string {
	l.t.Helper()
	var names []string
	for _, result := range l.search(text).Results {
		names = append(names, strings.TrimSuffix(strings.TrimPrefix(result.URL, site), ".html"))
	}
	return strings.Join(names, " ")
}

func (l *library) expect(want map[string]string) {
	l.t.Helper()
	for text, names := range want {
		if got := l.names(text); got != names {
			l.t.Errorf("%s: found %q, want %q", text, got, names)
		}
	}
}

// marked returns a snippet with its matches in brackets.
func marked(result search.Result) string {
	out, at := "", 0
	for _, mark := range result.Marks {
		out, at = out+result.Snippet[at:mark.Start]+"["+result.Snippet[mark.Start:mark.End]+"]", mark.End
	}
	return out + result.Snippet[at:]
}
