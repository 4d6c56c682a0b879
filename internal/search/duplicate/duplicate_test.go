package duplicate

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"websearch/internal/doc"
	"websearch/internal/index"
	"websearch/internal/index/postings"
	"websearch/internal/walk"
)

func prose(seed uint64, words int) string {
	random := rand.New(rand.NewPCG(seed, 1))
	var text strings.Builder
	for range words {
		for range 6 {
			text.WriteByte(byte('a' + random.IntN(26)))
		}
		text.WriteByte(' ')
	}
	return text.String()
}

type discard struct{}

func (discard) Add(postings.Field, []byte, bool, int32) {}

func profile(path, text string) *Profile {
	e := doc.Entry{URL: "file:///s/" + path, Type: doc.Man}
	if t, ok := doc.TypeNamed(doc.Extension(e.URL)); ok {
		e.Type = t
	}
	walker := walk.Walker{Lang: "en"}
	walker.Walk(walk.Page{Document: &doc.Document{Type: e.Type, Blocks: []doc.Block{{Text: text}}}, Entries: []doc.Entry{e}}, discard{})
	sum := sha256.Sum256([]byte(string(e.Type) + text))
	return &Profile{URL: e.URL, ID: doc.ID(sum[:]), Type: e.Type, Fingerprint: walker.Fingerprint}
}

func TestOnlyOneDocumentIsGrouped(t *testing.T) {
	for seed := range uint64(20) {
		form := prose(seed, 400)
		first, second := form+"flat four rent 900", form+"flat nine rent 750"
		longer := form + prose(100+seed, 60)
		for _, c := range []struct {
			a, textA, b, textB string
			want               bool
		}{
			{"inbox/a.md", form, "projects/b.md", form, true},
			{"x.html", longer, "x.txt", form, true},
			{"html/x.html", longer, "pdf/x.pdf", form, true},
			{"lib/x.html", form, "_sources/lib/x.rst.txt", "include", true},
			{"doc/git-push.html", first, "man1/git-push.1.gz", second, true},
			{"Downloads/report.pdf", form + "page 1 page 2", "Work/report.docx", form, true},
			{"v1/install.html", first, "v2/install.html", second, true},
			{"1.9/install.html", first, "latest/install.html", longer, true},

			{"lib/index.html", form, "_sources/lib/lib.rst.txt", prose(200+seed, 400), false},
			{"lease 4.md", first, "lease 9.md", second, false},
			{"four/lease.md", first, "nine/lease.md", second, false},
			{"four/lease.docx", first, "nine/lease.pdf", second, false},
			{"2024.01/invoice.pdf", first, "2024.02/invoice.pdf", second, false},
			{"v2/install.html", first, "guide/install.html", second, false},
			{"minutes.md", form, "2019/minutes.html", prose(200+seed, 400), false},
			{"minutes.md", first, "2019/minutes.html", second, false},
			{"man1/printf.1", form, "doc/printf.html", prose(200+seed, 400), false},
			{"v1/install.html", form, "v2/install.html", prose(200+seed, 400), false},
		} {
			a, b := profile(c.a, c.textA), profile(c.b, c.textB)
			if Are(a, b) != c.want || Are(b, a) != c.want {
				t.Errorf("seed %d: %s and %s: want %v", seed, c.a, c.b, c.want)
			}
			if da, db := a.Digests(), b.Digests(); c.want && da[0] != db[0] && da[1] != db[1] {
				t.Errorf("%s and %s share no digest", c.a, c.b)
			}
		}
	}
}

func TestAnEarlierCopyIsNotFoldedUnderWhatReplacedIt(t *testing.T) {
	live, earlier := profile("a.html", "for sale"), profile("a.html", prose(1, 50))
	earlier.Tier = index.Earlier
	if Are(live, earlier) {
		t.Error("they are grouped")
	}
}

func TestVersionsAreOrdered(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want int
	}{
		{"1.9/x", "1.10/x", -1}, {"v3/x", "v2/x", 1}, {"stable/x", "9.9/x", 1}, {"stable/x", "dev/x", 1}, {"v1/x", "x", -1},
		{"python3.9/x", "python3.11/x", -1}, {"tool-v2/x", "tool-v1/x", 1},
		{"2019/x", "2020/x", 0}, {"v1/a/x", "v2/b/x", 0}, {"python3.9/x", "ruby3.1/x", 0}, {"nov1/x", "nov2/x", 0}, {"v1/x", "v1/x", 0},
	} {
		if got := CompareVersions("file:///"+c.a, "file:///"+c.b); got != c.want || CompareVersions("file:///"+c.b, "file:///"+c.a) != -got {
			t.Errorf("%s against %s: %d", c.a, c.b, got)
		}
	}
}

func TestMorePagesNeverMoveAPageToAnotherGroup(t *testing.T) {
	groups := NewGroups()
	defer groups.Release()
	const namesakes = 3 * mostCompared
	for i := range namesakes {
		groups.Add(profile(fmt.Sprintf("p%d/README.md", i), prose(uint64(i), 50)))
		if got := groups.Find(profile("p0/README.html", prose(0, 60))); got != 0 {
			t.Fatalf("after %d namesakes it is in group %d", i, got)
		}
	}
}
