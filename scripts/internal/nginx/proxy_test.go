package nginx

import (
	"context"
	"errors"
	"fmt"
	"html"
	"io"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"websearch/internal/cli"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// serveBehindNginx returns the link that `webSearch serve` prints for a proxy that has it at /docs/search/.
func serveBehindNginx(t *testing.T, index, upstreamPath string) string {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	upstream := free.Addr().String()
	proxy, err := StartWith(t.TempDir(), fmt.Sprintf("location /docs/search/ { proxy_pass http://%s%s; } location / { return 404; }", upstream, upstreamPath))
	check(t, free.Close())
	if errors.Is(err, ErrNotInstalled) && os.Getenv("CI") == "" {
		t.Skip(err)
	}
	check(t, err)
	t.Cleanup(proxy.Stop)

	output, out := io.Pipe()
	go func() {
		defer out.Close()
		cli.Run(t.Context(), []string{"webSearch", "serve", "--index", index, "--listen", upstream, "--url", proxy.URL + "docs/search/"}, cli.Streams{Out: out, Err: out})
	}()
	t.Cleanup(func() { _, _ = io.Copy(io.Discard, output) }) // until it has stopped
	greeting := make([]byte, 1<<10)
	n, _ := output.Read(greeting)
	link := regexp.MustCompile(` for (\S+)`).FindSubmatch(greeting[:n])
	if link == nil {
		t.Fatalf("it printed %q", greeting[:n])
	}
	return string(link[1])
}

type visitor struct {
	t      *testing.T
	client *http.Client
}

// ask returns the body of an answer that, after any redirects, must have this status.
func (v visitor) ask(status int, method, address, form string) string {
	v.t.Helper()
	request, err := http.NewRequest(method, address, strings.NewReader(form))
	check(v.t, err)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := v.client.Do(request)
	check(v.t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != status {
		v.t.Fatalf("%s: %s, want %d (%v)", address, response.Status, status, err)
	}
	return string(body)
}

func TestServeWorksBelowAPathOfAProxy(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("WEBSEARCH_TOKEN", "") // which restores it afterwards
	check(t, os.Unsetenv("WEBSEARCH_TOKEN"))
	pages, index := t.TempDir(), t.TempDir()
	check(t, os.WriteFile(filepath.Join(pages, "heron.html"), []byte(`<title>Heron</title><p>It waits all day for a <a href="fish.html">meal</a> to swim by.`), 0o600))
	check(t, os.WriteFile(filepath.Join(pages, "fish.html"), []byte(`<title>Fish</title><p>A stickleback.`), 0o600))
	if status := cli.Run(context.Background(), []string{"webSearch", "index", "--index", index, pages}, cli.Streams{Out: io.Discard, Err: io.Discard}); status != 0 {
		t.Fatalf("indexing ended with %d", status)
	}

	for name, upstreamPath := range map[string]string{"that takes the path off": "/", "that passes it on": ""} {
		t.Run(name, func(t *testing.T) {
			link := serveBehindNginx(t, index, upstreamPath)
			base, _, _ := strings.Cut(link, "?")
			jar, err := cookiejar.New(nil)
			check(t, err)
			v := visitor{t, &http.Client{Jar: jar, Transport: &http.Transport{DisableKeepAlives: true}}}
			v.ask(401, "GET", base+"?q=waits", "")
			v.ask(200, "GET", link, "")

			// Every address on every page must stay below the path, and answer.
			host := strings.TrimSuffix(base, "/docs/search/")
			addresses := regexp.MustCompile(`(?:href|src|role="search" action)="([^"#]+)`)
			queue, seen, everything := []string{"/docs/search/?q=waits", "/docs/search/api/search?q=waits"}, map[string]bool{}, ""
			for ; len(queue) > 0; queue = queue[1:] {
				body := v.ask(200, "GET", host+queue[0], "")
				everything += body
				if strings.Contains(queue[0], "/original/") { // its links are its own
					continue
				}
				for _, found := range addresses.FindAllStringSubmatch(body, -1) {
					if next := html.UnescapeString(found[1]); !seen[next] {
						seen[next], queue = true, append(queue, next)
					}
				}
			}
			for _, want := range []string{"A stickleback.", `href="fish.html"`, `"count":1`, `template="` + base + `?q={searchTerms}"`} {
				if !strings.Contains(everything, want) {
					t.Errorf("no page had %s", want)
				}
			}
			if elsewhere, _ := url.Parse(host + "/docs/"); len(jar.Cookies(elsewhere)) > 0 {
				t.Error("the cookie is sent to the rest of the host")
			}
			v.ask(401, "POST", base+"sign-out", "")
			_, token, _ := strings.Cut(link, "token=")
			v.ask(200, "POST", base+"?q=waits", "token="+token)
		})
	}
}
