package opensearch

import (
	"os"
	"path/filepath"
	"testing"
)

func TestPublisherName(t *testing.T) {
	name := func(dir, host, machine string) string {
		got, err := publisherOf(dir, host, machine)
		must(t, err)
		must(t, checkPublisher(got))
		return got
	}
	dir, copied := t.TempDir(), t.TempDir()
	first := name(dir, "anvil.home.test", "1")
	t.Chdir(dir)
	if got := name(".", "guest-17.cafe.test", "1"); got != first {
		t.Errorf("with another host name and spelling it is %s, was %s", got, first)
	}
	must(t, os.CopyFS(copied, os.DirFS(dir)))
	if name(copied, "anvil.home.test", "1") == first {
		t.Error("a copy in another directory has the same name")
	}
	if name(dir, "anvil.home.test", "2") == first {
		t.Error("a copy on another machine has the same name")
	}
	must(t, os.Remove(filepath.Join(dir, publisherFile)))
	if got := name(dir, "anvil.home.test", "1"); got != first {
		t.Errorf("made again it is %s, was %s", got, first)
	}
	must(t, os.Remove(filepath.Join(dir, publisherFile)))
	if name(dir, "anvil.work.test", "1") == first {
		t.Error("a machine with the same id has the same name")
	}
}
