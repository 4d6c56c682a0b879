package main

import (
	"bufio"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"syscall"
	"testing"
)

func TestServeAnswersAsSearchDoesAndStopsCleanly(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no signals to send")
	}
	const token = "0123456789abcdef"
	pages := t.TempDir()
	t.Setenv("WEBSEARCH_INDEX", t.TempDir())
	t.Setenv("WEBSEARCH_TOKEN", token+"\r\n")
	t.Setenv("GORACE", "atexit_sleep_ms=0")
	must := func(t *testing.T, err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	must(t, os.WriteFile(filepath.Join(pages, "a.html"), []byte("<title>A &lt;b&gt;</title><p>The heron waits."), 0o600))
	must(t, exec.Command("webSearch", "index", pages).Run())
	want, err := exec.Command("webSearch", "search", "--json", "--top", "3", "heron waist").Output()
	must(t, err)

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
			var stderr strings.Builder
			server := exec.CommandContext(t.Context(), "webSearch", "serve", "--listen", c.listen)
			server.Stderr = &stderr
			out, err := server.StdoutPipe()
			must(t, err)
			must(t, server.Start())
			line, _ := bufio.NewReader(out).ReadString('\n')
			address := regexp.MustCompile(`^Serving at (http://` + regexp.QuoteMeta(c.host) + `:\d+/) \(with a token\)\n`).FindStringSubmatch(line)
			if address == nil {
				t.Fatalf("it printed %q", line)
			}
			for given, status := range map[string]int{token: http.StatusOK, "": http.StatusUnauthorized} {
				response, err := http.Get(address[1] + "api/search?top=3&q=heron+waist&token=" + given)
				must(t, err)
				got, _ := io.ReadAll(response.Body)
				response.Body.Close()
				if response.StatusCode != status || (string(got) == string(want)) != (given == token) {
					t.Errorf("with the token %q: %s %s; search prints %s", given, response.Status, got, want)
				}
			}
			must(t, server.Process.Signal(c.signal))
			if err := server.Wait(); err != nil || stderr.Len() > 0 {
				t.Errorf("it ended with %v, and said %q", err, &stderr)
			}
		})
	}
}
