//go:build unix

package main

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// await waits, for as long as a busy machine may need, until something holds.
func (c *crawler) await(what string, holds func() bool) {
	c.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			c.t.Fatalf("waited in vain for %s", what)
		}
	}
}

// awaitResult waits until a query finds a file or, given none, finds nothing.
func (c *crawler) awaitResult(query, file string) {
	c.t.Helper()
	c.await(query+" to find "+file, func() bool {
		output, err := c.command("search", query).Output()
		return (err != nil) == (file == "") && strings.Contains(string(output), file)
	})
}

func TestWatchShowsEditsRenamesAndDeletions(t *testing.T) {
	for _, args := range [][]string{{"index", "--watch"}, {"serve", "--watch", "--public", "--listen", "0"}} {
		t.Run(args[0], func(t *testing.T) {
			c, folder, other := newCrawler(t), t.TempDir(), t.TempDir()
			writeNotes(t, folder, map[string]string{"a.md": "An aardvark.", "b.md": "A badger."})
			c.run(true, "2 pages", "index", folder)
			watcher := c.command(args...)
			startUntil(t, watcher, "Watching ")

			writeNotes(t, folder, map[string]string{"a.md": "An antelope.", "new/c.md": "A civet."})
			c.awaitResult("antelope", "a.md")
			c.awaitResult("civet", "new/c.md")
			if err := errors.Join(os.Rename(filepath.Join(folder, "a.md"), filepath.Join(folder, "z.md")), os.Remove(filepath.Join(folder, "b.md"))); err != nil {
				t.Fatal(err)
			}
			c.awaitResult("antelope", "z.md")
			c.awaitResult("badger", "")

			writeNotes(t, other, map[string]string{"d.md": "A dingo."})
			c.run(true, "1 page", "index", other)
			c.run(true, "Removed", "remove", folder)
			writeNotes(t, other, map[string]string{"e.md": "An echidna."})
			c.awaitResult("echidna", "e.md")

			if err := errors.Join(watcher.Process.Signal(syscall.SIGTERM), watcher.Wait()); err != nil {
				t.Errorf("stopping it gave %v", err)
			}
			checkNoDebris(c)
		})
	}
}

func TestWatchErasesADeletedFile(t *testing.T) {
	c, folder := newCrawler(t), writeSecrets(t)
	watcher := c.command("index", "--watch", folder)
	startUntil(t, watcher, "Watching ")
	defer func() { _ = errors.Join(watcher.Process.Kill(), watcher.Wait()) }()
	writeNotes(t, folder, map[string]string{"new.md": "A newt."})
	c.awaitResult("newt", "new.md")
	harmFile(t, filepath.Join(folder, "gone.md"), nil)
	c.awaitResult("zq7kx", "")
	c.await("the words to be erased", func() bool { return !c.holdsWord("zq7kx") })
}

func TestWatchFollowsMail(t *testing.T) {
	c, folder := newCrawler(t), t.TempDir()
	letter := func(word string) string { return "From: a@example.org\nSubject: " + word + "\n\nText.\n" }
	filed := func(word string) string { return "From - Mon Jan  1 00:00:00 2024\n" + letter(word) + "\n" }
	writeNotes(t, folder, map[string]string{"Inbox": filed("ibis"), "dir/cur/1.host:2,S": letter("jackal"), "dir/new/2.host": letter("koala")})
	watcher := c.command("index", "--watch", folder)
	startUntil(t, watcher, "Watching ")
	defer func() { _ = errors.Join(watcher.Process.Kill(), watcher.Wait()) }()

	writeNotes(t, folder, map[string]string{"Inbox": filed("ibis") + filed("lemur"), "dir/.Sent/cur/3.host:2,S": letter("marmot")})
	c.awaitResult("lemur", "Inbox/")
	c.awaitResult("marmot", ".Sent/cur/3.host")
	for from, to := range map[string]string{"new/2.host": "cur/2.host:2,S", ".Sent/cur/3.host:2,S": ".Sent/cur/3.host:2,ST"} {
		if err := os.Rename(filepath.Join(folder, "dir", from), filepath.Join(folder, "dir", to)); err != nil {
			t.Fatal(err)
		}
	}
	c.awaitResult("koala", "cur/2.host:2,S")
	c.awaitResult("marmot", "")
	c.awaitResult("ibis", "Inbox/")
}
