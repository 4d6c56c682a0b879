package web

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"
	"golang.org/x/net/html"

	"websearch/internal/format/pdf"
	"websearch/internal/index"
	"websearch/internal/indexer"
	"websearch/internal/search"
	"websearch/internal/search/local"
)

func TestMain(m *testing.M) {
	if pdf.IsChild() {
		pdf.Serve(os.Stdin, os.Stdout)
		return
	}
	goleak.VerifyTestMain(m, goleak.Cleanup(func(status int) {
		pdf.Close()
		os.Exit(status)
	}))
}

const hostile = `<img src=x onerror="window.hacked=1"><script>window.hacked=1</script> & "'`

// A site is a real index behind a real server.
type site struct {
	*httptest.Server
	t        *testing.T
	dir      string // holds the sources and the index
	indexDir string
}

// newSite serves an index that does not exist yet. wrap may put something in front of its engine.
func newSite(t *testing.T, options Options, wrap func(search.Engine) search.Engine) *site {
	s := &site{t: t, dir: t.TempDir()}
	s.indexDir = filepath.Join(s.dir, "secret-index")
	open := local.New
	if options.Public {
		open = local.NewPublic
	}
	engine := search.New(open(s.indexDir))
	if wrap != nil {
		engine = wrap(engine)
	}
	s.Server = httptest.NewServer(NewHandler(engine, options))
	s.Client().CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	t.Cleanup(func() {
		s.Close()
		engine.Close()
	})
	return s
}

// stock adds two sources: "birds" has file:// pages, and "manual" has pages under baseURL.
func (s *site) stock(baseURL string) *site {
	birds := map[string]string{
		"heron.html": "<title>Heron</title><h1>Heron</h1>" +
			strings.Repeat("<p>It stands very still and waits for a long time.</p>", 80) +
			"<h2 id=food>Feeding</h2><p>The heron eats sticklebacks at dawn.</p><pre>a  &lt;b&gt;\n  sticklebacks</pre>",
		"hostile.html": "<title>" + html.EscapeString(hostile) + "</title><h2>" + html.EscapeString(hostile) + " cuckoo</h2><p>A cuckoo " + html.EscapeString(hostile),
		"train.html":   "<title>Train</title><p>東京から新幹線で行きます。",
	}
	for i := range 23 {
		birds[fmt.Sprintf("gull%d.html", i)] = fmt.Sprintf("<title>Gull %d</title><p>Seabird number %d lives by the harbour.", i, i)
	}
	s.add("birds", "", birds)
	s.add("manual", baseURL, map[string]string{"setup.html": "<title>Setup</title><h2 id=steps>Steps</h2><p>Begin the installation near the harbour."})
	return s
}

func stockedSite(t *testing.T, options Options) *site {
	return newSite(t, options, nil).stock("https://docs.example.org/")
}

// add writes pages into a folder, and indexes it.
func (s *site) add(folder, baseURL string, pages map[string]string) {
	s.t.Helper()
	s.write(folder, pages)
	s.index(s.path(folder), func(job *indexer.Job) { job.Options.BaseURL = baseURL })
}

func (s *site) write(folder string, files map[string]string) {
	s.t.Helper()
	for name, content := range files {
		path := filepath.Join(s.path(folder), name)
		check(s.t, os.MkdirAll(filepath.Dir(path), 0o700))
		check(s.t, os.WriteFile(path, []byte(content), 0o600))
	}
}

func (s *site) index(location string, adjust func(*indexer.Job)) {
	s.t.Helper()
	job := indexer.Job{Progress: func(indexer.Step, int, int) {}}
	job.Location = location
	adjust(&job)
	writer, err := index.OpenWriter(s.indexDir)
	check(s.t, err)
	_, err = indexer.Run(context.Background(), writer, job)
	check(s.t, err)
	check(s.t, writer.Close())
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type reply struct {
	t      *testing.T
	path   string
	status int
	header http.Header
	body   string
}

// get takes headers as pairs of a name and a value.
func (s *site) get(path string, headers ...string) reply {
	s.t.Helper()
	return s.send(http.MethodGet, path, "", headers...)
}

// await asks for a page until it has some text, as the server takes a moment to see a refresh.
func (s *site) await(path, text string) reply {
	s.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(20 * time.Millisecond) {
		if r := s.get(path); strings.Contains(r.body, text) || time.Now().After(deadline) {
			return r.is(r.status, text)
		}
	}
}

func (s *site) send(method, path, body string, headers ...string) reply {
	s.t.Helper()
	path, _, _ = strings.Cut(path, "#")
	request, err := http.NewRequest(method, s.URL+path, strings.NewReader(body))
	check(s.t, err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := s.Client().Do(request)
	check(s.t, err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	check(s.t, err)
	return reply{s.t, path, response.StatusCode, response.Header, string(content)}
}

func (r reply) is(status int, parts ...string) reply {
	r.t.Helper()
	if r.status != status {
		r.t.Fatalf("%.100s: status %d, want %d:\n%.2000s", r.path, r.status, status, r.body)
	}
	for _, part := range parts {
		if !strings.Contains(r.body, part) {
			r.t.Errorf("%.100s lacks %q:\n%s", r.path, part, r.body)
		}
	}
	return r
}

func (r reply) lacks(parts ...string) reply {
	r.t.Helper()
	for _, part := range parts {
		if strings.Contains(r.body, part) {
			r.t.Errorf("%.100s has %q:\n%s", r.path, part, r.body)
		}
	}
	return r
}

// link returns where the first link with this text leads, or "".
func (r reply) link(text string) string {
	r.t.Helper()
	page, err := html.Parse(strings.NewReader(r.body))
	check(r.t, err)
	for node := range page.Descendants() {
		if node.Data == "a" && textOf(node) == text {
			return attribute(node, "href")
		}
	}
	return ""
}

// firstResult returns where the first result's title leads.
func (r reply) firstResult() string {
	r.t.Helper()
	found := regexp.MustCompile(`<h2 dir="auto"><a href="([^"]+)"`).FindStringSubmatch(r.body)
	if found == nil {
		r.t.Fatalf("%s has no result:\n%s", r.path, r.body)
	}
	return html.UnescapeString(found[1])
}

func attribute(node *html.Node, key string) string {
	for _, a := range node.Attr {
		if a.Key == key {
			return a.Val
		}
	}
	return ""
}

func textOf(node *html.Node) (text string) {
	for child := range node.Descendants() {
		if child.Type == html.TextNode {
			text += child.Data
		}
	}
	return text
}

// hooked is an engine that calls a function before each search.
type hooked struct {
	search.Engine
	before func(context.Context, search.Request) error
}

func (h hooked) Search(ctx context.Context, request search.Request) (*search.Response, error) {
	if err := h.before(ctx, request); err != nil {
		return nil, err
	}
	return h.Engine.Search(ctx, request)
}

func hook(before func(context.Context, search.Request) error) func(search.Engine) search.Engine {
	return func(engine search.Engine) search.Engine { return hooked{engine, before} }
}
