//go:build linux || darwin

package folder

import (
	"os"
	"strings"
	"testing"

	"websearch/internal/source"
)

// uncover puts another folder in the place of one, as unmounting a disk does.
func (r *rig) uncover(dir string, leftovers ...string) (restore func()) {
	r.t.Helper()
	away := r.root + ".away"
	settle()
	r.must(os.Rename(r.path(dir), away))
	r.must(os.Mkdir(r.path(dir), 0o755))
	r.write(leftovers...)
	return func() {
		r.remove(dir)
		r.must(os.Rename(away, r.path(dir)))
	}
}

func TestFolderThatLostItsDiskIsAnError(t *testing.T) {
	for _, leftovers := range [][]string{nil, {".DS_Store", "x"}, {"lost+found/#12", "x", "Thumbs.db", "x"}} {
		r := newRig(t, "a.md", "tea", "sub/b.md", "milk")
		r.index("a.md sub/b.md")
		r.uncover("", leftovers...)
		for _, r.options.BaseURL = range []string{"", "http://x.org/"} {
			if err := r.try(); err == nil || !strings.Contains(err.Error(), "--accept-losses") {
				t.Errorf("with %q: got %v", leftovers, err)
			}
		}
		r.acceptLosses = true
		r.index("")
	}
}

func TestEmptyMountPointKeepsItsPages(t *testing.T) {
	const all = "a.md disk/deep/b.md http://x.org/"
	r := newRig(t, "a.md", "tea", "disk/deep/b.md", "milk", "disk/c.warc", archive(2001, "http://x.org/", "sugar"))
	r.index(all)
	restore := r.uncover("disk", "disk/.DS_Store", "x")
	for range 2 {
		if r.index(all); len(r.notes) != 1 || !strings.Contains(r.notes[0], "--accept-losses") {
			t.Errorf("got notes %q", r.notes)
		}
	}
	restore()
	if r.index(all); len(r.notes) != 0 {
		t.Errorf("got notes %q", r.notes)
	}
	r.uncover("disk")
	r.acceptLosses = true
	r.index("a.md")
}

func TestMountPointThatVanishesWithItsDiskKeepsItsPages(t *testing.T) {
	r := newRig(t, "a.md", "tea", "disk/b.md", "milk")
	r.index("a.md disk/b.md")
	r.page("disk/b.md").Trail += mountMark // only root could mount one
	r.remove("disk")
	r.index("a.md disk/b.md")
}

func TestWhatTheUserDeletesOrLeavesOutIsRemoved(t *testing.T) {
	r := newRig(t, "a.md", "tea", "x/b.md", "milk", "x/b.png", "", "y/c.md", "sugar")
	r.index("a.md x/b.md y/c.md")
	r.remove("x/b.md", "x/b.png", "y")
	r.index("a.md")
	r.must(os.Rename(r.path("a.md"), r.path("b.md")))
	r.index("b.md")
	r.options.Exclude = []string{"*.md"}
	r.index("")
}

func TestForbiddenFileKeepsItsCopy(t *testing.T) {
	r := newRig(t, "a.md", "tea", "b.warc", archive(2001, "http://x.org/", "milk"))
	r.index("a.md http://x.org/")
	for _, step := range []struct {
		mode  os.FileMode
		found string
	}{{0, "a.md http://x.org/"}, {0o600, "a.md http://x.org/"}} {
		r.must(os.Chmod(r.path("a.md"), step.mode))
		r.must(os.Chmod(r.path("b.warc"), step.mode))
		r.index(step.found)
	}
}

func TestUnreadableFolderKeepsOnlyThePagesThatAreStillWanted(t *testing.T) {
	r := newRig(t, "a.md", "tea", "shut/b.md", "milk", "shut/secret/c.md", "sugar")
	r.index("a.md shut/b.md shut/secret/c.md")
	r.must(os.Chmod(r.path("shut"), 0))
	defer func() { r.must(os.Chmod(r.path("shut"), 0o755)) }()
	r.index("a.md shut/b.md shut/secret/c.md")
	r.options.Exclude = []string{"secret"}
	if r.index("a.md shut/b.md"); os.Geteuid() != 0 {
		r.wantCause("shut/", source.Failed, source.Forbidden)
	}
}

func TestPicturesOutlastTheirDiskButNotTheirReplacement(t *testing.T) {
	r := newRig(t, "a.md", "tea", "photos/a.jpg", "x")
	r.index("a.md")
	restore := r.uncover("photos")
	r.index("a.md")
	r.wantCause("photos/a.jpg", source.Skipped, source.UnknownType)
	restore()
	r.uncover("photos", "photos/b.jpg", "x")
	if r.index("a.md"); len(r.pages) != 2 || len(r.notes) != 0 {
		t.Errorf("got %s, and notes %q", r.describe(), r.notes)
	}
}

func TestFollowedLinkKeepsItsPagesWhileItsDiskIsAway(t *testing.T) {
	r := newRig(t, "a.md", "tea", "../disk/b.md", "milk")
	r.must(os.Symlink("../disk", r.path("link")))
	r.options.FollowLinks = true
	r.index("a.md link/b.md")
	r.remove("../disk")
	r.index("a.md link/b.md")
	r.options.FollowLinks = false
	r.index("a.md")
}
