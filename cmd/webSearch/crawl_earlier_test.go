package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func earlierMark() string { return "earlier copy, last seen " + time.Now().Format("2006-01") }

func TestEveryKindOfLossLeavesAnEarlierCopy(t *testing.T) {
	c, site := newCrawler(t), newFickleSite(t, 60, 6)
	c.run(true, "61 pages", "index", site.url)
	fresh := c.snapshot()
	for i, m := range site.losses() {
		t.Log("mishap", i)
		site.breakPages(0, 3, m) // each leads to six more
		c.run(true, "3 earlier copies", "index")
		c.run(true, "3 earlier copies", "index")
		c.run(true, `"earlier":true`, "search", "--json", "--top", "1", lastWord(0))
		c.run(true, earlierMark(), "status", site.url+"p0")
		if shown := c.run(true, lastWord(0), "show", site.url+"p0"); !strings.Contains(shown, earlierMark()) {
			t.Errorf("the copy is not marked:\n%s", shown)
		}
		if child := c.run(true, site.url+"p6", "search", "--json", "--top", "1", lastWord(6)); strings.Contains(child, `"earlier"`) {
			t.Errorf("a page that the site still serves is not current: %s", child)
		}
		site.misbehave(nil)
		c.run(true, "0 skipped, 0 failed", "index")
		if got := c.snapshot(); got != fresh {
			t.Fatalf("after recovery the index has\n%s\nand a fresh one\n%s", got, fresh)
		}
	}
}

func TestEarlierCopyGoesByTheUsersAct(t *testing.T) {
	base, site := newCrawler(t), newFickleSite(t, 20, 20)
	base.run(true, "21 pages", "index", site.url)
	site.misbehave(func(page, _ int) mishap { return map[int]mishap{1: notFound, 2: redirectTo("/"), 3: sameNotice}[page] })
	base.run(true, "3 earlier copies", "index")
	base.run(true, "3 earlier copies, ", "status")
	base.run(true, `"earlier_copies":3,"earlier_bytes":`, "status", "--json")
	base.run(true, `"earlier":[{"url":"`+site.url+`p1","last_seen":"20`, "status", "--json", site.url)
	for _, args := range [][]string{
		{"--erase"},
		{"--accept-losses", site.url},
		{site.url, "--exclude", "p[123]"},
		{site.url, "--include", "p9"},
		{site.url, "--max-depth", "0"},
	} {
		c := base.withCopyOf(base.index)
		c.run(true, "", append([]string{"index"}, args...)...)
		for page := 1; page <= 3; page++ {
			if _, found := c.found(lastWord(page)); found > 0 || c.holdsWord(fmt.Sprintf("Page %d\x00", page)) {
				t.Errorf("%q left the copy of page %d", args, page)
			}
		}
	}
}

func TestEraseNeedsNoSource(t *testing.T) {
	c, site := newCrawler(t), newFickleSite(t, 20, 20)
	c.run(true, "21 pages", "index", site.url)
	site.breakPages(0, 2, notFound)
	c.run(true, "2 earlier copies", "index")
	site.breakPages(-1, 20, notFound)
	c.run(false, "its earlier copies and old versions were erased", "index", "--erase")
	c.wantFound("genuine", 19)
	if c.holdsWord("Page 1\x00") {
		t.Error("the copy is still in the index's files")
	}
}

func TestOrdinaryEditAndFailureLeaveNoEarlierCopy(t *testing.T) {
	c, site := newCrawler(t), newFickleSite(t, 10, 10)
	c.run(true, "11 pages", "index", site.url)
	site.mu.Lock()
	site.version = "two"
	site.mu.Unlock()
	site.breakPages(0, 5, refusing)
	c.run(true, "6 changed, 0 removed, 0 skipped, 5 failed", "index")
	if results, found := c.found("genuine"); found != 11 || strings.Contains(results, `"earlier"`) {
		t.Errorf("%d results: %s", found, results)
	}
}

// snapshot returns what an index has of a fickle site, without the times and sizes.
func (c *crawler) snapshot() string {
	c.t.Helper()
	var status struct {
		Sources []struct {
			Pages  int
			Copies int `json:"earlier_copies"`
		}
	}
	if err := json.Unmarshal([]byte(c.run(true, "", "status", "--json")), &status); err != nil {
		c.t.Fatal(err)
	}
	all, _ := c.found("NOT absent")
	ranked, _ := c.found("genuine " + spelled(7))
	return fmt.Sprintln(status, all, ranked)
}

