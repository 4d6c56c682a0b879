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
		// A watcher may delete one meanwhile.
		if data, err := os.ReadFile(filepath.Join(dir, entry.Name())); err == nil && !strings.HasSuffix(entry.Name(), ".lock") {
			files[entry.Name()] = string(data)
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
	harmFile(t, c.fileOf("", ".segment"), func(data []byte) []byte { return data[:len(data)/4] })
	c.run(true, site.url+" is damaged", "search", "narwhal")
	again := c.withCopyOf(c.index)
	again.run(true, "no page was lost", "index") // they were fetched again
	if got := again.countPages(); got != fragilePages+1 {
		t.Errorf("%d pages with the site up", got)
	}

	site.gone.Store(true)
	said := c.run(false, "it was repaired, but not refreshed", "index")
	if lost := strings.Count(said, "  lost: "); lost == 0 || lost > fragilePages*3/4 {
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

func TestSegmentsAloneGiveBackEveryPage(t *testing.T) {
	c := newCrawler(t)
	site := newFragileSite(c)
	site.gone.Store(true)
	for name := range dataFiles(t, c.index) {
		if !strings.HasSuffix(name, ".segment") {
			harmFile(t, filepath.Join(c.index, name), nil)
		}
	}
	c.run(false, "recovered with 2 sources", "index")
	c.run(true, "--exclude 'drafts'", "status", site.folder)
	c.run(false, "", "search", "edition0x")
	if got := c.countPages(); got != fragilePages+1 {
		t.Errorf("%d pages", got)
	}
}

// holdsWord reports whether any file of the index has a word, which must begin like no other.
func (c *crawler) holdsWord(word string) bool {
	for _, data := range dataFiles(c.t, c.index) {
		if strings.Contains(data, word) {
			return true
		}
	}
	return false
}

// writeSecrets makes a folder in which one deleted page is too few to have a segment merged.
func writeSecrets(t *testing.T) string {
	folder, notes := t.TempDir(), map[string]string{"gone.md": "The key is zq7kx.", "edited.md": "The key is yq8jw."}
	for n := range 20 {
		notes[fmt.Sprint(n, ".md")] = strings.Repeat(fmt.Sprint("This is note ", n, ". "), 400)
	}
	writeNotes(t, folder, notes)
	return folder
}

func TestWordsOfADeletedFileAreErased(t *testing.T) {
	c, folder := newCrawler(t), writeSecrets(t)
	c.run(true, "22 pages", "index", folder)
	writeNotes(t, folder, map[string]string{"edited.md": "No key."})
	c.run(true, "1 changed", "index")
	if !c.holdsWord("zq7kx") || !c.holdsWord("yq8jw") {
		t.Fatal("this test cannot see the words in the files")
	}
	erased := c.withCopyOf(c.index)
	if erased.run(true, "0 changed", "index", "--erase"); erased.holdsWord("yq8jw") {
		t.Error("--erase left the earlier version")
	}
	harmFile(t, filepath.Join(folder, "gone.md"), nil)
	if c.run(true, "1 removed", "index"); c.holdsWord("zq7kx") {
		t.Error("the deleted file's words are left")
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
