package main

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
)

func flipByte(at int) func([]byte) []byte {
	return func(data []byte) []byte {
		data[at%len(data)] ^= 2
		return data
	}
}

// harmFile rewrites a file or, given no harm, deletes it.
func harmFile(t *testing.T, path string, harm func(data []byte) []byte) {
	t.Helper()
	var err error
	if harm == nil {
		err = os.Remove(path)
	} else {
		err = os.WriteFile(path, harm(mustRead(t, path)), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
}

// dataFiles returns the contents of an index's files but its locks, by name.
func dataFiles(t *testing.T, dir string) map[string]string {
	t.Helper()
	entries, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), ".lock") {
			files[entry.Name()] = string(mustRead(t, filepath.Join(dir, entry.Name())))
		}
	}
	return files
}

// fileOf returns the path of the largest file that has a suffix and names a source.
func (c *crawler) fileOf(location, suffix string) (path string) {
	largest := 0
	for name, data := range dataFiles(c.t, c.index) {
		if strings.HasSuffix(name, suffix) && strings.Contains(data, location) && len(data) > largest {
			path, largest = filepath.Join(c.index, name), len(data)
		}
	}
	return path
}

func writeNotes(t *testing.T, folder string, notes map[string]string) {
	t.Helper()
	for name, text := range notes {
		path := filepath.Join(folder, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
}

const fragilePages = 120

// A fragileSite is indexed beside a folder of one note, and refreshed once with a page changed.
type fragileSite struct {
	url, folder string
	notice      atomic.Value // what every URL says, unless it is empty
	gone        atomic.Bool  // every URL is a 404
}

func newFragileSite(c *crawler) *fragileSite {
	s := &fragileSite{folder: c.t.TempDir()}
	s.notice.Store("")
	var edition atomic.Int32
	server := serveHTML(c.t, func(_ http.ResponseWriter, r *http.Request) string {
		var n int
		if notice := s.notice.Load().(string); notice != "" && r.URL.Path != "/robots.txt" {
			return notice
		} else if _, err := fmt.Sscanf(r.URL.Path, "/%d", &n); err != nil || s.gone.Load() {
			return ""
		}
		page := fmt.Sprintf("<title>Page %d</title><p>walrus <a href=/%d>onward%[2]dx</a>", n, min(n+1, fragilePages-1))
		if n == 7 {
			page += fmt.Sprintf(" edition%dx", edition.Load())
		}
		for random, i := rand.New(rand.NewPCG(1, uint64(n))), 0; i < 200; i++ {
			page += fmt.Sprint(" w", random.IntN(300))
		}
		return page
	})
	s.url = server.URL + "/0"
	writeNotes(c.t, s.folder, map[string]string{"note.md": "A narwhal."})
	c.run(true, "120 pages", "index", s.url, s.folder, "--exclude", "drafts")
	edition.Add(1)
	c.run(true, "1 changed", "index")
	return s
}

func TestAnyOneDamagedFileCostsOnlyThePagesInIt(t *testing.T) {
	whole := newCrawler(t)
	site := newFragileSite(whole)
	site.gone.Store(true)
	everything := []string{"search", "--json", "--top", "1000", "walrus OR onward5x"}
	want := whole.run(true, "/119", everything...)
	for _, name := range slices.Sorted(maps.Keys(dataFiles(t, whole.index))) {
		for _, harm := range []func([]byte) []byte{nil, flipByte(5000), func(data []byte) []byte { return data[:len(data)/2] }} {
			c := whole.withCopyOf(whole.index)
			harmFile(t, filepath.Join(c.index, name), harm)
			c.run(false, "damaged", "status")
			said := c.run(false, site.url, "index", "--quiet")
			c.run(true, "--exclude 'drafts'", "status", site.folder)
			c.run(true, "", "status")
			c.run(false, "", "search", "edition0x")
			lost := strings.Count(said, "  lost: ")
			if found := c.countPages(); found+lost != fragilePages+1 || lost > 0 && !strings.HasSuffix(name, ".segment") {
				t.Errorf("%s: %d pages are found after:\n%s", name, found, said)
			}
			if lost == 0 && c.run(true, "", everything...) != want {
				t.Errorf("%s: the answers have changed", name)
			}
		}
	}
}

func TestDamagedSegmentGivesUpItsOtherPages(t *testing.T) {
	c := newCrawler(t)
	site := newFragileSite(c)
	harmFile(t, c.fileOf("", ".segment"), flipByte(10_000))
	again := c.withCopyOf(c.index)
	again.run(true, "no page was lost", "index") // they were fetched again
	if got := again.countPages(); got != fragilePages+1 {
		t.Errorf("%d pages with the site up", got)
	}

	site.gone.Store(true)
	said := c.run(false, "it was repaired, but not refreshed", "index")
	if lost := strings.Count(said, "  lost: "); lost == 0 || lost > fragilePages/3 {
		t.Fatalf("%d pages were lost:\n%s", lost, said)
	}
	_, rest, _ := strings.Cut(said, "  lost: ")
	address, _, _ := strings.Cut(rest, "\n")
	c.run(false, "lost to damage", "status", address)
}

func TestRemovingNothingKeepsEveryPage(t *testing.T) {
	c := newCrawler(t)
	newFragileSite(c).gone.Store(true)
	before := dataFiles(t, c.index)
	c.run(false, "not a source", "remove", "/nonesuch")
	if !maps.Equal(before, dataFiles(t, c.index)) {
		t.Error("the files changed")
	}
	harmFile(t, filepath.Join(c.index, "websearch.manifest"), nil)
	c.run(false, "recovered with 2 sources", "remove", "/nonesuch")
	if c.countPages() != fragilePages+1 {
		t.Error("pages were lost with the manifest")
	}
}

func TestNoticeDoesNotReplaceASiteWhoseCatalogIsLost(t *testing.T) {
	c := newCrawler(t)
	site := newFragileSite(c)
	harmFile(t, c.fileOf(site.url, ".catalog"), nil)
	c.run(true, "note.md", "search", "narwhal")
	c.run(false, site.url+": the index is damaged", "status")
	site.notice.Store("<title>Maintenance</title><p>We will be back soon.")
	c.run(false, "not refreshed", "index")
	if got := c.countPages(); got != fragilePages+1 {
		t.Errorf("%d pages are left", got)
	}
}
