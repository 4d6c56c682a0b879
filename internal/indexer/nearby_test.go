package indexer

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func silent(Step, int, int) {}

// indexed describes each live page of a project by all that decides how it is indexed.
func (p project) indexed() map[string]string {
	saved, _ := p.writer.Source(p.folder)
	open, err := p.writer.Open(saved)
	p.must(err)
	defer open.Close()
	catalog, err := ReadCatalog(open)
	p.must(err)
	pages := map[string]string{"boilerplate": fmt.Sprint(catalog.Boilerplate)}
	for _, page := range catalog.Pages {
		pages[page.URL] = fmt.Sprint(page.State, page.Text, page.Target, string(page.Links))
	}
	for _, segment := range open.Open {
		for page := range segment.Pages {
			if id, signature := segment.Identity(page); !segment.IsDeleted(page) {
				pages[segment.URL(page)] += fmt.Sprint(" indexed as ", id, signature)
			}
		}
	}
	return pages
}

func (p project) requireSameAsFresh() {
	p.t.Helper()
	fresh := newProject(p.t, 0)
	fresh.folder = p.folder
	fresh.run()
	if got, want := p.indexed(), fresh.indexed(); !maps.Equal(got, want) {
		maps.DeleteFunc(got, func(address, page string) bool { return want[address] == page })
		p.t.Fatalf("these differ from a fresh index, of %d pages: %v", len(want), got)
	}
}

func (p project) runPaths(cache *Cache, paths ...string) *Report {
	report, err := Run(p.t.Context(), p.writer, Job{Spec: Spec{Location: p.folder}, Progress: silent, Paths: paths, Cache: cache})
	p.must(err)
	return report
}

// tangledName returns one of a few names, among them folders' pages and names that need escapes.
func tangledName(random *rand.Rand) string {
	return fmt.Sprintf([]string{"%d.html", "d%d/index.html", "d%d/a.html", "é %d.html", "n%d.md"}[random.IntN(5)], random.IntN(8))
}

// tangledPage is often a copy of another, or links to others, or calls one canonical.
func tangledPage(random *rand.Rand, name string) string {
	if strings.HasSuffix(name, ".md") {
		return fmt.Sprintf("Note %d. [[n%d|wording %d]]", random.IntN(9), random.IntN(8), random.IntN(3))
	}
	if random.IntN(4) == 0 {
		random = rand.New(rand.NewPCG(random.Uint64N(3), 0))
	}
	page := fmt.Sprintf("<p>Page %d.", random.Int())
	if random.IntN(4) == 0 {
		page = fmt.Sprintf(`<link rel=canonical href="/%s">`, tangledName(random)) + page
	}
	for range random.IntN(3) {
		page += fmt.Sprintf(` <a href="/%s%s">wording %d</a>`, strings.TrimSuffix(tangledName(random), "index.html"),
			strings.Repeat("?x", random.IntN(2)), random.IntN(3))
	}
	if random.IntN(2) == 0 { // which leads elsewhere from each copy
		page += `<a href="a.html">beside</a>`
	}
	return page
}

func TestRefreshesOfSomePathsEqualAFreshIndex(t *testing.T) {
	random, p := rand.New(rand.NewPCG(1, 2)), newProject(t, 0)
	path := func(name string) string { return filepath.Join(p.folder, name) }
	write := func(name, text string) {
		p.must(os.MkdirAll(filepath.Dir(path(name)), 0o700))
		p.must(os.WriteFile(path(name), []byte(text), 0o600))
	}
	write("ballast.txt", strings.Repeat("This keeps the first segment from being merged. ", 1500))
	for range 60 {
		name := tangledName(random)
		write(name, tangledPage(random, name))
	}
	var cache Cache
	for round := range 80 {
		if round%8 == 0 { // it starts again from one segment, where pages are not indexed again by chance
			_, err := p.writer.Remove(p.folder)
			p.must(err)
			p.run()
		}
		name, other := tangledName(random), tangledName(random)
		switch random.IntN(5) {
		case 0:
			_ = os.Remove(path(name))
		case 1:
			_ = os.Rename(path(name), path(other))
		default:
			write(name, tangledPage(random, name))
		}
		p.runPaths(&cache, name, other)
		p.requireSameAsFresh()
	}
}

func TestLinksOfACopyCountOnceItStandsForItsText(t *testing.T) {
	p := newProject(t, 100)
	p.write(0, strings.Repeat("Ballast. ", 10_000))
	for _, folder := range []string{"a", "bb"} {
		p.must(os.Mkdir(filepath.Join(p.folder, folder), 0o700))
		p.must(os.WriteFile(filepath.Join(p.folder, folder, "copy.html"), []byte(`<a href="next.html">onward</a>`), 0o600))
		p.must(os.WriteFile(filepath.Join(p.folder, folder, "next.html"), []byte("In "+folder), 0o600))
	}
	p.run()
	p.must(os.Remove(filepath.Join(p.folder, "a", "copy.html")))
	p.runPaths(nil, "a/copy.html")
	p.requireSameAsFresh()
}

func TestRedirectsAreFollowedByARefreshOfSomePaths(t *testing.T) {
	p := newProject(t, 3)
	p.write(0, `<a href="alias.html">by its alias</a>`+strings.Repeat("Ballast. ", 10_000))
	p.run()
	alias := filepath.Join(p.folder, "alias.html")
	for _, target := range []string{"1.html", "2.html"} {
		_ = os.Remove(alias)
		if os.Symlink(target, alias) != nil {
			t.Skip("no symbolic links here")
		}
		p.runPaths(nil, "alias.html")
		p.requireSameAsFresh()
	}
}

func TestLongWatchOfALargeFolderWritesLittleAndLeavesFewFiles(t *testing.T) {
	p := newProject(t, fewestAmended+100)
	p.run()
	base := p.writer.Sources()[0].Catalogs[0]
	var cache Cache
	for edit := range 60 {
		name := fmt.Sprintf("%d.html", edit)
		if p.write(edit, fmt.Sprint("<p>Edition ", edit, strings.Repeat(" words", 1000))); edit%10 == 0 {
			p.must(os.Remove(filepath.Join(p.folder, name)))
		}
		report, saved := p.runPaths(&cache, name), p.writer.Sources()[0]
		if report.Changed+report.Removed != 1 || len(saved.Segments) > 6 || len(saved.Catalogs) != 2 || saved.Catalogs[0] != base {
			t.Fatalf("edit %d: %+v, with %d segments and catalogs %v", edit, report, len(saved.Segments), saved.Catalogs)
		}
	}
	p.requireSameAsFresh()
}
