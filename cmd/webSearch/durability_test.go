//go:build unix

package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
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
		limited := exec.CommandContext(t.Context(), "sh", "-c", fmt.Sprintf("ulimit -f %d; exec webSearch index", blocks))
		limited.Env = slices.Clone(c.command().Env)
		if output, _ := limited.CombinedOutput(); limited.ProcessState.ExitCode() != 2 || !strings.Contains(string(output), "file too large") {
			t.Fatalf("with %d blocks: %v: %s", blocks, limited.ProcessState, output)
		}
		indexedEdition(c, 0)
		checkNoDebris(c)
	}
	c.run(true, "60 changed", "index")
}
