package lab

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"websearch/internal/fetch"
)

// load returns the warnings and then the words of each page, with SITE for the server's address.
func load(t *testing.T, handler http.HandlerFunc, list string) string {
	server, client := httptest.NewServer(handler), fetch.New(fetch.Options{})
	defer server.Close()
	defer client.Close()
	host := server.Listener.Addr().String()
	inFolder(t, map[string]string{"urls": strings.ReplaceAll(list, "SITE", host), "own.html": "private"})

	var out strings.Builder
	loader := Loader{client, func(warning string) { fmt.Fprintln(&out, warning) }}
	pages, err := summarize(t.Context(), loader, "urls", wordList)
	if err != nil {
		t.Fatal(err)
	}
	for _, page := range pages {
		fmt.Fprintln(&out, page.entry, page.words)
	}
	return strings.ReplaceAll(out.String(), host, "SITE")
}

func TestPagesAreFetchedTogetherAndKeptInOrder(t *testing.T) {
	secondAsked := make(chan struct{})
	got := load(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/first" {
			<-secondAsked
		} else {
			close(secondAsked)
		}
		fmt.Fprint(w, r.URL.Path)
	}, "SITE/first\nSITE/second")
	if want := "SITE/first [first]\nSITE/second [second]\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestARepeatedEntryIsKept(t *testing.T) {
	if got, want := load(t, http.NotFound, "own.html\nown.html"), "own.html [private]\nown.html [private]\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAURLWithinAnEntryIsNotItsScheme(t *testing.T) {
	got := load(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "tea") }, "SITE/web/http://a.test\nSITE?to=http://a.test")
	if want := "SITE/web/http://a.test [tea]\nSITE?to=http://a.test [tea]\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRedirectsAndFailures(t *testing.T) {
	got := load(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/moved":
			http.Redirect(w, r, "page", http.StatusMovedPermanently)
		case "/loop":
			http.Redirect(w, r, "loop", http.StatusFound)
		case "/local":
			path, _ := filepath.Abs("own.html")
			http.Redirect(w, r, "file://"+filepath.ToSlash(path), http.StatusFound)
		case "/image":
			fmt.Fprint(w, "GIF89a")
		default:
			user, _, _ := r.BasicAuth()
			w.Header().Set("Content-Type", "text/html; charset=windows-1251")
			fmt.Fprint(w, "\xf7\xe0\xe9 ", user)
		}
	}, "SITE/moved\nSITE/loop\nSITE/local\nSITE/image 3\nftp://SITE/\nhttp://me@SITE/moved\nfile://own.html")
	want := `urls:2: SITE/loop is left out: more than 10 redirects
urls:3: SITE/local is left out: it redirects to something other than an http or https URL
urls:4: SITE/image is left out: it is image/gif, not text
urls:4: 3 is left out: it is a number, and this engine takes no hop limits
urls:5: ftp://SITE/ is left out: it is not a valid http or https URL
SITE/moved [чай]
http://me@SITE/moved [чай me]
file://own.html [private]
`
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
