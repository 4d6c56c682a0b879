package site

import (
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"websearch/internal/source"
)

func number(r *http.Request, key string) int {
	n, _ := strconv.Atoi(r.URL.Query().Get(key))
	return n
}

func TestTrapsEnd(t *testing.T) {
	for _, c := range []struct {
		name, note string
		most       int
		page       func(r *http.Request) string
	}{
		{"a longer path", "keeps growing", 10, func(*http.Request) string { return linking(fmt.Sprint("w", rand.Int()), "more/") }},
		{"a longer path of new names", "keeps growing", 50, func(r *http.Request) string {
			return linking(fmt.Sprint("w", len(r.URL.Path)), fmt.Sprint("d", len(r.URL.Path), "/"))
		}},
		{"one page at every path", "nothing new", 1500, func(*http.Request) string {
			return linking("Not here", "a/", "b/", "c/", "d/", "e/", "f/", "g/", "h/")
		}},
		{"branching paths with new words", "trap", 3500, func(*http.Request) string {
			return linking(fmt.Sprint("w", rand.Int()), "a/", "b/", "c/")
		}},
		{"a longer URL", "keeps growing", 30, func(r *http.Request) string {
			return linking(fmt.Sprint("w", rand.Int()), "?"+r.URL.RawQuery+strings.Repeat("x", 100))
		}},
		{"pages past the last", "nothing new", 120, func(r *http.Request) string {
			return linking("No results", fmt.Sprint("?page=", number(r, "page")+1))
		}},
		{"a counter", "trap", 1100, func(r *http.Request) string {
			return linking(fmt.Sprint("Page ", number(r, "n")), fmt.Sprint("?n=", number(r, "n")+1))
		}},
		{"numbered pages past the last", "nothing new", 700, func(r *http.Request) string {
			n, _ := strconv.Atoi(strings.TrimPrefix(r.URL.Path, "/trap/page/"))
			return linking(fmt.Sprintf("Page %d. No results from %d on.", n, 10*n), fmt.Sprint("/trap/page/", max(n-1, 0)), fmt.Sprint("/trap/page/", n+1))
		}},
		{"days that go back", "nothing new", 1200, func(r *http.Request) string {
			day, err := time.Parse("/trap/20060102", r.URL.Path)
			if err != nil {
				day = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
			}
			return linking(day.Format("Nothing on Monday, 2 January 2006"), day.AddDate(0, 0, -1).Format("/trap/20060102"))
		}},
		{"a counter with each request's id", "nothing new", 1100, func(r *http.Request) string {
			return linking(fmt.Sprintf("Request 7a%x", rand.Int()), fmt.Sprint("?n=", number(r, "n")+1))
		}},
		{"a session in the path", "nothing new", 1500, func(r *http.Request) string {
			session := fmt.Sprint("/trap/", rand.Int())
			return linking("Hello "+r.URL.Path[len(r.URL.Path)-1:], session+"/a", session+"/b", session+"/c")
		}},
		{"echoed tokens", "nothing new", 1400, func(r *http.Request) string {
			token := func() string { return fmt.Sprintf("?token=%x", rand.Int()) }
			return linking("You asked for "+r.URL.RawQuery, token(), token(), token())
		}},
		{"filters", "nothing new", 2500, func(r *http.Request) string {
			var hrefs []string
			for _, key := range "abcdefgh" {
				hrefs = append(hrefs, fmt.Sprintf("?%s&%c=1", r.URL.RawQuery, key))
			}
			return linking(fmt.Sprint("product", rand.Int()), hrefs...)
		}},
		{"tags that pile up", "nothing new", 2500, func(r *http.Request) string {
			var hrefs []string
			for _, tag := range "abcdefgh" {
				hrefs = append(hrefs, fmt.Sprintf("?%s&tag=%c", r.URL.RawQuery, tag))
			}
			return linking(fmt.Sprint("product", rand.Int()), hrefs...)
		}},
		{"a calendar", "nothing new", 4000, func(r *http.Request) string {
			month, err := time.Parse("/trap/2006/01", r.URL.Path)
			if len(r.URL.Path) > len("/trap/2006/01") {
				return "No events on " + r.URL.Path
			} else if err != nil {
				month = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
			}
			hrefs := []string{month.AddDate(0, 1, 0).Format("/trap/2006/01"), month.AddDate(0, -1, 0).Format("/trap/2006/01")}
			for day := range 28 {
				hrefs = append(hrefs, month.AddDate(0, 0, day).Format("/trap/2006/01/02"))
			}
			return linking(month.Format("January 2006"), hrefs...)
		}},
		{"branching queries with new words", "only ever lead", 4100, func(*http.Request) string {
			return linking(fmt.Sprint("w", rand.Int()), fmt.Sprint("?s=", rand.Int()), fmt.Sprint("?s=", rand.Int()), "/trap/?s=0")
		}},
		{"a chain with new words", "only ever lead", 4100, func(r *http.Request) string {
			return linking(fmt.Sprint("w", number(r, "n")+1, "x"), fmt.Sprint("?n=", number(r, "n")+1))
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			w := newWeb(t, map[string]string{"/": linking("home", "trap/", "a"), "/a": linking("a", "b"), "/b": "b"})
			w.generate(c.page)
			w.waits.growth, w.options.MaxPages = 4000, 10_000 // only so that a miss is quick
			w.crawl("/")
			w.wantNote(c.note)
			w.wantPage("/b", source.Fetched, "")
			t.Log(len(w.fetched()))
			if len(w.fetched()) > c.most {
				t.Errorf("%d requests, want at most %d", len(w.fetched()), c.most)
			}
		})
	}
}

