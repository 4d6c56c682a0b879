package main

import (
	"bufio"
	"encoding/json"
	"html"
	"io"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"runtime"
	"strings"
	"syscall"
	"testing"
)

// serveRig runs `webSearch serve` on an index and a home directory of its own.
type serveRig struct{ *testing.T }

func newServeRig(t *testing.T) serveRig {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no signals to send")
	}
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("WEBSEARCH_INDEX", filepath.Join(t.TempDir(), "index"))
	t.Setenv("GORACE", "atexit_sleep_ms=0")
	t.Setenv("WEBSEARCH_TOKEN", "") // which restores it afterwards
	r := serveRig{t}
	r.must(os.Unsetenv("WEBSEARCH_TOKEN"))
	return r
}

func (r serveRig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r serveRig) indexHeron() {
	pages := r.TempDir()
	r.must(os.WriteFile(filepath.Join(pages, "a.html"), []byte("<title>A &lt;b&gt;</title><p>The heron waits."), 0o600))
	r.must(exec.Command("webSearch", "index", pages).Run())
}

type runningServer struct {
	greeting   string
	link, base string // the first address that it printed, with and without any token
	stop       func(syscall.Signal) (stderr string)
}

func (r serveRig) start(args ...string) runningServer {
	r.Helper()
	var stderr strings.Builder
	server := exec.CommandContext(r.Context(), "webSearch", append([]string{"serve", "--listen", "0"}, args...)...)
	server.Stderr = &stderr
	out, err := server.StdoutPipe()
	r.must(err)
	r.must(server.Start())
	r.Cleanup(func() { _ = server.Wait() }) // the context has ended it
	lines := bufio.NewReader(out)
	_, _ = lines.Peek(1)
	greeting, _ := lines.Peek(lines.Buffered()) // it is written at once
	address := regexp.MustCompile(`^Serving at ((http://[^/]+/)\S*)`).FindStringSubmatch(string(greeting))
	if address == nil {
		r.Fatalf("it printed %q", greeting)
	}
	return runningServer{string(greeting), address[1], address[2], func(signal syscall.Signal) string {
		r.must(server.Process.Signal(signal))
		r.must(server.Wait())
		return stderr.String()
	}}
}

// newVisitor returns a client that keeps cookies.
func (r serveRig) newVisitor() *http.Client {
	jar, err := cookiejar.New(nil)
	r.must(err)
	return &http.Client{Jar: jar, Transport: &http.Transport{DisableKeepAlives: true}}
}