// TestSourcesThatMisbehaveAtRandom has a site, and bookmarks of its pages, go wrong over twenty refreshes.
func TestSourcesThatMisbehaveAtRandom(t *testing.T) {
	const pages, refreshes = 20, 20
	for seed := range uint64(3) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			c, site := newCrawler(t), newFickleSite(t, pages, []int{pages, 1, 4}[seed%3])
			source := []string{"index", site.url}
			if seed%3 == 0 {
				source = []string{"index", "--bookmarks", site.bookmarkAll(t)}
			}
			c.run(true, "21 pages", source...)
			fresh := c.snapshot()
			mishaps := append(site.losses(), refusing)
			broken := map[int]mishap{}
			for round := range refreshes {
				now := nextMishaps(random, broken, mishaps, pages)
				site.misbehave(func(page, _ int) mishap { return now[page] })
				status, said := c.exits("index")
				if status == 0 {
					broken = now
				}
				results, _ := c.found("finis")
				for page := -1; page < pages; page++ {
					if !strings.Contains(results, lastWord(page)) {
						t.Fatalf("round %d: page %d is not found after:\n%s", round, page, said)
					}
				}
				for page := range broken {
					c.run(true, lastWord(page), "show", site.address(page))
				}
			}
			site.misbehave(nil)
			c.run(true, "21 pages", "index")
			if got := c.snapshot(); got != fresh {
				t.Errorf("after recovery the index has\n%s\nand a fresh one\n%s", got, fresh)
			}
		})
	}
}

// nextMishaps breaks or mends a few pages, or now and then breaks them all.
func nextMishaps(random *rand.Rand, before map[int]mishap, mishaps []mishap, pages int) map[int]mishap {
	now := map[int]mishap{}
	everywhere, m := random.IntN(5) == 0, mishaps[random.IntN(len(mishaps))]
	for page := -1; page < pages; page++ {
		switch chance := random.Float64(); {
		case everywhere:
			now[page] = m
		case chance < 0.1:
			now[page] = mishaps[random.IntN(len(mishaps))]
		case chance < 0.85 && before[page] != nil:
			now[page] = before[page]
		}
	}
	return now
}

func (s *fickleSite) bookmarkAll(t *testing.T) string {
	var pairs []string
	for page := -1; page < s.pages; page++ {
		pairs = append(pairs, s.address(page), fmt.Sprint("Mark ", page))
	}
	file := filepath.Join(t.TempDir(), "bookmarks.html")
	writeBookmarks(t, file, pairs...)
	return file
}

func TestBookmarksExportThatIsCutShortIsRefused(t *testing.T) {
	c, site := newCrawler(t), newFickleSite(t, 10, 10)
	file := site.bookmarkAll(t)
	c.run(true, "11 pages", "index", "--bookmarks", file)
	site.breakPages(0, 10, notFound)
	c.run(true, "10 earlier copies", "index")
	whole := mustRead(t, file)
	for _, size := range []int{0, 20, len(whole) / 2, strings.LastIndex(string(whole), "<DT>")} {
		harmFile(t, file, func([]byte) []byte { return whole[:size] })
		c.run(false, "nothing was changed", "index")
	}
	c.run(false, "incomplete", "index")
	c.wantFound("genuine", 11)

	writeBookmarks(t, file, site.address(3), "Mark 3", site.address(4), "Heron")
	c.run(true, "2 earlier copies", "index")
	c.wantFound("genuine", 2)
	c.wantFound("heron", 1)
	c.run(true, "", "index", "--erase")
	c.wantFound("genuine", 0)
	c.wantFound("mark", 1)
}

func TestBookmarkIsFoundByItsFolderTagsAndNote(t *testing.T) {
	c, file := newCrawler(t), filepath.Join(t.TempDir(), "bookmarks.html")
	var dated atomic.Bool
	site := serveHTML(t, func(w http.ResponseWriter, r *http.Request) string {
		w.Header().Set("Last-Modified", time.Now().UTC().Format(http.TimeFormat))
		if r.URL.Path != "/rye" {
			return ""
		} else if dated.Load() {
			return `<meta property="article:published_time" content="2019-05-06"><p>Knead it well, and bake it`
		}
		return "<p>Knead it well"
	}).URL
	export := fmt.Sprintf(`<DL><DT><H3>Baking</H3><DL><DT><A HREF="%s/rye" ADD_DATE="1623758400" TAGS="weekend">Rye</A>
		<DD>Try caraway<DT><A HREF="%[1]s/dead" TAGS="extinct">Dodo</A><DD>Needs nutmeg</DL></DL>`, site)
	if err := os.WriteFile(file, []byte(export), 0o600); err != nil {
		t.Fatal(err)
	}
	c.run(true, "2 pages", "index", "--bookmarks", file)
	for word, count := range map[string]int{"baking": 2, "weekend": 1, "#weekend": 1, "caraway": 1, "extinct": 1, "nutmeg": 1} {
		c.wantFound(word, count)
	}
	c.run(true, `"date":"2021-06-1`, "search", "--json", "knead")
	dated.Store(true)
	c.run(true, "1 changed", "index")
	c.run(true, `"date":"2019-05-06"`, "search", "--json", "knead")
}
