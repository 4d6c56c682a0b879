package search

import (
	"bytes"
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"websearch/internal/analyze"
	"websearch/internal/crawl"
	"websearch/internal/index"
	"websearch/internal/query"
)

// A hit is a page and its score.
type hit struct {
	score   float32
	segment int32
	page    int32
	has     uint64 // a bit for each clause
}

// A tally gathers one page's score, a clause at a time. Adding whole lists into an array is
// simpler than merging them, and faster, as the array of a segment fits in the processor's cache.
type tally struct {
	score     float32
	frequency float32 // of the current clause
	has       uint64  // a bit for each clause
}

var tallies = sync.Pool{New: func() any { return new([]tally) }}

// rank returns the best pages in order, as many as are asked for if there are that many.
func (p *plan) rank(ctx context.Context, source string, count int) ([]hit, error) {
	names := p.nameKeys()
	// Copies of a page in several sources make one result, so more may be needed than it seemed.
	wanted := max(count, rerankDepth)
	for depth := wanted; ; depth *= 2 {
		best := make([][]hit, len(p.segments))
		err := p.eachSegment(ctx, func(i int) {
			if source == "" || source == p.segments[i].source {
				best[i] = p.rankSegment(i, names[p.segments[i].Lang], depth)
			}
		})
		if err != nil {
			return nil, err
		}
		hits := slices.Concat(best...)
		slices.SortFunc(hits, p.order)
		all := len(hits) < depth
		if hits = p.dropCopies(hits[:min(len(hits), depth)]); all || len(hits) >= wanted {
			p.rerank(hits[:min(len(hits), rerankDepth)], count)
			return hits[:min(len(hits), count)], nil
		}
	}
}

// order puts the better hit first. Ties go by URL, so that segments make no difference.
func (p *plan) order(a, b hit) int {
	if a.score != b.score {
		return cmp.Compare(b.score, a.score)
	}
	x, y := p.segments[a.segment], p.segments[b.segment]
	return cmp.Or(bytes.Compare(x.URL(int(a.page)), y.URL(int(b.page))), cmp.Compare(x.source, y.source))
}

func (p *plan) dropCopies(hits []hit) []hit {
	if len(p.reader.Sources) == 1 {
		return hits
	}
	ids, urls := map[crawl.TextID]bool{}, map[string]bool{}
	return slices.DeleteFunc(hits, func(h hit) bool {
		id, _ := p.segments[h.segment].Identity(int(h.page))
		url := string(p.segments[h.segment].URL(int(h.page)))
		seen := ids[id] || urls[url]
		ids[id], urls[url] = true, true
		return seen
	})
}

// nameKeys returns, for each language, the term of the pages that the whole query names.
func (p *plan) nameKeys() map[string]string {
	keys := map[string]string{}
	for _, seg := range p.segments {
		if _, done := keys[seg.Lang]; !done {
			var digest uint64
			for _, word := range p.query.Words {
				digest += index.NameDigest(word, analyze.Stem(seg.Lang, word))
			}
			keys[seg.Lang] = index.NameKey(digest)
		}
	}
	return keys
}

// rankSegment returns the best pages of one segment, in order.
func (p *plan) rankSegment(number int, nameKey string, depth int) []hit {
	seg := p.segments[number]
	pooled, _ := tallies.Get().(*[]tally)
	defer tallies.Put(pooled)
	*pooled = slices.Grow((*pooled)[:0], seg.Pages)
	pages := (*pooled)[:seg.Pages]
	clear(pages)

	s := scorer{pages, seg.Lengths(), &p.lengthNorm}
	var excluded uint64
	for n, c := range p.clauses {
		if c.Role == query.Excluded {
			excluded |= 1 << n
			s.exclude(&c.matches[number], 1<<n)
		} else {
			s.add(c, &c.matches[number], 1<<n)
		}
	}
	if term, ok := seg.Lookup(nameKey); ok {
		list := seg.Postings(term)
		for i := range list.Len() {
			pages[list.Page(i)].score += saturate(p.nameWeight, weightValues[list.Boost[i]])
		}
	}

	// A query of nothing but filters lists the pages that pass them.
	onlyFilters := !slices.ContainsFunc(p.query.Clauses, func(c query.Clause) bool { return c.Role != query.Excluded })
	needed := p.wanted | p.required
	if needed == 0 {
		needed = ^excluded
	}
	filtered := len(p.query.Sites)+len(p.query.NotSites) > 0
	best, floor := make([]rankKey, 0, min(2*depth, seg.Pages)), float32(-1)
	for page := range pages {
		t := &pages[page]
		if t.has&needed == 0 && !onlyFilters {
			continue
		}
		score := t.score
		if t.has&p.wanted == p.wanted {
			score += p.allWordsBonus
		}
		if score <= floor || t.has&(p.required|excluded) != p.required || seg.IsDeleted(page) ||
			filtered && !p.query.Allows(string(seg.URL(page))) {
			continue
		}
		if best = append(best, newRankKey(score, page)); len(best) == 2*depth {
			slices.Sort(best)
			best, floor = best[:depth], best[depth-1].score()
		}
	}
	slices.Sort(best)
	hits := make([]hit, min(len(best), depth))
	for i := range hits {
		hits[i] = hit{best[i].score(), int32(number), best[i].page(), pages[best[i].page()].has}
	}
	return hits
}

// A rankKey is a score and a page in one number that sorts the best first. Positive floats are in
// the order of their bits, and a segment's pages are in the order of their URLs.
type rankKey uint64

func newRankKey(score float32, page int) rankKey {
	return rankKey(^math.Float32bits(score))<<32 | rankKey(page)
}

func (k rankKey) score() float32 { return math.Float32frombits(^uint32(k >> 32)) }

func (k rankKey) page() int32 { return int32(k) }

type scorer struct {
	pages   []tally
	lengths []byte
	norms   *[256]float32
}

// add scores a clause: the frequencies of its forms are summed, and the sum is saturated.
func (s scorer) add(c *clause, m *match, bit uint64) {
	for i := range m.forms {
		var exact float32
		if m.forms[i].word == c.Term {
			exact = c.exactWeight
		}
		s.gather(&m.forms[i].pages, exact)
	}
	s.gather(&m.sequence, 0)
	for i := range m.forms {
		s.settle(&m.forms[i].pages, c.weight, bit)
	}
	s.settle(&m.sequence, c.weight, bit)
}

func (s scorer) gather(list *index.Postings, exactWeight float32) {
	for i, body := range list.Body {
		page := list.Page(i)
		t, f := &s.pages[page], frequency(body, list.Boost[i], s.norms[s.lengths[page]])
		t.frequency += f
		t.score += saturate(exactWeight, f)
	}
}

func (s scorer) settle(list *index.Postings, weight float32, bit uint64) {
	for i := range list.Body {
		t := &s.pages[list.Page(i)]
		t.score += saturate(weight, t.frequency)
		t.frequency, t.has = 0, t.has|bit
	}
}

// exclude marks the pages that have a clause in their own text. A menu, or another page's link,
// is no reason to leave a page out.
func (s scorer) exclude(m *match, bit uint64) {
	mark := func(list *index.Postings) {
		for i, body := range list.Body {
			if body != 0 {
				s.pages[list.Page(i)].has |= bit
			}
		}
	}
	for i := range m.forms {
		mark(&m.forms[i].pages)
	}
	mark(&m.sequence)
}