func TestTrapDoesNotGrowOnRefresh(t *testing.T) {
	w := newWeb(t, map[string]string{"/": linking("home", "?n=0")})
	for n := range 300 {
		w.page(fmt.Sprint("/?n=", n), linking("No results", fmt.Sprint("?n=", n+1)))
	}
	w.crawl("/")
	w.wantNote("nothing new")
	first := w.result
	if w.crawl("/"); !reflect.DeepEqual(w.result, first) || w.bodies > 0 {
		t.Errorf("%d URLs, then %d with %d downloads", len(first.Pages), len(w.result.Pages), w.bodies)
	}
}

func TestLargeSitesAreNotTraps(t *testing.T) {
	const size = 1200 // more than a trap is allowed
	list := func(text, item string) func(r *http.Request) string {
		return func(r *http.Request) string {
			page := number(r, "page")
			if r.URL.Path != "/" || r.URL.Query().Has("id") {
				return fmt.Sprintf(text, r.URL.RequestURI()[strings.LastIndexAny(r.URL.RequestURI(), "=/")+1:])
			}
			return linking(fmt.Sprint("Page ", page), fmt.Sprint("/?page=", min(page+1, size)),
				fmt.Sprint(item, 2*page), fmt.Sprint(item, 2*page+1))
		}
	}
	for name, c := range map[string]struct {
		pages int
		page  func(r *http.Request) string
	}{
		"pages of text": {size + 1, func(r *http.Request) string {
			return linking(fmt.Sprint("story", number(r, "page")), fmt.Sprint("/?page=", min(number(r, "page")+1, size)))
		}},
		"a chain of invoices, with the time that each took": {size + 1, func(r *http.Request) string {
			id := number(r, "id")
			return linking(fmt.Sprintf("Invoice %d: %d.50. Made in %d ns", id, id%7, rand.Int()), fmt.Sprint("/?id=", min(id+1, size)))
		}},
		"a chain of dated readings": {size + 2, func(r *http.Request) string {
			first := time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)
			day, err := time.Parse("/2006-01-02", r.URL.Path)
			if err != nil {
				return linking("Readings", first.Format("/2006-01-02"))
			} else if day.Before(first.AddDate(0, 0, size)) {
				return linking(day.Format("Rain on 2006-01-02: 2 mm"), day.AddDate(0, 0, 1).Format("/2006-01-02"))
			}
			return day.Format("Rain on 2006-01-02: 2 mm")
		}},
		"dated readings below years and months": {1 + 5*(1+12*(1+28)), func(r *http.Request) string {
			depth := strings.Count(r.URL.Path, "/") - 1
			var hrefs []string
			for i := range []int{5, 12, 28, 0}[depth] {
				hrefs = append(hrefs, fmt.Sprintf("%02d/", i+[]int{2020, 1, 1}[depth]))
			}
			return linking("Rain "+r.URL.Path, hrefs...)
		}},
		"a chain of pages that differ by a code": {size + 1, func(r *http.Request) string {
			return linking(fmt.Sprintf("Part p%dx7q", number(r, "id")), fmt.Sprint("/?id=", min(number(r, "id")+1, size)))
		}},
		"a chain of pages that differ by a number": {size + 1, func(r *http.Request) string {
			n, _ := strconv.Atoi(strings.TrimPrefix(r.URL.Path, "/p/"))
			return linking(fmt.Sprint("Page ", n), fmt.Sprint("/p/", min(n+1, size)))
		}},
		"a tree of articles on one path": {7000, func(r *http.Request) string {
			var hrefs []string
			for id := 8*number(r, "id") + 1; id < min(8*number(r, "id")+9, 7000); id++ {
				hrefs = append(hrefs, fmt.Sprint("/?id=", id))
			}
			return linking(fmt.Sprint("article", number(r, "id")), hrefs...)
		}},
		"an archive in a query": {1 + 2*(1+12*(1+28*4)), func(r *http.Request) string {
			depth := strings.Count(r.URL.RawQuery, "=")
			if depth == 4 {
				return "A post on " + spelled(int(crc32.ChecksumIEEE([]byte(r.URL.RawQuery))))
			}
			var hrefs []string
			for i := range []int{2, 12, 28, 3}[depth] {
				hrefs = append(hrefs, fmt.Sprintf("?%s&%c=%d", r.URL.RawQuery, "ymdp"[depth], i))
			}
			return linking("Archive", hrefs...)
		}},
		"a list of articles on one path":          {3 * (size + 1), list("article%s", "/?id=")},
		"a list of items that differ by a number": {3 * (size + 1), list("Item %s", "/item?id=")},
		"a tree of pages that differ by a number": {3 * size, func(r *http.Request) string {
			n, _ := strconv.Atoi(strings.TrimPrefix(r.URL.Path, "/p/"))
			return linking(fmt.Sprint("Page ", n), fmt.Sprint("/p/", min(2*n+1, 3*size-1)), fmt.Sprint("/p/", min(2*n+2, 3*size-1)))
		}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWeb(t, nil)
			w.generate(c.page)
			w.crawl("/")
			w.wantNote("")
			if len(w.indexed()) != c.pages {
				t.Errorf("%d pages, want %d", len(w.indexed()), c.pages)
			}
		})
	}
}

