package main

import (
	"bytes"
	"cmp"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
)

// TestRecorded runs testdata/reference/cases, whose outputs were recorded from the original.
// scripts/test_all sets $WEBSEARCH_BINARY and, to diff against a live original, $REFERENCE.
func TestRecorded(t *testing.T) {
	kit, err := filepath.Abs(filepath.Join(testdata, "reference"))
	if err != nil {
		t.Fatal(err)
	}
	cases, err := filepath.Glob(filepath.Join(kit, "cases", "*"))
	if err != nil || len(cases) == 0 {
		t.Fatalf("no cases in %s: %v", kit, err)
	}
	proxy := startRecordedWeb(t, filepath.Join(kit, "web"))
	binary := cmp.Or(os.Getenv("WEBSEARCH_BINARY"), "webSearch")

	for _, dir := range cases {
		t.Run(filepath.Base(dir), func(t *testing.T) {
			if reference := os.Getenv("REFERENCE"); reference != "" {
				// The original speaks the dialect of whichever Python it finds, so either may match.
				want := runCase(t, reference, dir, proxy, "")
				dialect := os.Getenv("WEBSEARCH_DIALECT")
				got := runCase(t, binary, dir, proxy, dialect)
				if !bytes.Equal(got, want) && (dialect != "" || !bytes.Equal(runCase(t, binary, dir, proxy, "python3"), want)) {
					t.Errorf("\n%s", diff.Diff(reference, want, binary, got))
				}
				return
			}
			for file, dialect := range map[string]string{"python2.out": "", "python3.out": "python3"} {
				want := mustRead(t, filepath.Join(dir, file))
				if got := runCase(t, binary, dir, proxy, dialect); !bytes.Equal(got, want) {
					t.Errorf("\n%s", diff.Diff(file, want, binary, got))
				}
			}
		})
	}
}

func runCase(t *testing.T, program, dir, proxy, dialect string) []byte {
	args := strings.Fields(string(mustRead(t, filepath.Join(dir, "args"))))
	cmd := command(t, program, append([]string{filepath.Join(dir, "urls.txt")}, args...)...)
	cmd.Dir = filepath.Dir(cmd.Path) // the original looks for its helpers in the current folder
	cmd.Env = append(cmd.Env, "http_proxy="+proxy, "https_proxy="+proxy, "WEBSEARCH_DIALECT="+dialect)
	cmd.Stdin = bytes.NewReader(mustRead(t, filepath.Join(dir, "queries.txt")))
	out, err := cmd.Output()
	if err != nil {
		t.Errorf("%s: %v", program, err)
	}
	return out
}

// command prepares a program to run with no proxy or dialect from the caller's environment.
func command(t *testing.T, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(strings.ToLower(variable), "=")
		return strings.HasSuffix(name, "_proxy") || name == "websearch_dialect"
	})
	cmd.Env = append(cmd.Env, "GORACE=atexit_sleep_ms=0")
	return cmd
}

func mustRead(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// startRecordedWeb serves web/HOST/PATH as a proxy, so that the recorded URLs need no port.
func startRecordedWeb(t *testing.T, web string) string {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		host, err := os.Stat(filepath.Join(web, r.URL.Hostname()))
		if r.Method != http.MethodGet || err != nil || !host.IsDir() {
			panic(http.ErrAbortHandler) // unreachable: hang up
		}
		path, _ := url.PathUnescape(r.URL.Path) // which strayPercents escaped
		page := filepath.Join(web, r.URL.Hostname(), filepath.Clean("/"+path))
		if info, err := os.Stat(page); err == nil && info.IsDir() {
			page = filepath.Join(page, "index.html")
		}
		status := http.StatusOK
		w.Header().Set("Content-Type", "text/html")
		body, err := os.ReadFile(page)
		if err != nil || path == "" {
			status, body = http.StatusNotFound, []byte("<title>Missing</title><p>No such page")
		}
		if head, err := os.ReadFile(page + ".head"); err == nil {
			lines := strings.Split(strings.TrimSpace(string(head)), "\n")
			status, _ = strconv.Atoi(lines[0])
			for _, line := range lines[1:] {
				name, value, _ := strings.Cut(line, ": ")
				w.Header().Set(name, value)
			}
		}
		w.WriteHeader(status)
		fmt.Fprintf(w, "%s", body)
	}))
	server.Listener = strayPercents{server.Listener}
	server.Start()
	t.Cleanup(server.Close)
	return server.URL
}

// strayPercents escapes each % that clients send. net/http's server refuses a stray one.
type strayPercents struct{ net.Listener }

func (l strayPercents) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	return escapingConn{conn}, err
}

type escapingConn struct{ net.Conn }

func (c escapingConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p[:max(len(p)/len("%25"), 1)])
	return copy(p, bytes.ReplaceAll(p[:n], []byte("%"), []byte("%25"))), err
}
