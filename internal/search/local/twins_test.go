package local

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"websearch/internal/rank"
)

func TestASourceIsATwinWhateverItsName(t *testing.T) {
	files := map[string]string{}
	for i, name := range []string{"lib/os.path", "lib/index", "index", "faq", "about"} {
		title, text := "Part "+strings.Repeat("I", i+1), fmt.Sprintf("word%d ", i)
		files[name+".html"] = "<title>" + title + " — The Manual</title><p>" + text + prose(uint64(i), 200)
		files["_sources/"+name+".rst.txt"] = title + "\n==========\n\n" + text + prose(uint64(i), 200)
	}
	files["_sources/index.rst.txt"] = "Part III\n========\n\nword2\n" // the rest is included
	newLibrary(t, files).expect(map[string]string{"word0": "lib/os.path", "word1": "lib/index", "word2": "index"})
}

func TestDifferentPagesWithOneNameAreNotTwins(t *testing.T) {
	template := prose(1, 170)
	l := newLibrary(t, map[string]string{
		"2023/report.html": "<title>Report</title><p>heron " + prose(2, 100), "2024/report.md": "# Report\n\nheron " + prose(3, 100),
		"ann/lease.md": "# Ann\n\notter " + template + prose(4, 30), "bob/lease.md": "# Bob\n\notter " + template + prose(5, 30),
	})
	for _, text := range []string{"heron", "otter"} {
		if r := l.search(text); len(r.Results) != 2 {
			t.Errorf("%s finds %+v", text, r.Results)
		}
	}
}

func TestAPageIsShownThoughItsSourceIsFarLikelier(t *testing.T) {
	files := map[string]string{}
	for i := range 2 * rank.Depth {
		text := "heron " + prose(uint64(i), 60)
		files[fmt.Sprintf("p%d.txt", i)] = text
		files[fmt.Sprintf("p%d.html", i)] = "<p>" + text + prose(uint64(1000+i), 40*min(i, 1))
	}
	r := newLibrary(t, files).search("heron")
	for _, result := range r.Results {
		if !strings.HasSuffix(result.URL, ".html") {
			t.Errorf("%s is shown", result.URL)
		}
	}
	if r.Count != 2*rank.Depth {
		t.Errorf("%d results", r.Count)
	}
}

func TestAnIndexWhoseLinksAreNumbersStandsBelowTheChapter(t *testing.T) {
	for _, entry := range []string{`<li>%s, <a href="ch%d.html">%[2]d</a>`, `<dt>%s<dd><a href="ch%d.html">%[2]d</a>`, `<tr><td>%s<td><a href="ch%d.html">%[2]d</a>`} {
		files, entries := map[string]string{}, "<title>Index</title>"+map[byte]string{'l': "<ul>", 'd': "<dl>", 't': "<table>"}[entry[1]]
		for i, animal := range []string{"heron", "otter", "stoat", "vole"} {
			files[fmt.Sprintf("ch%d.html", i)] = fmt.Sprintf("<title>Chapter %d</title><p>%s<p>%s %s", i, prose(uint64(i), 300), animal, prose(uint64(10+i), 100))
			entries += fmt.Sprintf(entry, animal, i) + fmt.Sprintf(entry, animal+" nests", i)
		}
		files["terms.html"] = entries
		newLibrary(t, files).expect(map[string]string{"otter": "ch1 terms"})
	}
}

func TestAPassageThatManyPagesIncludeSaysLessOfEach(t *testing.T) {
	included := "Rename detection: rename a branch. " + prose(1, 40)
	page := func(seed uint64, title, passage string) string {
		return "<title>" + title + "</title><p>" + prose(seed, 200) + "<h2>Options</h2><p>" + passage
	}
	l := newLibrary(t, map[string]string{
		"merge.html": page(2, "Merge", included), "pull.html": page(3, "Pull", included),
		"own.html":    page(4, "Move", "Rename it: rename a branch. "+prose(5, 55)),
		"options.txt": "Options\n=======\n\n" + included,
	})
	if found := strings.Fields(l.names("rename branch")); len(found) != 4 || found[0] != "own" || found[3] != "options.txt" {
		t.Errorf("found %v", found)
	}
}

func TestAVietnameseWordWithTheTypedAccentsComesFirst(t *testing.T) {
	l := newLibrary(t, map[string]string{
		"ghost.html": "<html lang=vi><p>con ma ở đây", "horse.html": "<html lang=vi><p>con mã ở đây",
		"mother.html": "<html lang=vi><title>má</title><p>con má ở đây má má",
	})
	l.expect(map[string]string{"mã": "horse mother ghost", "ma": "ghost mother horse"})
}

func TestAResultLacksAWholeFlagOrTag(t *testing.T) {
	l := newLibrary(t, map[string]string{"signs.md": "Use --dry-run. #todo", "words.md": "A dry run is todo."})
	for _, text := range []string{"--dry-run", "#todo"} {
		if r := l.search(text).Results; len(r) != 2 || !slices.Equal(r[1].Missing, []string{text}) {
			t.Errorf("%s finds %+v", text, r)
		}
	}
}

func TestTheLatestVersionIsShown(t *testing.T) {
	files := map[string]string{}
	for i, version := range []string{"1.9", "1.10", "v1", "stable"} {
		page := "<title>Birds — Guide " + version + "</title><p>" + prose(1, 200) + prose(uint64(10+i), 15) + strings.Repeat("heron ", 4-i)
		if files[version+"/birds.html"] = page; version != "stable" {
			files[version+"/beasts.html"] = "<title>Beasts " + version + "</title><p>otter " + prose(2, 200) + prose(uint64(20+i), 15)
		}
	}
	newLibrary(t, files).expect(map[string]string{"heron": "stable/birds", "otter": "1.10/beasts", "otter site:h.test/1.9": "1.9/beasts"})
}
