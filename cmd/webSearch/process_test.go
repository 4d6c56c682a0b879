//go:build unix

package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// classicOn prepares the classic command on pages of a loopback server.
func classicOn(t *testing.T, handler http.HandlerFunc, paths ...string) *exec.Cmd {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	var list bytes.Buffer
	for _, path := range paths {
		fmt.Fprintln(&list, server.URL+path, 0)
	}
	urls := filepath.Join(t.TempDir(), "urls.txt")
	if err := os.WriteFile(urls, list.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
	return command(t, "webSearch", "--timeout", "1h", urls, "10", "1")
}

// startUntil starts cmd, and returns its output once that has shown text.
func startUntil(t *testing.T, cmd *exec.Cmd, text string) io.Closer {
	out, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	var seen []byte
	for reader := bufio.NewReader(out); !bytes.HasSuffix(seen, []byte(text)); {
		c, err := reader.ReadByte()
		if err != nil {
			t.Fatalf("the output ended after %q: %v", seen, err)
		}
		seen = append(seen, c)
	}
	return out
}

func endedBy(cmd *exec.Cmd, want syscall.Signal) bool {
	return cmd.Wait() != nil && cmd.ProcessState.Sys().(syscall.WaitStatus).Signal() == want
}

func TestPageIsFlushedAndCtrlCEndsAStalledFetch(t *testing.T) {
	cmd := classicOn(t, func(w http.ResponseWriter, r *http.Request) {
		if fmt.Fprint(w, "first"); r.URL.Path == "/stall" {
			<-r.Context().Done()
		}
	}, "/a", "/stall")
	// A test run in the background inherits an ignored SIGINT. Catching it here undoes that for the child.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	startUntil(t, cmd, "\tfirst\n")
	signal.Reset(os.Interrupt)
	if err := cmd.Process.Signal(os.Interrupt); err != nil || !endedBy(cmd, syscall.SIGINT) {
		t.Errorf("ended with %v, %v", cmd.ProcessState, err)
	}
}

func TestPromptIsFlushed(t *testing.T) {
	cmd := classicOn(t, http.NotFound)
	in, err := cmd.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	startUntil(t, cmd, "Enter a web query: ")
	in.Close()
	if err := cmd.Wait(); err != nil {
		t.Error(err)
	}
}

func TestClosedPipeEndsQuietly(t *testing.T) {
	cmd := classicOn(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, strings.Repeat("a ", 100_000)) }, "/a", "/b")
	var stderr strings.Builder
	cmd.Stderr = &stderr
	startUntil(t, cmd, "Indexing...\n").Close()
	if !endedBy(cmd, syscall.SIGPIPE) || stderr.Len() > 0 {
		t.Errorf("ended with %v, and said %q", cmd.ProcessState, stderr.String())
	}
}

func TestLowerCaseMessageComesOnceOnASharedStream(t *testing.T) {
	cmd := classicOn(t, http.NotFound)
	cmd.Stdin = strings.NewReader("Capital\n")
	if out, err := cmd.CombinedOutput(); err != nil || bytes.Count(out, []byte("only lower-case letters")) != 1 {
		t.Errorf("got %q, %v", out, err)
	}
}
