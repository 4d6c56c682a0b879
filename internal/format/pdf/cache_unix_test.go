//go:build unix

package pdf

import (
	"os"
	"path/filepath"
	"testing"
)

func TestCacheIsUsedOnlyIfNoOneElseCanWriteToIt(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", "")
	dir := cacheDir()
	if info, err := os.Stat(dir); err != nil || info.Mode().Perm() != 0o700 {
		t.Fatalf("the cache %q: %v, %v", dir, info, err)
	}
	if err := os.Chmod(filepath.Dir(dir), 0o777); err != nil {
		t.Fatal(err)
	}
	if got := cacheDir(); got != "" {
		t.Errorf("got %q below a folder that anyone can write to", got)
	}
}

func TestRootMakesNoCacheInAUsersHome(t *testing.T) {
	const nobody = 65534
	home := t.TempDir()
	if os.Geteuid() != 0 || os.Chown(home, nobody, nobody) != nil {
		t.Skip("only root can write in another user's home")
	}
	t.Setenv("HOME", home)
	t.Setenv("XDG_CACHE_HOME", "")
	dir := cacheDir()
	if entries, _ := os.ReadDir(home); dir != "" || len(entries) > 0 {
		t.Errorf("got %q, and made %v", dir, entries)
	}
}
