package rank_test

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"websearch/internal/rank"
)

// In each case one signal alone puts the better page first. A number in braces stands for so many other words.
var signalCases = map[string]struct{ query, better, worse, links string }{
	"section": {"heron otter", "<p>heron {20} otter<h2>More</h2><p>{20}", "<p>heron {15}<h2>More</h2><p>otter {25}", ""},
	"text": {"heron", "<p>heron {9}<h2>B</h2>herons {30}<h2>C</h2>herons {30}<h2>D</h2>herons {30}",
		"<p>heron {9}<h2>B</h2>heron {30}<h2>C</h2>{31}<h2>D</h2>{31}", ""},
	"topic":   {"heron", "<p>{1} heron {9}", "<p>herons {10}", ""},
	"early":   {"heron", "<p>heron {90}", "<p>{90} heron", ""},
	"near":    {"heron otter", "<p>{10} otter heron {10}", "<p>{2} otter {12} heron {6}", ""},
	"next":    {"heron otter", "<p>{1} heron otter {9}", "<p>otter heron {10}", ""},
	"title":   {"heron", "<title>On the heron and a nest in a tree by a lake</title>{9}", "<title>Tall grey heron nests high above cold still lake water</title>{9}", ""},
	"name":    {"heron", "<title>Heron</title>{9}", "<title>Grey heron</title><dl><dt>heron<dd>{8}</dl>", ""},
	"link":    {"heron", "{9}", "{9}", `<a href=z.html>of the heron</a> {50} <a href=a.html>grey heron nests</a>`},
	"heading": {"heron", "<title>Z</title><h2>Of the heron</h2>{9}", "<title>Y</title><h2>Grey heron nests</h2>{9}", ""},
	"defined": {"heron", "<dl><dt>heron grey<dd>{9}</dl>", "<dl><dt>grey heron<dd>{9}</dl>", ""},
}

func fill(page, stem string) string {
	return regexp.MustCompile(`\{\d+\}`).ReplaceAllStringFunc(page, func(gap string) string {
		words, _ := strconv.Atoi(strings.Trim(gap, "{}"))
		return filler(stem, words)
	})
}

func TestEachSignalDecidesACase(t *testing.T) {
	for _, signal := range rank.Signals {
		t.Run(signal, func(t *testing.T) {
			c, ok := signalCases[signal]
			if !ok {
				t.Fatal("the signal has no case")
			}
			// A tie goes by URL, and so to the worse page.
			l := newLibrary(t, files{"z.html": fill(c.better, "z"), "a.html": fill(c.worse, "a"), "from.html": fill(c.links+"{5}", "f")})
			betterLeads := func() bool {
				found := l.found(c.query)
				better, worse := slices.Index(found, "z.html"), slices.Index(found, "a.html")
				if better < 0 || worse < 0 {
					t.Fatalf("found %v", found)
				}
				return better < worse
			}
			if !betterLeads() {
				t.Error("the worse page comes first")
			}
			rank.KeepSignals(t, func(name string) bool { return name != signal })
			if betterLeads() {
				t.Error("the better page comes first without the signal too")
			}
		})
	}
}

func TestADescriptionCountsInEverySection(t *testing.T) {
	const options = ".SH OPTIONS\n.TP\n-l\ncount the lines\n"
	newLibrary(t, files{
		"z.1": ".TH Z 1\n.SH NAME\nz \\- measure a file\n.SH NOTES\n" + filler("z", 99) + "\n" + options,
		"a.1": ".TH A 1\n.SH NAME\na \\- other things\n.SH NOTES\nmeasure a file" + filler("a", 96) + "\n" + options,
	}).expectFirst("measure a file and count its lines", "z.1")
}

func TestAPageIsHeldToAllOfAShortQuery(t *testing.T) {
	newLibrary(t, files{
		"heron.md": "# Heron\n\nThe heron is a grey heron.", "both.md": filler("b", 60) + "otter" + filler("c", 20) + "heron", "other.md": "An otter." + filler("o", 99),
	}).expectFirst("heron otter", "both.md")
}

func TestAFolderNamesItsFiles(t *testing.T) {
	l := newLibrary(t, files{
		"Roofing/2023b.md":    "Invoice for slates and labour." + filler("b", 30),
		"Roofing/2023a.md":    "A quote for slates." + filler("a", 30),
		"Plumbing/invoice.md": "# Invoice\n\nThis invoice is for a tap. The roofing firm moved the tank." + filler("p", 30),
		"diary.md":            "# Diary\n\nThe roofing is done." + filler("d", 30) + "No invoice yet.",
		"a.md":                filler("x", 30), "b.md": filler("y", 30), "c.md": "An invoice." + filler("z", 30), "d.md": "Invoice." + filler("w", 30),
		"Roofing guide.md": "# Roofing\n\nRoofing keeps the rain out." + filler("g", 30),
	})
	l.expectFirst("roofing invoice", "Roofing/2023b.md")
	l.expectFirst("roofing", "Roofing%20guide.md")
}

func TestAHeadingLeadsToItsOwnSection(t *testing.T) {
	l := newLibrary(t, files{"book.md": "# Birds\n\n## Preface\n\n" + strings.Repeat("See feeding the young. ", 4) +
		"\n\n## Feeding the young in winter storms\n\nFeeding the young is hard.\n\n## Feeding the young\n\n" + filler("a", 90) +
		"\n\n## Nests and eggs\n\n### Sticks\n\nNests of sticks hold the eggs."})
	for _, heading := range []string{"Feeding the young", "Feeding the young in winter storms", "Nests and eggs", "Sticks"} {
		if got := l.results(strings.ToLower(heading))[0].Section; got != heading {
			t.Errorf("%s leads to %q", heading, got)
		}
	}
}

func TestAPageThatIsAskedForByNameComesFirst(t *testing.T) {
	const suite = "\n\n## Keep\n\nPart of keep."
	newLibrary(t, files{
		"keep.md":      "# keep\n\nA backup tool." + filler("k", 300) + suite,
		"keep-copy.md": "# keep-copy\n\nIt copies." + suite,
	}).expectFirst("keep", "keep.md")
}
