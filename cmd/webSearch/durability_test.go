//go:build unix

package main

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

const editionPages = 60

// writeEdition gives every page of a folder a new text, all with the same first word.
func writeEdition(t *testing.T, folder string, edition int) {
	for page := range editionPages {
		var text strings.Builder
		fmt.Fprintf(&text, "edition%d common", edition)
		for word := range 150 {
			fmt.Fprintf(&text, " w%d", (page+1)*(word+edition)%5000)
		}
		if err := os.WriteFile(filepath.Join(folder, fmt.Sprintf("%d.txt", page)), []byte(text.String()), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

// indexedEdition checks that the index is whole and holds all of exactly one of the editions.
func indexedEdition(c *crawler, editions ...int) int {
	c.t.Helper()
	c.run(true, fmt.Sprint(" ", editionPages, " "), "status")
	output := c.run(true, "", "search", "--json", "--top", "1000", "common")
	for _, edition := range editions {
		if strings.Count(output, fmt.Sprintf(`"snippet":"edition%d `, edition)) == editionPages {
			return edition
		}
	}
	c.t.Fatalf("the index holds none of the editions %v whole: %.300s", editions, output)
	return 0
}

func checkNoDebris(c *crawler) {
	c.t.Helper()
	manifest := string(mustRead(c.t, filepath.Join(c.index, "websearch.manifest")))
	entries, err := os.ReadDir(c.index)
	if err != nil {
		c.t.Fatal(err)
	}
	for _, entry := range entries {
		if info, err := entry.Info(); err != nil || info.Mode().Perm()&0o077 != 0 {
			c.t.Errorf("%s is not private: %v, %v", entry.Name(), info, err)
		}
		if !strings.HasPrefix(entry.Name(), "websearch.") && !strings.Contains(manifest, entry.Name()) {
			c.t.Errorf("%s was left behind", entry.Name())
		}
	}
}

func TestKilledBuildLeavesAWholeIndex(t *testing.T) {
	c, folder := newCrawler(t), t.TempDir()
	writeEdition(t, folder, 0)
	start := time.Now()
	c.run(true, "60 added", "index", folder)
	took := time.Since(start)

	random, indexed := rand.New(rand.NewPCG(1, 2)), 0
	const kills = 12
	for edition := 1; edition <= kills; edition++ {
		writeEdition(t, folder, edition)
		build := c.command("index")
		if err := build.Start(); err != nil {
			t.Fatal(err)
		}
		time.Sleep(time.Duration(random.Float64() * 1.2 * float64(took)))
		_ = build.Process.Kill() // it may have finished
		_ = build.Wait()
		indexed = indexedEdition(c, indexed, edition)
	}
	c.run(true, "60 pages", "index")
	indexedEdition(c, kills)
	checkNoDebris(c)
}

// A limit on the size of files makes writes fail as a full disk does, at each stage in turn.
func TestFullDiskLeavesAWholeIndex(t *testing.T) {
	c, folder := newCrawler(t), t.TempDir()
	writeEdition(t, folder, 0)
	c.run(true, "60 added", "index", folder)
	writeEdition(t, folder, 1)
	for _, blocks := range []int{0, 8, 64, 100} {
		if output, status := c.limited(blocks, "index"); status != 2 || !strings.Contains(output, "file too large") {
			t.Fatalf("with %d blocks: status %d: %s", blocks, status, output)
		}
		indexedEdition(c, 0)
		checkNoDebris(c)
	}
	c.run(true, "60 changed", "index")
}

// limited runs a command that can write no file longer than some blocks, and returns its output and status.
func (c *crawler) limited(blocks int, args ...string) (string, int) {
	script := fmt.Sprintf(`ulimit -f %d; exec webSearch "$@"`, blocks)
	cmd := exec.CommandContext(c.t.Context(), "sh", append([]string{"-c", script, "sh"}, args...)...)
	cmd.Env = c.command().Env
	output, _ := cmd.CombinedOutput()
	return string(output), cmd.ProcessState.ExitCode()
}

func TestRemoveFreesSpaceOnAFullDisk(t *testing.T) {
	c, large, small := newCrawler(t), t.TempDir(), t.TempDir()
	writeEdition(t, large, 0)
	writeNotes(t, small, map[string]string{"note.md": "A narwhal."})
	c.run(true, "60 added", "index", large, small)
	segment := c.fileOf("", ".segment")
	if output, status := c.limited(0, "remove", large); status != 0 {
		t.Fatal(output)
	}
	if _, err := os.Stat(segment); err == nil || c.countPages() != 1 {
		t.Error("the source is still there")
	}
	c.run(true, "", "status")
	c.run(true, "60 added", "index", large)
	checkNoDebris(c)
}

func TestUpgradeOnAFullDiskChangesNothing(t *testing.T) {
	c := newCrawler(t).withFrozen("index-v1-coast")
	before := dataFiles(t, c.index)
	for _, blocks := range []int{0, 8, 40} {
		if output, status := c.limited(blocks, "search", "cove7x"); status != 2 || !strings.Contains(output, "could not be upgraded") {
			t.Fatalf("with %d blocks: status %d: %s", blocks, status, output)
		}
		if !maps.Equal(before, dataFiles(t, c.index)) {
			t.Fatalf("with %d blocks, the files changed", blocks)
		}
	}
	c.run(true, "07.md", "search", "cove7x")
}

func TestReadOnlyOldIndexSaysWhyItCannotBeUpgraded(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("root may write anywhere")
	}
	c := newCrawler(t).withFrozen("index-v1")
	writeNotes(t, c.index, map[string]string{"websearch.lock": ""})
	if err := os.Chmod(c.index, 0o500); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.Chmod(c.index, 0o700) })
	c.run(false, "could not be upgraded", "search", "tea")
}

func TestRootLeavesAnIndexToItsOwner(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root can write in another user's index")
	}
	const owner = 4321
	c, folder := newCrawler(t), t.TempDir()
	writeEdition(t, folder, 0)
	if err := errors.Join(os.Mkdir(c.index, 0o700), os.Chown(c.index, owner, owner)); err != nil {
		t.Fatal(err)
	}
	c.run(true, "60 added", "index", folder)
	entries, _ := os.ReadDir(c.index)
	for _, entry := range entries {
		if info, err := entry.Info(); err != nil || info.Sys().(*syscall.Stat_t).Uid != owner {
			t.Errorf("%s is not the owner's: %v", entry.Name(), err)
		}
	}
}