// spelled writes a number as a word.
func spelled(n int) string {
	return strings.Map(func(digit rune) rune { return digit - '0' + 'g' }, strconv.Itoa(n))
}

// archive has two posts a day, below lists that say nothing but numbers.
func archive(path string, years int) string {
	counts := []int{years, 12, 28, 2}
	parts := strings.FieldsFunc(path, func(r rune) bool { return r == '/' })
	if len(parts) == len(counts) {
		return linking("A post on "+spelled(int(crc32.ChecksumIEEE([]byte(path)))), "/")
	}
	page := "<p>Archive"
	for i := range counts[len(parts)] {
		page += fmt.Sprintf(` <a href="%02d/">Report %[1]d</a>`, i+[]int{2010, 1, 1, 1}[len(parts)])
	}
	return page
}

func calendar(r *http.Request) string {
	month, _ := time.Parse("2006-01", r.URL.Query().Get("month"))
	if day, err := time.Parse(time.DateOnly, r.URL.Query().Get("day")); err == nil {
		return fmt.Sprintf("Nothing on %s, %s %dth. Request %x", day.Weekday(), day.Month(), day.Day(), rand.Uint64())
	} else if month.IsZero() {
		month = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	}
	hrefs := []string{month.AddDate(0, 1, 0).Format("?month=2006-01"), month.AddDate(0, -1, 0).Format("?month=2006-01")}
	for day := range 28 {
		hrefs = append(hrefs, month.AddDate(0, 0, day).Format("?day=2006-01-02"))
	}
	return linking(fmt.Sprintf("%s. Request %x", month.Month(), rand.Uint64()), hrefs...)
}

