package opensearch

import (
	"bufio"
	"html"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

type binary struct {
	t    *testing.T
	path string
}

func buildBinary(t *testing.T) binary {
	path := filepath.Join(t.TempDir(), "webSearch.exe")
	if output, err := exec.Command("go", "build", "-o", path, "websearch/cmd/webSearch").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return binary{t, path}
}

// run checks a command's exit status and that its output has some text, and returns the output.
func (b binary) run(status int, want string, args ...string) string {
	b.t.Helper()
	cmd := exec.Command(b.path, args...)
	output, _ := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != status || !strings.Contains(string(output), want) {
		b.t.Fatalf("%q: %v, want status %d and %q in:\n%s", args, cmd.ProcessState, status, want, output)
	}
	return string(output)
}

func TestClusterPublishKilledHalfWay(t *testing.T) {
	c, b := realCluster(t), buildBinary(t)
	l := newLibrary(t).put(orchard, fruit("apple"))
	l.publish(c)
	l.put(orchard, fruit("fig")).put(orchard, wordyPages())

	var batches atomic.Int32
	halfWay := make(chan struct{})
	publish := exec.CommandContext(t.Context(), b.path, "publish", "--index", l.dir, gateway(t, c, func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		if strings.HasSuffix(r.URL.Path, "_bulk") && batches.Add(1) == 2 {
			_, _ = io.Copy(io.Discard, r.Body)
			close(halfWay)
			<-r.Context().Done()
			return
		}
		server.ServeHTTP(w, r)
	}))
	must(t, publish.Start())
	ended := make(chan error, 1)
	go func() { ended <- publish.Wait() }()
	select {
	case <-halfWay:
		must(t, publish.Process.Kill())
		<-ended
	case err := <-ended:
		t.Fatalf("the publish ended before its second batch: %v", err)
	}
	ask(t, c, http.MethodPost, "/"+c.alias+"*/_refresh", nil)
	expect(t, c, "apple", 2)

	newLibrary(t).put(market, fruit("lime")).publish(c)
	expect(t, c, "apple lime", 3) // to another publisher, the debris may be a publish under way
	b.run(0, "Published 22 pages", "publish", "--index", l.dir, c.String())
	expect(t, c, "apple fig lime", 2)
}

func TestClusterCommands(t *testing.T) {
	c, b := realCluster(t), buildBinary(t)
	l, url := newLibrary(t).put(orchard, fruit("apple", "pear")).put(market, fruit("lime")), c.String()
	l.put(orchard, map[string]string{"guide.md": "# Pruning\n\n| tree | month |\n| - | - |\n| [one](pear.txt) | May |\n| [other](" + market + "lime.txt) | June |\n"})

	b.run(2, "webSearch publish "+url, "search", "--index", url, "fruit")
	b.run(0, "Published 4 pages to "+url, "publish", "--index", l.dir, "--shards", "3", url)
	for text, status := range map[string]int{"fruit": 0, "aple": 1, "pear xyzzyq": 0} {
		b.run(status, b.run(status, "", "search", "--index", l.dir, text), "search", "--index", url, text)
	}
	if shards := ask(t, c, http.MethodGet, "/"+c.alias+"/_count", nil)["_shards"].(object)["total"]; shards != 3.0 {
		t.Errorf("%v shards, want 3", shards)
	}
	b.checkServe(url)
	for _, page := range []string{orchard + "guide.md", filepath.Join(l.folders[orchard], "guide.md")} {
		b.run(0, b.run(0, "| June |", "show", "--index", l.dir, page), "show", "--index", url, page)
	}
	b.checkMCP(url)

	b.run(2, "no index", "publish", "--index", l.dir+"-mistyped", url)
	b.run(0, "as spare", "publish", "--index", newLibrary(t).put(orchard, fruit("fig")).dir, "--as", "spare", url)
	rebuilt := t.TempDir()
	b.run(2, "nothing was changed", "index", "--index", rebuilt, t.TempDir())
	b.run(2, "--withdraw", "publish", "--index", rebuilt, "--as", "spare", url)
	b.run(0, "Removed", "remove", "--index", l.dir, l.folders[market])
	b.run(0, "Other publishers there: spare", "publish", "--index", l.dir, url)
	expect(t, c, "apple fig pear", 2)
	b.run(0, "Removed", "remove", "--index", l.dir, l.folders[orchard])
	b.run(0, "Withdrew", "publish", "--index", l.dir, url)
	expect(t, c, "fig", 1)
	b.run(2, "no pages to publish", "publish", "--index", l.dir, url)
	b.run(0, "Withdrew the pages of spare", "publish", "--withdraw", "--as", "spare", url)
	b.run(2, "no index at", "search", "--index", url, "fruit")

	down := httptest.NewServer(http.NotFoundHandler())
	down.Close()
	b.run(2, "no answer from", "search", "--index", down.URL+"/docs", "fruit")
	b.run(2, "no answer from", "publish", "--index", l.put(market, nil).dir, down.URL+"/docs")
}

func (b binary) checkMCP(url string) {
	client := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil)
	session, err := client.Connect(b.t.Context(), &sdk.CommandTransport{Command: exec.Command(b.path, "mcp", "--index", url)}, nil)
	must(b.t, err)
	defer session.Close()
	result, err := session.CallTool(b.t.Context(), &sdk.CallToolParams{Name: "search", Arguments: object{"query": "limes"}})
	must(b.t, err)
	if text := result.Content[0].(*sdk.TextContent).Text; result.IsError || !strings.Contains(text, market+"lime.txt") {
		b.t.Errorf("the search tool gives %q", text)
	}
}

func (b binary) checkServe(url string) {
	serve := exec.Command(b.path, "serve", "--index", url, "--listen", "127.0.0.1:0", "--public")
	output, err := serve.StdoutPipe()
	must(b.t, err)
	must(b.t, serve.Start())
	defer func() {
		_ = serve.Process.Kill()
		_ = serve.Wait()
	}()
	greeting, err := bufio.NewReader(output).ReadString('\n')
	must(b.t, err)
	_, address, _ := strings.Cut(greeting, "http://")
	address, _, _ = strings.Cut(strings.TrimSpace(address), "/")
	defer http.DefaultClient.CloseIdleConnections()
	get := func(path, want string) string {
		response, err := http.Get("http://" + address + path)
		must(b.t, err)
		body, _ := io.ReadAll(response.Body)
		if response.Body.Close(); response.StatusCode != http.StatusOK || !strings.Contains(string(body), want) {
			b.t.Fatalf("%s: %s without %q:\n%s", path, response.Status, want, body)
		}
		return string(body)
	}
	follow := func(page, file, want string) string {
		link := regexp.MustCompile(`href="/?(page\?[^"#]*` + regexp.QuoteMeta(file) + `[^"#]*)`).FindStringSubmatch(page)
		if link == nil {
			b.t.Fatalf("no link to the stored copy of %s in:\n%s", file, page)
		}
		return get("/"+html.UnescapeString(link[1]), want)
	}
	get("/api/search?q=lime", market+"lime.txt")
	get("/?q=pears", "<mark>pear</mark>")
	guide := follow(get("/?q=pruning", "<mark>Pruning</mark>"), "guide.md", "<table")
	follow(guide, "pear.txt", "The pear is a fruit.")
	follow(guide, "lime.txt", "The lime is a fruit.")
}
