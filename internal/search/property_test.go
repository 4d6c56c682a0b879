package search

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"websearch/internal/build"
	"websearch/internal/doc"
	"websearch/internal/index"
	"websearch/internal/query"
)

var vocabulary = strings.Fields(`the red fox runs running run log logs logging logged haus häuser write ahead
	write_ahead log.write redFox red-fox --force C++ 新幹線 幹線 rare scarce unique`)

func randomWords(random *rand.Rand, most int) string {
	words := make([]string, 1+random.IntN(most))
	for i := range words {
		words[i] = vocabulary[random.IntN(1+random.IntN(len(vocabulary)))]
	}
	return strings.Join(words, " ")
}

const randomPages = 90

func randomPage(random *rand.Rand) string {
	page := fmt.Sprintf("<html lang=%s><title>%s</title><p>the scarce menu", []string{"en", "en", "de"}[random.IntN(3)], randomWords(random, 3))
	for range random.IntN(6) {
		tag := []string{"p", "p", "h2", "dt", "pre", "footer"}[random.IntN(6)]
		page += fmt.Sprintf("<%s>%s</%[1]s><a href=%[3]d.html>%s</a>", tag, randomWords(random, 12), random.IntN(randomPages), randomWords(random, 2))
	}
	if random.IntN(10) == 0 {
		page += "<p>" + strings.Repeat("the red ", rerankMentions) + "fox"
	}
	return page
}

func randomQuery(random *rand.Rand) string {
	forms := []string{"%s", "%s", "%s", "%s", "%s", `"%s"`, "NOT %s", "title:%s", "%.2s*", "%s absent", "%s NOT site:h.test/1.html"}
	text := ""
	for range 1 + random.IntN(3) {
		text += fmt.Sprintf(forms[random.IntN(len(forms))], randomWords(random, 2)) + " "
	}
	return text
}

// TestSearchEqualsBruteForce grows an index by random edits, which leave it in many segments with
// deleted pages. It must rank as the brute-force scorer does, and answer as a fresh index does.
func TestSearchEqualsBruteForce(t *testing.T) {
	mostSegments, sawDeleted := 0, false
	for seed := range uint64(3) {
		random := rand.New(rand.NewPCG(seed, 7))
		grown := &library{t, t.TempDir(), t.TempDir()}
		for _, edits := range []int{150, 8, 3, 1} {
			batch := map[string]string{}
			for range edits {
				name := fmt.Sprintf("%d.html", random.IntN(randomPages))
				if batch[name] = randomPage(random); random.IntN(8) == 0 {
					batch[name] = ""
				}
			}
			grown.update(batch)
		}
		rebuilt := &library{t, grown.folder, t.TempDir()}
		rebuilt.update(nil)
		engine, fresh := NewLocal(grown.dir), NewLocal(rebuilt.dir)
		s, err := engine.acquire()
		must(t, err)
		s.parallel, mostSegments = seed%2 == 0, max(mostSegments, len(s.segments))
		sawDeleted = sawDeleted || slices.ContainsFunc(s.segments, func(seg segment) bool { return seg.Live < seg.Pages })
		var pages []*brutePage
		must(t, build.Pages(&s.reader.Sources[0], func(page index.Page, _ doc.ID, boilerplate index.Boilerplate) error {
			pages = append(pages, readBrutePage(page, boilerplate))
			return nil
		}))
		for range 80 {
			request := Request{Query: randomQuery(random), Top: []int{1, 10, 40}[random.IntN(3)]}
			got, err := engine.Search(t.Context(), request)
			must(t, err)
			if want, _ := fresh.Search(t.Context(), request); !reflect.DeepEqual(got, want) {
				t.Fatalf("seed %d, %q: a grown index and a fresh one differ:\n%+v\n%+v", seed, request.Query, got, want)
			}
			q, _ := query.Parse(request.Query)
			checkRanking(t, request, got.Results, bruteSearch(pages, q))
		}
		must(t, cmp.Or(s.release(), engine.Close(), fresh.Close()))
	}
	if mostSegments < 4 || !sawDeleted {
		t.Errorf("the edits made only %d segments; deleted pages: %v", mostSegments, sawDeleted)
	}
}

// checkRanking lets pages swap places only where rounding alone parts their scores.
func checkRanking(t *testing.T, request Request, got []Result, want []*bruteHit) {
	t.Helper()
	if len(got) != min(len(want), request.Top) {
		t.Fatalf("%q: %d results, want %d of %d", request.Query, len(got), request.Top, len(want))
	}
	for i, result := range got {
		at := slices.IndexFunc(want, func(h *bruteHit) bool { return h.url == result.URL })
		if at < 0 || math.Abs(result.Score-want[i].score) > 2e-4 || math.Abs(result.Score-want[at].score) > 2e-4 {
			t.Fatalf("%q: result %d is %s at %v, want %s at %v", request.Query, i, result.URL, result.Score, want[i].url, want[i].score)
		}
	}
}
