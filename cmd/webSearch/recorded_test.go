package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// TestRecorded holds the engine to the original's recorded output. Given the built-in suite as a
// folder, check reads the recordings, and expects them in place of the engine's own output.
func TestRecorded(t *testing.T) {
	const suite, recordings = "../../internal/classroom/check/builtin", 20
	for _, dialect := range []string{"python2", "python3"} {
		if found, _ := filepath.Glob(filepath.Join(suite, "cases", "*", dialect+".out")); len(found) != recordings {
			t.Fatalf("%d recordings for %s, want %d", len(found), dialect, recordings)
		}
		for _, trace := range []bool{false, true} {
			cmd := command(t, "webSearch", "check", "--suite", suite, "--dialect", dialect, "--", "webSearch", fmt.Sprint("--trace=", trace))
			if out, err := cmd.Output(); err != nil {
				t.Errorf("%v: %v\n%s", cmd.Args, err, out)
			}
		}
	}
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
