package main

import (
	"bytes"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
)

func TestCredentialsAreNeverKept(t *testing.T) {
	const password, token = "pa55w0rd", "t0k3nvalue"
	basic := base64.StdEncoding.EncodeToString([]byte("ann:" + password))
	c := newCrawler(t)
	other := serveHTML(t, func(_ http.ResponseWriter, r *http.Request) string {
		t.Errorf("another origin was asked for %s", r.URL)
		return ""
	})
	site := serveHTML(t, func(w http.ResponseWriter, r *http.Request) string {
		switch {
		case r.Header.Get("Authorization") != "Basic "+basic || r.Header.Get("X-Token") != token:
			w.WriteHeader(http.StatusUnauthorized)
			return "who are you?"
		case r.URL.Path == "/away":
			http.Redirect(w, r, other.URL, http.StatusFound)
			return "moved"
		case r.URL.Path == "/":
			return fmt.Sprintf("<p>beaver <a href=away>1</a> <a href='http://ann:%s@%s/lost'>2</a>", password, r.Host)
		}
		return ""
	}).URL
	private := strings.Replace(site, "//", "//ann:"+password+"@", 1)

	c.run(false, "credentials are needed", "index", site)
	c.run(false, "refused", "index", private)
	c.run(true, "1 page", "index", private, "--header", "X-Token: "+token)
	c.run(false, "credentials", "index")
	c.run(true, "beaver", "search", "beaver")
	c.run(true, site, "status")

	written := c.said.Bytes()
	files, err := filepath.Glob(filepath.Join(c.index, "*"))
	if err != nil || len(files) == 0 {
		t.Fatalf("no index files: %v", err)
	}
	for _, name := range files {
		content, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		written = append(written, content...)
	}
	for _, secret := range []string{password, token, basic} {
		if bytes.Contains(written, []byte(secret)) {
			t.Errorf("%s is in the index or the output", secret)
		}
	}
}

func TestStoredLinksHaveNoSessionOrPassword(t *testing.T) {
	var visits atomic.Int32
	site := serveHTML(t, func(_ http.ResponseWriter, r *http.Request) string {
		return fmt.Sprintf("<p>Page %s. <a href='http://ann:secret@%s/?id=2&PHPSESSID=s%d#top'>next</a>", r.FormValue("id"), r.Host, visits.Add(1))
	}).URL
	c := newCrawler(t)
	c.run(true, "2 pages", "index", site)
	c.run(true, "[next]("+site+"/?id=2#top)", "show", site)
	c.run(true, "0 added, 0 changed", "index")
}

// Host names need a proxy to stay on loopback.
func TestCrawlFollowsTheStartURLToWWW(t *testing.T) {
	c := newCrawler(t)
	proxy := serveHTML(t, func(w http.ResponseWriter, r *http.Request) string {
		if r.Header.Get("X-Token") != "" && r.Host != "example.test" {
			t.Errorf("the header went to %s", r.Host)
		}
		switch r.Host + r.URL.Path {
		case "example.test/":
			http.Redirect(w, r, "http://www.example.test/docs/", http.StatusMovedPermanently)
		case "old.test/":
			http.Redirect(w, r, "http://new.test/", http.StatusMovedPermanently)
		case "www.example.test/docs/", "www.example.test/docs/a", "www.example.test/blog":
		default:
			return ""
		}
		return "<p>" + r.URL.Path + " <a href=/docs/a>1</a> <a href=/blog>2</a>"
	})
	address := url.URL{Scheme: "http", User: url.UserPassword("ann", "pr0xypass"), Host: proxy.Listener.Addr().String()}
	c.env = []string{"HTTP_PROXY=" + address.String(), "http_proxy=" + address.String(), "NO_PROXY=", "no_proxy="}
	c.run(true, "2 pages", "index", "http://example.test/", "--header", "X-Token: t")
	c.run(true, "http://www.example.test/docs/a", "search", "--json", "docs")
	c.run(false, "index http://new.test/", "index", "http://old.test/")

	proxy.Close()
	c.run(false, "the proxy cannot be reached", "index", "http://old.test/")
	if strings.Contains(c.said.String(), "pr0xypass") {
		t.Errorf("the proxy's password is in the output:\n%s", &c.said)
	}
}

func TestCrawlFollowsTheStartURLToHTTPS(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("SSL_CERT_FILE is not read")
	}
	c := newCrawler(t)
	secure := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "<p>at %s <a href='http://%s/old'>a link from before https</a>", r.URL.Path, r.Host)
	}))
	secure.EnableHTTP2, secure.Config.ErrorLog = true, log.New(io.Discard, "", 0)
	secure.StartTLS()
	defer secure.Close()
	plain := serveHTML(t, func(w http.ResponseWriter, r *http.Request) string {
		if r.URL.Path != "/" {
			return ""
		}
		http.Redirect(w, r, secure.URL, http.StatusMovedPermanently)
		return "moved"
	})
	c.run(false, "certificate", "index", plain.URL)

	roots := filepath.Join(t.TempDir(), "roots.pem")
	if err := os.WriteFile(roots, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: secure.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	c.env = []string{"SSL_CERT_FILE=" + roots}
	c.run(true, "2 pages", "index", plain.URL)
	c.run(true, secure.URL+"/old", "search", "--json", "old")
}
