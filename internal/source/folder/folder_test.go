package folder

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"websearch/internal/format"
	"websearch/internal/source"
)

func TestEveryPageThatIsLeftOutHasItsCause(t *testing.T) {
	r := newRig(t, "a.md", "tea", ".git/a.md", "x", "old/a.md", "x", "logo.png", "x", "blank.txt", "\n", "broken.txt.gz", "\x1f\x8bx", "huge.txt", "x")
	r.must(os.Truncate(r.path("huge.txt"), format.MaxSize+1))
	r.options.Exclude = []string{"old/"}
	r.index("a.md")
	r.wantCause(".git/", source.Skipped, source.HiddenName)
	r.wantCause("old/", source.Skipped, source.ByOption)
	r.wantCause("logo.png", source.Skipped, source.UnknownType)
	r.wantCause("blank.txt", source.Skipped, source.NoText)
	r.wantCause("broken.txt.gz", source.Failed, source.Damaged)
	r.wantCause("huge.txt", source.Failed, source.TooLarge)
}

func TestEveryFileThatIsNotLeftOutHasANameASizeAndADate(t *testing.T) {
	r := newRig(t, "a.md", "tea", "IMG_20250314_101500.jpg", "12345", "empty.txt", "", "broken.pdf", "%PDF", ".hidden.jpg", "x", "old.jpg", "x")
	r.options.Exclude = []string{"old.*"}
	modified := time.Date(2020, time.May, 6, 12, 0, 0, 0, time.Local)
	for _, name := range []string{"a.md", "empty.txt", "broken.pdf"} {
		r.must(os.Chtimes(r.path(name), modified, modified))
	}
	r.index("a.md")
	for name, want := range map[string]string{
		"a.md": "true 3 2020-05-06", "IMG_20250314_101500.jpg": "true 5 2025-03-14", "empty.txt": "true 0 2020-05-06",
		"broken.pdf": "true 4 2020-05-06", ".hidden.jpg": "false 0 ", "old.jpg": "false 0 ",
	} {
		if page := r.page(name); fmt.Sprint(page.ByName, page.Size, page.Date) != want {
			t.Errorf("%s: got %+v, want %s", name, page, want)
		}
	}
}

func TestAnyTextIsReadWhenItIsAskedFor(t *testing.T) {
	r := newRig(t, "a.md", "tea", "main.go", "package main", "Makefile", "all: tea")
	settle()
	r.index("a.md")
	r.options.Include = []string{"*.go", "Makefile"}
	r.index("Makefile main.go")
	r.options.Include = nil
	r.index("a.md")

	result, err := Read(t.Context(), r.path("main.go"), source.Options{}, r.session(nil))
	if err != nil || r.texts[result.Pages[0].Text] != "package main" {
		t.Errorf("a file that is named: got %+v, %v", result, err)
	}
}

func TestRefreshReadsWhatChangedOrHasANewerReader(t *testing.T) {
	r := newRig(t, "a.md", "tea", "b.md", "milk", "c.md", "sugar", "d.md", "lemon")
	settle()
	r.index("a.md b.md c.md d.md")
	r.write("a.md", "TEA")
	r.page("b.md").Reader = "markdown/0"
	r.page("c.md").Reader = ""
	r.index("a.md b.md c.md d.md")
	r.wantRead("a.md b.md c.md")
}

func TestDamagedFileKeepsItsCopy(t *testing.T) {
	r := newRig(t, "a.txt.gz", "tea")
	r.index("a.txt.gz")
	r.write("a.txt.gz", "\x1f\x8bx")
	r.index("a.txt.gz")
	r.wantCause("a.txt.gz", source.Failed, source.Damaged)
	r.wantEarlier("a.txt.gz", "tea")
}

func TestLinksAndManPagesThatPointElsewhereAreAliases(t *testing.T) {
	r := newRig(t, "man3/printf.3.gz", ".TH PRINTF 3\nformats", "man3/fprintf.3", ".so man3/printf.3\n", "man3/leak.3", ".so ../secret.txt\n",
		"../secret.txt", "secret", "blob", "tea", ".private/a.md", "secret")
	for name, target := range map[string]string{"sprintf.3.gz": "man3/printf.3.gz", "tea.md": "blob", "out.txt": "../secret.txt", "in.md": ".private/a.md"} {
		if os.Symlink(target, r.path(name)) != nil {
			t.Skip("symbolic links cannot be made here")
		}
	}
	r.index("man3/printf.3.gz tea.md")
	for _, name := range []string{"man3/fprintf.3", "sprintf.3.gz"} {
		if page := r.page(name); page.State != source.Redirected || r.short(page.Target) != "man3/printf.3.gz" {
			t.Errorf("%s: got %+v", name, page)
		}
	}
	for _, name := range []string{"man3/leak.3", "out.txt", "in.md"} {
		r.wantCause(name, source.Skipped, source.NotAFile)
	}
}

func TestWikilinksFollowTheirNotes(t *testing.T) {
	r := newRig(t, "log/day.md", "[[compost#Heat|heap]] [[Seeds|near]] [[far/Seeds.md|far]] [[Cafe\u0301|cup]] [[Worms|later]] [plain](../Seeds.md)",
		"a/b/Compost.md", "x", "log/Seeds.md", "x", "Seeds.md", "x", "a/far/Seeds.md", "x", "Caf\u00e9.md", "x")
	settle()
	r.must(r.try())
	const same = " near=log/Seeds.md far=a/far/Seeds.md cup=Caf%C3%A9.md "
	if got := r.links(r.page("log/day.md")); got != "heap=a/b/Compost.md"+same+"plain=Seeds.md" {
		t.Errorf("got %s", got)
	}
	r.write("Worms.md", "x", "a/Compost.md", "x")
	r.must(r.try())
	r.wantRead("Worms.md a/Compost.md")
	if got := r.links(r.page("log/day.md")); got != "heap=a/Compost.md"+same+"later=Worms.md plain=Seeds.md" {
		t.Errorf("then got %s", got)
	}
}

