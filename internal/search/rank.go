package search

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"sync/atomic"

	"websearch/internal/analyze"
	"websearch/internal/doc"
	"websearch/internal/index"
)

// A hit is a page and its score.
type hit struct {
	score   float32
	segment int32
	page    int32
	has     uint64 // a bit for each clause
}

// rank returns the best pages in order, as many as are asked for if there are that many.
func (p *plan) rank(ctx context.Context, source string, count int) ([]hit, error) {
	names := p.nameKeys()
	// Copies of a page in several sources make one result, so more may be needed than it seemed.
	wanted := max(count, rerankDepth)
	for depth := wanted; ; depth *= 2 {
		best := make([][]hit, len(p.segments))
		var bar atomic.Uint32
		err := p.eachSegment(ctx, func(i int) {
			if source == "" || source == p.segments[i].source {
				best[i] = p.rankSegment(i, names[p.segments[i].Lang], depth, &bar)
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
	ids, urls := map[doc.ID]bool{}, map[string]bool{}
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
