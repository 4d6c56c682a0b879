package watch

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"go.uber.org/goleak"

	"websearch/internal/doc"
	"websearch/internal/index"
	"websearch/internal/indexer"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// patience is for a busy machine. How soon a change shows is not tested by the clock.
const patience = 30 * time.Second

type fixture struct {
	*testing.T
	dir, folder string
	refreshes   atomic.Int32
	warnings    atomic.Int32
}

func newFixture(t *testing.T) *fixture {
	t.Parallel()
	f := &fixture{T: t, folder: filepath.Join(t.TempDir(), "notes")}
	f.dir = filepath.Join(t.TempDir(), "index")
	f.write("first.md", "The first note.")
	return f
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) path(name string) string { return filepath.Join(f.folder, name) }

func (f *fixture) write(name, text string) {
	f.must(os.MkdirAll(filepath.Dir(f.path(name)), 0o700))
	f.must(os.WriteFile(f.path(name), []byte(text), 0o600))
}

// command does what a user's command would, while the watcher runs.
func (f *fixture) command(work func(*index.Writer) error) {
	f.Helper()
	writer, err := index.OpenWriter(f.dir)
	f.must(err)
	f.must(errors.Join(work(writer), writer.Close()))
}

func (f *fixture) index(location string) {
	f.Helper()
	f.command(func(writer *index.Writer) error {
		_, err := indexer.Run(f.Context(), writer, indexer.Job{Spec: indexer.Spec{Location: location}, Progress: func(indexer.Step, int, int) {}})
		return err
	})
}

func (f *fixture) options(every time.Duration) Options {
	return Options{Every: every, Started: func(string) {},
		Refreshed: func(Refresh) { f.refreshes.Add(1) }, Warn: func(error) { f.warnings.Add(1) }}
}

func (f *fixture) watch(every time.Duration) {
	f.Cleanup(start(f.Context(), func(ctx context.Context) { Run(ctx, f.dir, f.options(every)) }))
}