func TestLongBaseCostsNoMoreThanItsSize(t *testing.T) {
	page := `<base href="` + strings.Repeat("a", 300_000) + `/">` + strings.Repeat(`<a href=x>tea</a> `, 15_000)
	r := newRig(t, "a.html", page)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	r.index("a.html")
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; used > uint64(200*len(page)) {
		t.Errorf("%d bytes were allocated for a page of %d", used, len(page))
	}
}

func TestWarningIsRepeatedWhileItHolds(t *testing.T) {
	r := newRig(t, "a.txt", strings.Repeat("\xcf\xf0\xe8\xe2\xe5\xf2 \xec\xe8\xf0 ", 20))
	settle()
	for range 2 {
		r.index("a.txt")
		if len(r.notes) != 1 || !strings.Contains(r.notes[0], "a.txt: ") {
			t.Errorf("got %q", r.notes)
		}
	}
}

func TestArchivesGiveTheLatestCopyOfEachURL(t *testing.T) {
	const a, b = "http://x.org/a", "http://x.org/b"
	r := newRig(t, "old.warc", archive(2001, a, "first", a, "second", b, "<a href=a>tea</a>"))
	wantText := func(want string) {
		t.Helper()
		r.index(a + " " + b)
		if got := r.texts[r.page(a).Text]; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	settle()
	wantText("second")
	if page := r.page(b); r.short(page.Inside) != "old.warc" || r.links(page) != "tea="+a {
		t.Errorf("got %+v", page)
	}
	r.write("new.warc", archive(2002, a, "third"))
	settle()
	wantText("third")
	r.wantRead(a)
	wantText("third")
	r.wantRead("")
	r.remove("new.warc")
	wantText("second")
}

func TestArchiveThatIsCutOffLosesNothing(t *testing.T) {
	whole := archive(2001, "http://x.org/a", "tea", "http://x.org/b", "milk and sugar")
	r := newRig(t, "a.warc", whole[:len(whole)-10])
	r.index("http://x.org/a")
	r.wantCause("a.warc", source.Failed, source.Damaged)
	r.write("a.warc", whole)
	r.index("http://x.org/a http://x.org/b")
	r.write("a.warc", whole[:len(whole)-10])
	r.index("http://x.org/a http://x.org/b")
	r.wantEarlier("http://x.org/a", "")
	r.wantEarlier("http://x.org/b", "milk and sugar")
	r.write("a.warc", whole)
	r.index("http://x.org/a http://x.org/b")
	r.wantEarlier("http://x.org/b", "")
}

// readPaths refreshes some paths alone, as a watcher would.
func (r *rig) readPaths(paths ...string) {
	r.t.Helper()
	for i, changed := range paths {
		paths[i] = Affected(changed, r.options)
	}
	previous, others := maps.Clone(r.pages), []*source.Page(nil)
	for address, page := range r.pages {
		file := r.short(cmp.Or(page.Inside, address)) + "/"
		if !slices.ContainsFunc(paths, func(path string) bool { return strings.HasPrefix(file, path+"/") }) {
			others = append(others, page)
			delete(previous, address)
		}
	}
	result, err := ReadPaths(r.t.Context(), r.root, r.options, r.session(previous), paths)
	r.must(err)
	r.keep(Connect(append(others, result.Pages...)))
}

func TestRefreshingWhatChangedEqualsReadingAfresh(t *testing.T) {
	for seed := range uint64(10) {
		random := rand.New(rand.NewPCG(seed, 0))
		pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
		r := newRig(t, "keep.md", "[[a|one]] [[b|two]]", "x/keep.md", "kept")
		r.options.Exclude = []string{"drafts"}
		r.must(r.try())
		for step := range 30 {
			dir := pick("x", "x/y", "z")
			name := dir + "/" + pick("a.md", "b.md", "c.png", "d.warc", ".e.md", "conda-meta", "node_modules/a.md", ".gitignore", ".f.md.icloud")
			rules := ""
			if strings.HasSuffix(name, ignoreFile) {
				rules = pick("a.md\n", "y/\n")
			}
			switch random.IntN(5) {
			case 0:
				r.remove(name)
				r.readPaths(name)
			case 1:
				r.remove(dir)
				r.readPaths(name, dir)
			case 2:
				r.write("drafts/a.md", "draft")
				r.readPaths("drafts/a.md", "drafts")
			default:
				changed := []string{name}
				for dir := range above(name) {
					if _, err := os.Stat(r.path(dir)); err != nil {
						changed = append(changed, dir)
					}
				}
				r.write(name, archive(2001, fmt.Sprint("http://x.org/", step), "[[a|three]]")+rules)
				r.readPaths(changed...)
			}
			grown, grownPages := r.describe(), r.pages
			r.pages = nil
			if r.must(r.try()); grown != r.describe() {
				t.Fatalf("seed %d, step %d: got\n%swant\n%s", seed, step, grown, r.describe())
			}
			r.pages = grownPages
		}
	}
}
