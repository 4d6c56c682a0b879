package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// writeBookmarks writes a browser's export, from pairs of a URL and its title.
func writeBookmarks(t *testing.T, path string, pairs ...string) {
	export := "<!DOCTYPE NETSCAPE-Bookmark-file-1>\n<DL><p>\n"
	for i := 0; i < len(pairs); i += 2 {
		export += fmt.Sprintf("<DT><A HREF=%q>%s</A>\n", pairs[i], pairs[i+1])
	}
	if err := os.WriteFile(path, []byte(export+"</DL><p>\n"), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestBookmarksAreFetchedAndOutliveTheirLinks(t *testing.T) {
	c, file := newCrawler(t), filepath.Join(t.TempDir(), "bookmarks.html")
	var dead, parked atomic.Bool
	var downloads atomic.Int32
	other := serveHTML(t, func(w http.ResponseWriter, r *http.Request) string {
		if r.Header.Get("Authorization") != "" || r.URL.Path == "/private" {
			t.Errorf("another host got %s with %v", r.URL, r.Header)
		}
		switch r.URL.Path {
		case "/robots.txt":
			return "User-agent: *\nDisallow: /private"
		case "/sale":
			return "<p>This domain is for sale"
		}
		if w.Header().Set("Etag", `"1"`); r.Header.Get("If-None-Match") != "" {
			w.WriteHeader(http.StatusNotModified)
			return " "
		}
		downloads.Add(1)
		return "<title>Newts</title><p>newt <a href=/private>more</a>"
	}).URL
	site := serveHTML(t, func(w http.ResponseWriter, r *http.Request) string {
		switch _, password, _ := r.BasicAuth(); {
		case r.URL.Path == "/otter" && !dead.Load():
			return "<title>Otters</title><p>They swim in rivers. <a href=/linked>more</a>"
		case r.URL.Path == "/moved" && password == "pa55w0rd" && parked.Load():
			return redirectTo(other+"/sale")(w, r)
		case r.URL.Path == "/moved" && password == "pa55w0rd":
			return redirectTo(other+"/newt")(w, r)
		case r.URL.Path == "/sly":
			return redirectTo(other+"/private")(w, r)
		case r.URL.Path == "/linked":
			t.Error("a link was followed")
		}
		return ""
	}).URL
	marks := []string{site + "/otter#top", "Weasel cousins", strings.Replace(site, "//", "//ann:pa55w0rd@", 1) + "/moved", "Pond",
		site + "/gone", "Dodo recipes", site + "/sly", "Sly", "javascript:go()", "Tool"}
	writeBookmarks(t, file, marks...)

	c.run(true, "1 page", "index", filepath.Dir(file))
	if downloads.Load() > 0 {
		t.Error("a file that lies in a folder was fetched from")
	}
	c.run(true, "", "remove", filepath.Dir(file))
	c.run(true, "4 pages", "index", "--bookmarks", file)
	for word, path := range map[string]string{"rivers": "/otter", "weasel": "/otter", "newt": "/moved", "dodo": "/gone"} {
		c.run(true, `"url":"`+site+path+`"`, "search", "--json", word)
	}
	c.run(true, "404 Not Found; it is found by its bookmark's title", "status", file)
	c.run(true, "robots.txt", "status", site+"/sly")
	c.run(true, "only its bookmark's title", "status", site+"/gone")
	if c.run(true, "0 added, 0 changed, 0 removed", "index"); downloads.Load() != 1 {
		t.Errorf("%d downloads of a page that has not changed", downloads.Load())
	}

	dead.Store(true)
	parked.Store(true)
	for range 2 {
		c.run(true, "2 earlier copies", "index", file)
	}
	c.wantFound("rivers", 1)
	c.wantFound("newt", 1)

	parked.Store(false)
	writeBookmarks(t, file, marks[2], "Salamander")
	c.run(true, "1 changed, 2 removed", "index")
	c.wantFound("salamander", 1)
	if strings.Contains(c.said.String(), "pa55w0rd") {
		t.Error("the password is in the output")
	}
	c.run(false, "--header is for a site", "index", "--bookmarks", file, "--header", "Cookie: a=b")
}

func TestBookmarksAreGuardedAndPaced(t *testing.T) {
	const delay = 20 * time.Millisecond
	c, file := newCrawler(t), filepath.Join(t.TempDir(), "list.txt")
	var mu sync.Mutex
	var list strings.Builder
	down := false
	for host := range 3 {
		site := serveHTML(t, func(w http.ResponseWriter, r *http.Request) string {
			mu.Lock()
			defer mu.Unlock()
			switch {
			case r.URL.Path == "/robots.txt":
				return fmt.Sprint("User-agent: *\nCrawl-delay: ", delay.Seconds())
			case down:
				return signInForm(w, r)
			}
			return "<p>genuine " + essay(100*host+len(r.URL.Path), 30)
		}).URL
		for page := range 5 {
			fmt.Fprintln(&list, site+"/"+strings.Repeat("a", page))
		}
	}
	if err := os.WriteFile(file, []byte(list.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	began := time.Now()
	if c.run(true, "15 pages", "index", "--bookmarks", file); time.Since(began) < 5*delay {
		t.Errorf("six requests to a host in %v", time.Since(began))
	}
	mu.Lock()
	down = true
	mu.Unlock()
	c.wantRefusal(file)
}