// pages lists the ends of the URLs that have a text.
func (f *fixture) pages() (names []string) {
	reader, err := index.Open(f.dir)
	if err != nil {
		return nil
	}
	defer reader.Close()
	for i := range reader.Sources {
		catalog, err := indexer.ReadCatalog(&reader.Sources[i])
		f.must(err)
		for _, page := range catalog.Pages {
			if _, name, _ := strings.Cut(page.URL, "/notes/"); page.Text != (doc.ID{}) {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return names
}

func (f *fixture) await(what string, holds func() bool) {
	f.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			f.Fatalf("waited in vain for %s; the pages are %q", what, f.pages())
		}
	}
}

func (f *fixture) awaitPages(names ...string) {
	f.Helper()
	f.await(fmt.Sprint(names), func() bool { return slices.Equal(f.pages(), names) })
}

func TestNotesAreFollowedIntoNewAndMovedFolders(t *testing.T) {
	f := newFixture(t)
	f.index(f.folder)
	f.write("early.md", "Written while nothing watched.")
	f.watch(DefaultEvery)
	f.awaitPages("early.md", "first.md")

	f.write("a/b/deep.md", "In a new folder.")
	f.must(os.Rename(f.path("early.md"), f.path("late.md")))
	f.awaitPages("a/b/deep.md", "first.md", "late.md")

	f.must(os.Rename(f.path("a"), f.path("c")))
	f.awaitPages("c/b/deep.md", "first.md", "late.md")
	f.write("c/b/deeper.md", "In a folder that has moved.")
	f.must(os.Remove(f.path("late.md")))
	f.awaitPages("c/b/deep.md", "c/b/deeper.md", "first.md")

	f.must(os.RemoveAll(f.path("c")))
	f.awaitPages("first.md")
}

func TestBurstOfWritesMakesOneRefresh(t *testing.T) {
	f := newFixture(t)
	f.dir = f.path("index") // whose own changes must go unheard
	f.index(f.folder)
	f.write("early.md", "Written while nothing watched.")
	f.watch(DefaultEvery)
	f.await("the first refresh", func() bool { return f.refreshes.Load() == 1 })
	for i := range 20 {
		f.write("draft.tmp", fmt.Sprint("Edition ", i))
		f.must(os.Rename(f.path("draft.tmp"), f.path("second.md")))
	}
	f.awaitPages("early.md", "first.md", "second.md")
	time.Sleep(2 * quietTime)
	if got := f.refreshes.Load(); got != 2 {
		t.Errorf("%d refreshes, want 2", got)
	}
}

func TestFolderThatGoesAndReturnsIsKeptAndWatchedAgain(t *testing.T) {
	f := newFixture(t)
	f.index(f.folder)
	f.write("early.md", "Written while nothing watched.")
	f.watch(DefaultEvery)
	f.await("the first refresh", func() bool { return f.refreshes.Load() == 1 })
	f.must(os.Rename(f.folder, f.folder+"-away"))
	f.await("the failure", func() bool { return f.refreshes.Load() == 2 })
	f.awaitPages("early.md", "first.md")
	f.must(os.Rename(f.folder+"-away", f.folder))
	f.await("the recovery", func() bool { return f.refreshes.Load() == 3 })
	f.write("second.md", "Back again.")
	f.awaitPages("early.md", "first.md", "second.md")
}

func TestSourcesThatCommandsAddAndRemoveAreNoticed(t *testing.T) {
	f := newFixture(t)
	f.watch(DefaultEvery) // before there is an index
	f.index(f.folder)
	f.write("second.md", "Another note.")
	f.awaitPages("first.md", "second.md")

	f.command(func(writer *index.Writer) error {
		f.write("third.md", "Too late.")
		_, err := writer.Remove(f.folder)
		return err
	})
	time.Sleep(2 * quietTime)
	f.awaitPages()
}

func TestSourceThatIsOneFileIsWatched(t *testing.T) {
	f := newFixture(t)
	f.index(f.path("first.md"))
	f.watch(DefaultEvery)
	for edition := range int32(2) {
		f.write("draft.tmp", fmt.Sprint("Edition ", edition))
		f.must(os.Rename(f.path("draft.tmp"), f.path("first.md")))
		f.await("the edit", func() bool { return f.refreshes.Load() > edition })
	}
	f.awaitPages("first.md")
}

func TestSourceThatIsOneFileMayBeDeletedAndMadeAgain(t *testing.T) {
	f := newFixture(t)
	f.index(f.path("first.md"))
	f.write("first.md", "Written while nothing watched.")
	f.watch(DefaultEvery)
	f.await("the first refresh", func() bool { return f.refreshes.Load() == 1 })
	f.must(os.Remove(f.path("first.md")))
	f.awaitPages()
	f.write("first.md", "Back again.")
	f.awaitPages("first.md")
}

func TestChangeOfRulesIsFollowed(t *testing.T) {
	f := newFixture(t)
	f.write("app/.gitignore", "out/\n")
	f.write("app/out/a.md", "Ignored at first.")
	f.write("app/tools/b.md", "Read at first.")
	f.index(f.folder)
	f.write("early.md", "Written while nothing watched.")
	f.watch(DefaultEvery)
	f.awaitPages("app/tools/b.md", "early.md", "first.md")
	f.write("app/.gitignore", "\n")
	f.write("app/tools/CACHEDIR.TAG", "Signature: 8a477f597d28d172789f06886806bc55")
	f.awaitPages("app/out/a.md", "early.md", "first.md")
	f.write("app/out/c.md", "In a folder that was not watched.")
	f.awaitPages("app/out/a.md", "app/out/c.md", "early.md", "first.md")
}

// Only root can mount a disk, so this one is a line in a table of the test's own.
func TestMountInsideASourceIsSeen(t *testing.T) {
	defer func(table string) { mountTable = table }(mountTable)
	mountTable = filepath.Join(t.TempDir(), "mountinfo")
	top, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	tree := openTree(indexer.Spec{Location: top})
	defer tree.close()
	for _, step := range []struct {
		path string
		seen bool
	}{{top + "-beside", false}, {top + "/.gvfs", false}, {top + `/my\040disk`, true}} {
		if err := os.WriteFile(mountTable, []byte("36 35 98:0 / "+step.path+" rw - ext4 /dev/sdb1 rw\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := tree.isReplaced(); got != step.seen {
			t.Errorf("a mount at %s: got %v", step.path, got)
		}
	}
}

func TestStalledCrawlHoldsUpNeitherNotesNorCommands(t *testing.T) {
	f := newFixture(t)
	var stalling atomic.Bool
	var stalled atomic.Int32
	var links atomic.Value
	links.Store("")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasPrefix(r.URL.Path, "/notes/") || strings.HasSuffix(r.URL.Path, ".xml") {
			http.NotFound(w, r)
			return
		}
		if stalling.Load() {
			stalled.Add(1)
			<-r.Context().Done()
		}
		fmt.Fprintf(w, "<html><p>This is %s. %s", r.URL.Path, links.Load())
	}))
	t.Cleanup(server.Close)
	f.index(server.URL + "/notes/home")
	f.index(f.folder)
	stalling.Store(true)
	f.watch(time.Second)
	f.await("a crawl", func() bool { return stalled.Load() > 0 })
	f.write("second.md", "Saved during a crawl.")
	f.awaitPages("first.md", "home", "second.md")
	f.command(func(*index.Writer) error {
		stalling.Store(false)
		links.Store("<a href=news>news</a>")
		return nil
	})
	f.awaitPages("first.md", "home", "news", "second.md")
}

func TestWithoutWatchesItWarnsOnceAndPolls(t *testing.T) {
	f := newFixture(t)
	f.index(f.folder)
	k := &keeper{watcher: &watcher{Options: f.options(DefaultEvery), dir: f.dir, writer: &sharedWriter{dir: f.dir}}, spec: indexer.Spec{Location: f.folder}}
	tree := openTree(k.spec)
	tree.giveUp(syscall.ENOSPC)
	t.Cleanup(start(t.Context(), func(ctx context.Context) { k.keepFolder(ctx, tree) }))
	f.write("second.md", "Another note.")
	f.awaitPages("first.md", "second.md")
	f.must(os.Remove(f.path("first.md")))
	f.awaitPages("second.md")
	f.await("a warning", func() bool { return f.warnings.Load() > 0 })
	if got := f.warnings.Load(); got != 1 {
		t.Errorf("%d warnings", got)
	}
}