// shop has six filters of five values each, and lists other products for each choice of them.
func shop(r *http.Request) string {
	if id := r.URL.Query().Get("id"); id != "" {
		return "All about " + spelled(number(r, "id"))
	}
	var hrefs []string
	text, choice := "Products:", int(crc32.ChecksumIEEE([]byte(r.URL.RawQuery)))
	for i := range 4 {
		product := choice >> (8 * i) % 100
		text, hrefs = text+" "+spelled(product), append(hrefs, fmt.Sprint("/shop/product?id=", product))
	}
	for _, key := range []string{"a", "b", "c", "d", "e", "f"} {
		for value := range 5 {
			query := r.URL.Query()
			query.Set(key, strconv.Itoa(value))
			hrefs = append(hrefs, "?"+query.Encode())
		}
	}
	return linking(text, hrefs...)
}

func (w *web) fetchedBelow(prefix string) int {
	return len(slices.DeleteFunc(w.fetched(), func(path string) bool { return !strings.HasPrefix(path, prefix) }))
}

func TestArchiveIsWholeBesideACalendarAndAShop(t *testing.T) {
	t.Parallel()
	w := newWeb(t, map[string]string{"/": linking("home", "calendar", "shop/", "blog/")})
	var years atomic.Int32
	w.generate(func(r *http.Request) string {
		if path, ok := strings.CutPrefix(r.URL.Path, "/blog"); ok {
			return archive(path, int(years.Load()))
		} else if path == "/calendar" {
			return calendar(r)
		}
		return shop(r)
	})
	for _, size := range []int{1, 16} {
		years.Store(int32(size))
		w.crawl("/")
		w.wantNote("--ignore-traps")
		if got, want := w.fetchedBelow("/blog"), 1+size*(1+12*(1+28*3)); got != want {
			t.Errorf("%d pages of %d years, want %d", got, size, want)
		}
		calendar, shop, products := w.fetchedBelow("/calendar"), w.fetchedBelow("/shop/?"), w.fetchedBelow("/shop/product")
		t.Log(calendar, shop)
		if calendar > 2500 || shop > 2500 || products != 100 {
			t.Errorf("%d requests for the calendar, %d for filters, and %d products", calendar, shop, products)
		}
	}
}

func TestTablesAreWholeThoughEmptyOnesFollowWithoutEnd(t *testing.T) {
	const tables = 1500
	w := newWeb(t, nil)
	w.generate(func(r *http.Request) string {
		page, text := number(r, "page"), "No results"
		if page < tables {
			text = fmt.Sprint("Totals: ", page*page)
		}
		return linking(fmt.Sprint("Page ", page, ". ", text), fmt.Sprint("/?page=", page+1))
	})
	w.crawl("/")
	w.wantNote("nothing new")
	if pages := len(w.indexed()); pages < tables || pages > tables+1000 {
		t.Errorf("%d pages", pages)
	}
}

func TestLongChainOfArticlesIsWhole(t *testing.T) {
	t.Parallel()
	w := newWeb(t, nil)
	w.generate(func(r *http.Request) string {
		return linking("About "+spelled(number(r, "id")), fmt.Sprint("/?view=article&lang=en&id=", min(number(r, "id")+1, 7000)))
	})
	w.crawl("/")
	if w.wantNote(""); len(w.indexed()) != 7001 {
		t.Errorf("%d pages", len(w.indexed()))
	}
}

func TestNoTrapOrLimitRemovesALivePage(t *testing.T) {
	w := newWeb(t, map[string]string{"/": linking("home", "?n=0")})
	for n := range 1100 {
		w.page(fmt.Sprint("/?n=", n), linking("No results", fmt.Sprint("?n=", min(n+1, 1099))))
	}
	w.options.IgnoreTraps = true
	w.crawl("/")
	w.options.IgnoreTraps = false
	w.handle("/?n=1050", status(404))
	w.crawl("/")
	if w.wantPage("/?n=1050", source.Failed, "404"); len(w.indexed()) != 1100 {
		t.Errorf("%d pages, want 1100", len(w.indexed()))
	}

	w = newWeb(t, map[string]string{"/": linking("home", "a"), "/hub": linking("hub", "a"), "/a": "a"})
	w.options.MaxDepth = new(1)
	w.crawl("/")
	w.page("/", linking("home", "hub"))
	w.crawl("/")
	w.wantIndexed("/ /hub /a")
}
