//go:build unix

package indexer

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"syscall"
	"testing"

	"websearch/internal/index"
)

// upgradeUntilKilled is what the test's own process does as a child: it upgrades an index, and is
// killed while it writes the n-th page into a segment.
func upgradeUntilKilled(t *testing.T, dir string, n int64) {
	var written atomic.Int64
	_, err := Upgrade(t.Context(), dir, func(step Step, _, _ int) {
		if step == Indexing && written.Add(1) == n {
			_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
			select {}
		}
	})
	t.Fatalf("it was not killed: %v", err)
}

func TestUpgradeKilledInMidWriteLosesNothing(t *testing.T) {
	if dir := os.Getenv("UPGRADE_DIR"); dir != "" {
		n, _ := strconv.ParseInt(os.Getenv("UPGRADE_PAGE"), 10, 64)
		upgradeUntilKilled(t, dir, n)
	}
	for frozen, pages := range map[string]int{"index-v1-coast": 45, "index-v2": 148} {
		for _, page := range []int{1, pages / 2, pages} { // the last is in the last source
			from, dir := filepath.Join("..", "..", "testdata", frozen), filepath.Join(t.TempDir(), "index")
			if err := os.CopyFS(dir, os.DirFS(from)); err != nil {
				t.Fatal(err)
			}
			child := exec.CommandContext(t.Context(), os.Args[0], "-test.run", "^"+t.Name()+"$")
			child.Env = append(os.Environ(), "UPGRADE_DIR="+dir, fmt.Sprint("UPGRADE_PAGE=", page))
			output, _ := child.CombinedOutput()
			if status, _ := child.ProcessState.Sys().(syscall.WaitStatus); status.Signal() != syscall.SIGKILL {
				t.Fatalf("%s, page %d: %v: %s", frozen, page, child.ProcessState, output)
			}
			requireUntouchedBesideNewSegments(t, from, dir)

			if _, err := Upgrade(t.Context(), dir, silent); err != nil {
				t.Fatal(err)
			}
			sources, err := index.Sources(dir)
			found := 0
			for _, source := range sources {
				found += source.Pages()
			}
			if err != nil || found != pages || NeedsUpgrade(dir) {
				t.Errorf("%s, killed at page %d: %d pages, %v", frozen, page, found, err)
			}
		}
	}
}

func requireUntouchedBesideNewSegments(t *testing.T, frozen, dir string) {
	t.Helper()
	files, _ := os.ReadDir(frozen)
	for _, file := range files {
		want, _ := os.ReadFile(filepath.Join(frozen, file.Name()))
		if got, err := os.ReadFile(filepath.Join(dir, file.Name())); err != nil || !bytes.Equal(got, want) {
			t.Fatalf("%s has changed: %v", file.Name(), err)
		}
	}
	before, _ := filepath.Glob(filepath.Join(frozen, "*.segment"))
	after, _ := filepath.Glob(filepath.Join(dir, "*.segment"))
	if len(after) <= len(before) {
		t.Fatal("the kill came before any segment was begun")
	}
}
