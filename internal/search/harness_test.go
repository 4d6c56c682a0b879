package search_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"websearch/internal/index"
	"websearch/internal/indexer"
	"websearch/internal/search"
	"websearch/internal/search/local"
	"websearch/internal/weburl"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A home is a folder of files and its index.
type home struct {
	t           *testing.T
	folder, dir string
	engine      search.Engine
}

// newHome indexes some files. A name may end in "@2025-03-14", which is the file's time.
func newHome(t *testing.T, files map[string]string) *home {
	h := &home{t: t, folder: filepath.Join(t.TempDir(), "source"), dir: t.TempDir()}
	for name, content := range files {
		name, day, dated := strings.Cut(name, "@")
		path := filepath.Join(h.folder, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, []byte(content), 0o600))
		if when, _ := time.ParseInLocation(time.DateOnly, day, time.Local); dated {
			must(t, os.Chtimes(path, when, when))
		}
	}
	h.index()
	h.engine = search.New(local.New(h.dir))
	t.Cleanup(func() { must(t, h.engine.Close()) })
	return h
}

func (h *home) index() {
	writer, err := index.OpenWriter(h.dir)
	must(h.t, err)
	_, err = indexer.Run(h.t.Context(), writer, indexer.Job{Spec: indexer.Spec{Location: h.folder}, Progress: func(indexer.Step, int, int) {}})
	must(h.t, err)
	must(h.t, writer.Close())
}

func (h *home) url(name string) string { return weburl.FileURL(filepath.Join(h.folder, name)) }

func (h *home) name(url string) string {
	return weburl.Unescape(strings.TrimPrefix(url, h.url("")+"/"))
}

func (h *home) search(text string, offset, top int) *search.Response {
	h.t.Helper()
	response, err := h.engine.Search(h.t.Context(), search.Request{Query: text, Offset: offset, Top: top, Count: true})
	must(h.t, err)
	return response
}

// expect checks each query's results, written as "a.md+copy.md, b.md".
func (h *home) expect(want map[string]string) {
	h.t.Helper()
	for text, names := range want {
		var results []string
		for _, result := range h.search(text, 0, 10).Results {
			line := h.name(result.URL)
			for _, other := range result.Copies {
				line += "+" + h.name(other)
			}
			results = append(results, line)
		}
		if got := strings.Join(results, ", "); got != names {
			h.t.Errorf("%s\n got %s\nwant %s", text, got, names)
		}
	}
}

func prose(seed, words int) string {
	random := rand.New(rand.NewPCG(uint64(seed), 1))
	var text strings.Builder
	for range words {
		fmt.Fprintf(&text, "zq%c%c%c ", 'a'+random.IntN(26), 'a'+random.IntN(26), 'a'+random.IntN(26))
	}
	return text.String()
}
