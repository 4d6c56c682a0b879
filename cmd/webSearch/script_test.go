package main

import (
	"errors"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"go.uber.org/goleak"
)

var update = flag.Bool("update", false, "rewrite the golden files inside the scripts")

const testdata = "../../testdata"

// TestMain puts the real main on PATH as webSearch.
func TestMain(m *testing.M) {
	testscript.Main(leakChecked{m}, map[string]func(){"webSearch": main})
}

// leakChecked stands in for goleak.VerifyTestMain, which would exit before testscript has cleaned up.
type leakChecked struct{ m *testing.M }

func (l leakChecked) Run() int {
	status := l.m.Run()
	if err := goleak.Find(); status == 0 && err != nil {
		fmt.Fprintln(os.Stderr, "goleak:", err)
		return 1
	}
	return status
}

// TestScript runs testdata/script/*.txtar. Beside testscript's own commands, a script has
// those defined below, $TESTDATA, and a $HOME of its own.
func TestScript(t *testing.T) {
	data, err := filepath.Abs(testdata)
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:           filepath.Join(data, "script"),
		UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			env.Setenv("TESTDATA", data)
			env.Setenv("HOME", filepath.Join(env.WorkDir, ".home"))
			if caches, err := os.UserCacheDir(); err == nil {
				env.Setenv("XDG_CACHE_HOME", caches) // or each script that reads a PDF compiles PDFium
			}
			env.Setenv("GORACE", "atexit_sleep_ms=0") // or each run under -race idles for a second
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"zip":       cmdZip,
			"exits":     cmdExits,
			"httpserve": cmdHTTPServe,
			"expand":    cmdExpand,
			"unescape":  cmdUnescape,
		},
	})
}

// cmdExits is `exits STATUS PROGRAM ARG...`: exec, with a check of the exact exit status.
func cmdExits(ts *testscript.TestScript, neg bool, args []string) {
	if neg || len(args) < 2 {
		ts.Fatalf("usage: exits STATUS PROGRAM ARG...")
	}
	status := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// cmdHTTPServe is `httpserve DIR`: it serves DIR on loopback until the script ends, and sets
// $URL (http://127.0.0.1:PORT) and $HOST (127.0.0.1:PORT).
func cmdHTTPServe(ts *testscript.TestScript, neg bool, args []string) {
	if neg || len(args) != 1 {
		ts.Fatalf("usage: httpserve DIR")
	}
	server := httptest.NewServer(http.FileServer(http.Dir(ts.MkAbs(args[0]))))
	ts.Defer(server.Close)
	ts.Setenv("URL", server.URL)
	ts.Setenv("HOST", server.Listener.Addr().String())
}

// cmdExpand is `expand FILE...`: it replaces $NAME in each file by the variable's value.
func cmdExpand(ts *testscript.TestScript, neg bool, args []string) {
	rewrite(ts, neg, args, func(text string) string { return os.Expand(text, ts.Getenv) })
}

// cmdUnescape is `unescape FILE...`: each file holds one Go string literal, and is replaced
// by its value. That gives a script bytes which it cannot hold, such as a CR or a BOM.
func cmdUnescape(ts *testscript.TestScript, neg bool, args []string) {
	rewrite(ts, neg, args, func(text string) string {
		literal, err := strconv.QuotedPrefix(text)
		ts.Check(err)
		value, err := strconv.Unquote(literal)
		ts.Check(err)
		return value
	})
}

func rewrite(ts *testscript.TestScript, neg bool, files []string, change func(string) string) {
	if neg || len(files) == 0 {
		ts.Fatalf("want one or more files, and no !")
	}
	for _, name := range files {
		ts.Check(os.WriteFile(ts.MkAbs(name), []byte(change(ts.ReadFile(name))), 0o600))
	}
}
