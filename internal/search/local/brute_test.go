package local

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"websearch/internal/analyze"
	"websearch/internal/doc"
	"websearch/internal/index/postings"
	"websearch/internal/indexer"
	"websearch/internal/query"
	"websearch/internal/rank"
	"websearch/internal/search"
)

// A brutePage is a page's mentions as the walk gives them, with no index between.
type brutePage struct {
	url, lang string
	titleEnd  int32
	length    postings.Length
	words     []bruteWord
}

type bruteWord struct {
	field                postings.Field
	spelling, word, stem string
	part                 bool
	position             int32
}

func (p *brutePage) Add(field postings.Field, spelling []byte, part bool, position int32) {
	word := analyze.Fold(string(spelling))
	p.words = append(p.words, bruteWord{field, string(spelling), word, analyze.Stem(p.lang, word), part, position})
}

func readBrutePages(t *testing.T, v *view) (pages []*brutePage) {
	must(t, indexer.Pages(&v.sources[0], func(page indexer.Indexed) error {
		p := &brutePage{url: page.URL, lang: page.Walker.Lang}
		page.Walker.Walk(page.Page, p)
		p.titleEnd, p.length = page.Walker.Outline.TitleEnd, postings.NewLength(float32(page.Walker.Outline.Words))
		pages = append(pages, p)
		return nil
	}))
	return pages
}

// mentions returns where a page has a clause, and whether any of those is in its own words.
func (p *brutePage) mentions(c *query.Clause) (mentions []rank.Mention, own bool) {
	for way := range c.Ways {
		stem := analyze.Stem(p.lang, way.Term)
		for _, w := range p.words {
			before := len(mentions)
			if c.Title && w.position >= p.titleEnd {
				continue
			}
			if way.Term != "" && (way.Accepts(p.lang, w.word) || way.Stemmed && w.stem == stem) && way.AcceptsSpelling(w.spelling) {
				mentions = append(mentions, rank.NewMention(w.position, w.spelling == way.Spelling, w.part))
			}
			if len(way.Sequence) > 0 && w.word == way.Sequence[0].Term && !slices.ContainsFunc(way.Sequence, func(slot query.Slot) bool {
				return !slices.ContainsFunc(p.words, func(o bruteWord) bool { return o.position == w.position+slot.Offset && o.word == slot.Term })
			}) {
				mentions = append(mentions, rank.NewMention(w.position, way.Term == "", way.Term != ""))
			}
			if way.Split && p.hasPieces(way, 0, w) {
				mentions = append(mentions, rank.NewMention(w.position, false, false))
			}
			own = own || len(mentions) > before && (c.Title || w.field != postings.Link && w.field != postings.Frame)
		}
	}
	slices.Sort(mentions)
	return slices.CompactFunc(mentions, func(a, b rank.Mention) bool { return a.Position() == b.Position() }), own
}

// hasPieces reports whether a word and those after it make the rest of a clause's term.
func (p *brutePage) hasPieces(c *query.Clause, from int, w bruteWord) bool {
	rest, to := c.Term[from:], from+len(w.word)
	if c.IsPiece(from, len(c.Term)) && (w.word == rest || c.Stemmed && w.stem == analyze.Stem(p.lang, rest)) {
		return true
	}
	return len(w.word) < len(rest) && strings.HasPrefix(rest, w.word) && c.IsPiece(from, to) &&
		slices.ContainsFunc(p.words, func(next bruteWord) bool { return next.position == w.position+1 && p.hasPieces(c, to, next) })
}

// isMatch is the rule that search.Matches states.
func (p *brutePage) isMatch(typed *query.Query, q *rank.Query) bool {
	for _, c := range typed.Clauses {
		if mentions, own := p.mentions(&c); c.Role == query.Excluded && own || c.Role == query.Required && len(mentions) == 0 {
			return false
		}
	}
	finds := func(c rank.Clause) bool { return c.Found && !c.Small && c.Role != query.Optional }
	anyFinds := slices.ContainsFunc(q.Clauses, finds)
	return typed.Allows(&doc.Entry{URL: p.url}) && (len(q.Clauses) == 0 || slices.ContainsFunc(q.Clauses, func(c rank.Clause) bool {
		mentions, _ := p.mentions(&c.Clause)
		return len(mentions) > 0 && (finds(c) || !anyFinds && !c.Small)
	}))
}

// fit returns a page's rough score, if the query is plain words.
func (p *brutePage) fit(q *rank.Query) (fit float32, plain bool) {
	for _, c := range q.Clauses {
		if !c.Stemmed || c.Prefix || c.Title || len(c.Sequence)+len(c.Variants) > 0 || c.Split {
			return 0, false
		}
		var counts postings.Counts
		stem := analyze.Stem(p.lang, c.Term)
		for _, w := range p.words {
			if w.stem == stem && counts.In(w.field) < math.MaxUint8 {
				counts += postings.CountsOf(w.field, 1)
			}
		}
		if counts != 0 && !c.Small {
			fit += c.FindWeight() * q.Fit(counts, p.length)
		}
	}
	return fit, true
}

// TestSearchEqualsBruteForce holds the index to a reading of every page: the same matches, with
// the same scores and mentions, and the same best few however much is skipped to find them.
func TestSearchEqualsBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(11, 7))
	backend := New(grow(t, random).dir)
	defer backend.Close()
	var pages []*brutePage
	must(t, backend.use(func(v *view) error {
		pages = readBrutePages(t, v)
		return nil
	}))
	for try := range 120 {
		text := randomQuery(random)
		if try%3 == 0 {
			text = randomWords(random, 5)
		}
		typed, _ := query.Parse(text)
		must(t, backend.Match(t.Context(), typed, "", func(m search.Matches) error {
			all, err := m.Best(randomPages)
			must(t, cmp.Or(err, m.Examine(all)))
			checkMatches(t, typed, m.Query(), all, pages)
			if try%2 == 0 {
				m.(*plan).postings = parallelPostings
			}
			for _, n := range []int{1, 7, 40} {
				best, err := m.Best(n)
				same := func(a, b *search.Candidate) bool { return a.URL == b.URL && a.Fit == b.Fit }
				if err != nil || !slices.EqualFunc(best, all[:min(n, len(all))], same) {
					t.Fatalf("%q: the best %d are not the first of all: %v", text, n, err)
				}
			}
			return nil
		}))
	}
}

func checkMatches(t *testing.T, typed *query.Query, q *rank.Query, all []*search.Candidate, pages []*brutePage) {
	t.Helper()
	for _, page := range pages {
		at := slices.IndexFunc(all, func(c *search.Candidate) bool { return c.URL == page.url })
		if want := page.isMatch(typed, q); want != (at >= 0) {
			t.Fatalf("%q: that %s matches is %v", typed.Text, page.url, want)
		} else if !want {
			continue
		}
		if want, plain := page.fit(q); plain && math.Abs(float64(want-all[at].Fit)) > 1e-4 {
			t.Fatalf("%q: %s has the fit %v, want %v", typed.Text, page.url, all[at].Fit, want)
		}
		for n, c := range q.Clauses {
			if want, _ := page.mentions(&c.Clause); c.Weight > 0 && !slices.Equal(all[at].Evidence.Mentions[n], want) {
				t.Fatalf("%q: %s has %s at %v, want %v", typed.Text, page.url, c.Text, all[at].Evidence.Mentions[n], want)
			}
		}
	}
}
