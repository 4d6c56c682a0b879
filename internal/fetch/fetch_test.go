package fetch

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func serve(t *testing.T, options Options, handler http.HandlerFunc) (*Client, *url.URL) {
	server, client := httptest.NewServer(handler), New(options)
	t.Cleanup(server.Close)
	t.Cleanup(client.Close)
	return client, &url.URL{Scheme: "http", Host: server.Listener.Addr().String()}
}

func TestHeadersGoBothWays(t *testing.T) {
	client, address := serve(t, Options{}, func(w http.ResponseWriter, r *http.Request) {
		user, password, _ := r.BasicAuth()
		w.Header().Set("Location", "http://%zz/")
		w.WriteHeader(http.StatusFound)
		fmt.Fprint(w, r.UserAgent(), " ", r.Header.Get("If-None-Match"), " ", user, ":", password)
	})
	address.User = url.UserPassword("u", "p")
	response, err := client.Get(t.Context(), Request{URL: address, Header: http.Header{"If-None-Match": {"tag"}}})
	if err != nil {
		t.Fatal(err)
	}
	if response.Status != http.StatusFound || response.Header.Get("Location") != "http://%zz/" ||
		string(response.Body) != UserAgent()+" tag u:p" {
		t.Errorf("got %d %v %q", response.Status, response.Header, response.Body)
	}
}

func TestConnectionAndBufferAreReused(t *testing.T) {
	client, address := serve(t, Options{}, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Peer", r.RemoteAddr)
		fmt.Fprint(w, "body")
	})
	buffer, peers := make([]byte, 100), map[string]bool{}
	for i := range 6 {
		want := i%2 == 0
		response, err := client.Get(t.Context(), Request{URL: address, Buffer: buffer, WantBody: func(*Response) bool { return want }})
		if err != nil {
			t.Fatal(err)
		}
		if response.Declined == want || (len(response.Body) > 0) != want || want && &response.Body[0] != &buffer[0] {
			t.Errorf("wanted the body: %v; got %+v", want, response)
		}
		peers[response.Header.Get("Peer")] = true
	}
	if len(peers) != 1 {
		t.Errorf("%d connections, want 1", len(peers))
	}
}

func TestHTTPS(t *testing.T) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.Proto) }))
	server.EnableHTTP2 = true
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	request := Request{URL: &url.URL{Scheme: "https", Host: server.Listener.Addr().String()}}

	if _, err := New(Options{}).Get(t.Context(), request); err == nil {
		t.Error("an unknown certificate was accepted")
	}
	client := New(Options{})
	defer client.Close()
	client.transport.TLSClientConfig = server.Client().Transport.(*http.Transport).TLSClientConfig
	if response, err := client.Get(t.Context(), request); err != nil || string(response.Body) != "HTTP/2.0" {
		t.Errorf("got %+v, %v", response, err)
	}
}

func TestSizeLimitIsOnDecodedBytes(t *testing.T) {
	const limit = 100_000
	for _, size := range []int{0, limit, limit + 1, 20 * limit} {
		client, address := serve(t, Options{MaxBytes: limit}, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Encoding", "gzip")
			zipped := gzip.NewWriter(w)
			defer zipped.Close()
			fmt.Fprint(zipped, strings.Repeat("a", size))
		})
		response, err := client.Get(t.Context(), Request{URL: address})
		if errors.Is(err, ErrTooLarge) != (size > limit) || !bytes.Equal(response.Body, bytes.Repeat([]byte("a"), min(size, limit))) {
			t.Errorf("%d bytes: got %d, %v", size, len(response.Body), err)
		}
	}
}

func TestDeadlineCoversHeadersAndBody(t *testing.T) {
	for _, sendHeaders := range []bool{false, true} {
		client, address := serve(t, Options{Timeout: 100 * time.Millisecond}, func(w http.ResponseWriter, r *http.Request) {
			if sendHeaders {
				w.(http.Flusher).Flush()
			}
			<-r.Context().Done()
		})
		if _, err := client.Get(t.Context(), Request{URL: address}); !errors.Is(err, ErrTimeout) {
			t.Errorf("got %v", err)
		}
	}
}

func TestFile(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "page")
	if err := os.WriteFile(path, []byte("12345"), 0o600); err != nil {
		t.Fatal(err)
	}
	if body, err := New(Options{}).File(path); string(body) != "12345" || err != nil {
		t.Errorf("got %q, %v", body, err)
	}
	if body, err := New(Options{MaxBytes: 3}).File(path); string(body) != "123" || !errors.Is(err, ErrTooLarge) {
		t.Errorf("over the limit: got %q, %v", body, err)
	}
	for _, path := range []string{dir, path + "-absent"} {
		if _, err := New(Options{}).File(path); err == nil {
			t.Errorf("%s was read", path)
		}
	}
}

func TestFilePath(t *testing.T) {
	for address, want := range map[string]string{
		"file:///a/b%20c.html?q#f": "/a/b c.html",
		"FILE://localhost/100%":    "/100%",
		"file:/a":                  "/a",
		"file://pages/a.html":      "pages/a.html",
		"http://a.test/file:///a":  "",
	} {
		if got, ok := FilePath(address); got != filepath.FromSlash(want) || ok != (want != "") {
			t.Errorf("%s: got %q, %v", address, got, ok)
		}
	}
}