func (r serveRig) get(visitor *http.Client, address string, status int) string {
	r.Helper()
	response, err := visitor.Get(address)
	r.must(err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	r.must(err)
	if response.StatusCode != status {
		r.Fatalf("%s: %s, want %d:\n%s", address, response.Status, status, body)
	}
	return string(body)
}

func TestServeAnswersAsSearchDoesAndStopsCleanly(t *testing.T) {
	const token = "0123456789abcdef"
	r := newServeRig(t)
	t.Setenv("WEBSEARCH_TOKEN", token+"\r\n")
	r.indexHeron()
	printed, err := exec.Command("webSearch", "search", "--json", "--top", "3", "heron waist").Output()
	r.must(err)
	var want, got struct{ Results []map[string]any }
	r.must(json.Unmarshal(printed, &want))

	for _, c := range []struct {
		listen, host string
		signal       syscall.Signal
	}{{"0", "127.0.0.1", syscall.SIGINT}, {"[::1]:0", "[::1]", syscall.SIGTERM}, {"http://127.0.0.1:0/", "127.0.0.1", syscall.SIGTERM}} {
		t.Run(c.listen, func(t *testing.T) {
			probe, err := net.Listen("tcp", c.host+":0")
			if err != nil {
				t.Skip(err)
			}
			probe.Close()
			r := serveRig{t}
			s := r.start("--listen", c.listen)
			if !strings.HasPrefix(s.base, "http://"+c.host+":") || s.greeting != "Serving at "+s.base+" (with a token)\n" {
				t.Errorf("it printed %q", s.greeting)
			}
			search := s.base + "api/search?top=3&q=heron+waist&token="
			r.get(r.newVisitor(), search, http.StatusUnauthorized)
			r.must(json.Unmarshal([]byte(r.get(r.newVisitor(), search+token, http.StatusOK)), &got))
			if len(got.Results) != 1 || !reflect.DeepEqual(got, want) {
				t.Errorf("it answered %v; search prints %v", got, want)
			}
			if said := s.stop(c.signal); said != "" {
				t.Errorf("it said %q", said)
			}
		})
	}
}

func TestServeIsPrivateByDefault(t *testing.T) {
	r := newServeRig(t)
	owner, stranger := r.newVisitor(), r.newVisitor()
	first := r.start()
	r.get(owner, first.link, http.StatusOK) // before there is an index
	r.indexHeron()
	for _, path := range []string{"", "?q=heron", "api/search?q=heron", "page?url=x"} {
		r.get(stranger, first.base+path, http.StatusUnauthorized)
	}

	// A server of another index has a token of its own, and the owner can use both at once.
	other := r.start("--index", filepath.Join(t.TempDir(), "other"))
	r.get(stranger, strings.Replace(first.link, first.base, other.base, 1), http.StatusUnauthorized)
	r.get(owner, other.link, http.StatusOK)
	r.get(owner, first.base+"api/search?q=heron", http.StatusOK)

	first.stop(syscall.SIGTERM)
	again := r.start("--listen", first.base)
	if again.link != first.link {
		t.Errorf("the link changed from %s to %s", first.link, again.link)
	}
	r.get(owner, again.base+"api/search?q=heron", http.StatusOK)
	again.stop(syscall.SIGTERM)

	_, file, _ := strings.Cut(strings.TrimSpace(again.greeting), "kept in ")
	isPrivate := func() {
		t.Helper()
		if info, err := os.Stat(file); err != nil || info.Mode().Perm() != 0o600 {
			t.Errorf("the token's file is %v, %v", info, err)
		}
	}
	isPrivate()
	r.must(os.Chmod(file, 0o644)) // others may have read it, so it is replaced
	r.get(owner, r.start("--listen", first.base).base, http.StatusUnauthorized)
	isPrivate()
}

func TestServeGivesOriginalsUntilSigningOut(t *testing.T) {
	r := newServeRig(t)
	r.indexHeron()
	owner, copier := r.newVisitor(), r.newVisitor()
	first := r.start()
	link := regexp.MustCompile(`original/[^"]+`).FindString(r.get(owner, first.link+"&q=heron", http.StatusOK))
	link = html.UnescapeString(link)
	base, err := url.Parse(first.base)
	r.must(err)
	copier.Jar.SetCookies(base, owner.Jar.Cookies(base))
	if file := r.get(copier, first.base+link, http.StatusOK); !strings.HasPrefix(file, "<title>A &lt;b") {
		t.Errorf("%s is %q", link, file)
	}

	response, err := owner.PostForm(first.base+"sign-out", nil)
	r.must(err)
	response.Body.Close()
	first.stop(syscall.SIGTERM)
	r.get(copier, r.start("--listen", first.base).base+link, http.StatusUnauthorized)
	r.get(owner, r.start("--public").base+link, http.StatusNotFound)
}

func TestServeStaysPrivateWithNowhereToKeepAToken(t *testing.T) {
	r := newServeRig(t)
	t.Setenv("HOME", "")
	s := r.start()
	r.get(r.newVisitor(), s.base, http.StatusUnauthorized)
	r.get(r.newVisitor(), s.link, http.StatusOK)
	if said := s.stop(syscall.SIGTERM); !strings.Contains(said, "lasts until the server stops") {
		t.Errorf("it said %q", said)
	}
}
