package local

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"websearch/internal/search"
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

const randomPages = 500

func randomPage(random *rand.Rand) string {
	page := fmt.Sprintf("<html lang=%s><title>%s</title><p>the scarce menu", []string{"en", "en", "de"}[random.IntN(3)], randomWords(random, 3))
	for range random.IntN(6) {
		tag := []string{"p", "p", "h2", "dt", "pre", "footer"}[random.IntN(6)]
		page += fmt.Sprintf("<%s>%s</%[1]s><a href=%[3]d.html>%s</a>", tag, randomWords(random, 12), random.IntN(randomPages), randomWords(random, 2))
	}
	if random.IntN(10) == 0 {
		page += "<p>" + strings.Repeat("the red ", 300) + "fox"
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

// grow makes an index by random edits, which leave it in many segments with deleted pages.
func grow(t *testing.T, random *rand.Rand) *library {
	grown := &library{t, t.TempDir(), t.TempDir()}
	for _, edits := range []int{2 * randomPages, 30, 8, 3, 1} {
		batch := map[string]string{}
		for range edits {
			name := fmt.Sprintf("%d.html", random.IntN(randomPages))
			if batch[name] = randomPage(random); random.IntN(8) == 0 {
				batch[name] = ""
			}
		}
		grown.update(batch)
	}
	return grown
}

func TestAGrownIndexAnswersAsAFreshOneDoes(t *testing.T) {
	mostSegments, sawDeleted := 0, false
	for seed := range uint64(2) {
		random := rand.New(rand.NewPCG(seed, 7))
		grown := grow(t, random)
		rebuilt := &library{t, grown.folder, t.TempDir()}
		rebuilt.update(nil)
		backend := New(grown.dir)
		engine, fresh := search.New(backend), search.New(New(rebuilt.dir))
		must(t, backend.use(func(v *view) error {
			mostSegments = max(mostSegments, len(v.segments))
			sawDeleted = sawDeleted || slices.ContainsFunc(v.segments, func(seg segment) bool { return seg.Live < seg.Pages })
			return nil
		}))
		for range 80 {
			request := search.Request{Query: randomQuery(random), Top: []int{1, 10, 90}[random.IntN(3)], Count: true}
			got, err := engine.Search(t.Context(), request)
			must(t, err)
			if want, _ := fresh.Search(t.Context(), request); !reflect.DeepEqual(got, want) {
				t.Fatalf("seed %d, %q: a grown index and a fresh one differ:\n%+v\n%+v", seed, request.Query, got, want)
			}
		}
		must(t, cmp.Or(engine.Close(), fresh.Close()))
	}
	if mostSegments < 4 || !sawDeleted {
		t.Errorf("the edits made only %d segments; deleted pages: %v", mostSegments, sawDeleted)
	}
}
