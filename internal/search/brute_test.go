package search

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"websearch/internal/analyze"
	"websearch/internal/index"
	"websearch/internal/query"
)

// A brutePage is a page with its terms in maps: no segments, lists or short cuts.
type brutePage struct {
	url, lang   string
	length      index.Weight
	body, boost map[string]float32
	positions   map[string][]int32
}

func readBrutePage(page index.Page, boilerplate index.Boilerplate) *brutePage {
	title, lang, _ := page.Text.Head()
	p := &brutePage{url: page.URL, lang: lang, body: map[string]float32{}, boost: map[string]float32{}, positions: map[string][]int32{}}
	position, length := 0, 0
	add := func(field index.Field) int {
		var s analyze.Splitter
		var name uint64
		tokens, words := s.Split(field.Text)
		for _, token := range tokens {
			term := string(s.Term(token))
			body, boost := field.Weigh(token.Kind, words)
			p.body[term], p.boost[term] = p.body[term]+body, p.boost[term]+boost
			p.positions[term] = append(p.positions[term], int32(position)+token.Position)
			if token.TakesPosition() {
				name += index.NameDigest(term, analyze.Stem(lang, term))
			}
		}
		if name != 0 && words <= 12 {
			p.boost[index.NameKey(name)] += field.Boost
		}
		position += words + 1
		return words
	}
	add(index.TitleFields(index.Title(title, page.URL), boilerplate)[0])
	position = index.TitleEnd
	for _, block := range page.Text.Blocks() {
		field := index.BlockField(block, boilerplate)
		if words := add(field); field.Body > 0 {
			length += words
		}
	}
	for _, link := range page.LinkTexts {
		add(link.Field())
	}
	p.length = index.NewWeight(float32(length+1) / 64)
	return p
}

func rounded(value float32) float32 { return index.NewWeight(value).Value() }

// A bruteMatch is one way in which a page has a clause.
type bruteMatch struct {
	body, boost float32
	starts      []int32
}

// match returns how a page has a clause: by each word, and under "" by its sequence.
func (p *brutePage) match(c query.Clause) map[string]bruteMatch {
	matches := map[string]bruteMatch{}
	for term, positions := range p.positions {
		if term == c.Term || c.Prefix && strings.HasPrefix(term, c.Term) ||
			c.Stemmed && analyze.Stem(p.lang, term) == analyze.Stem(p.lang, c.Term) {
			matches[term] = bruteMatch{rounded(p.body[term]), rounded(p.boost[term]), positions}
		}
	}
	if len(c.Sequence) == 0 {
		return matches
	}
	m := bruteMatch{math.MaxFloat32, math.MaxFloat32, slices.Clone(p.positions[c.Sequence[0].Term])}
	for _, slot := range c.Sequence {
		m.body, m.boost = min(m.body, rounded(p.body[slot.Term])), min(m.boost, rounded(p.boost[slot.Term]))
		m.starts = slices.DeleteFunc(m.starts, func(start int32) bool {
			return !slices.Contains(p.positions[slot.Term], start+slot.Offset) || c.Title && start >= index.TitleEnd
		})
	}
	if share := float32(1); len(m.starts) > 0 {
		if c.Term != "" {
			share = sequenceWeight
		}
		matches[""] = bruteMatch{rounded(min(m.body, float32(len(m.starts))) * share), rounded(m.boost * share), m.starts}
	}
	return matches
}

type bruteHit struct {
	*brutePage
	score           float64
	scored, missing bool
	out             bool
	starts          [][]int32 // of each word that may be next to another
}

func bm25(weight, frequency float32) float64 {
	return float64(weight) * float64(frequency) / float64(frequency+k1)
}

// bruteSearch scores every page against every clause.
func bruteSearch(pages []*brutePage, q *query.Query) []*bruteHit {
	var hits []*bruteHit
	var average float64
	for _, p := range pages {
		hits, average = append(hits, &bruteHit{brutePage: p, out: !q.Allows(p.url)}), average+float64(p.length.Value())/float64(len(pages))
	}
	var total, exactTotal float32
	var words []query.Clause
	var wordWeights []float32
	needed, onlyFilters := false, true
	hasNeeded := map[*bruteHit]bool{}
	for _, c := range q.Clauses {
		own, found := map[string]int{}, false
		matches, starts := make([]map[string]bruteMatch, len(pages)), make([][]int32, len(pages))
		for i, p := range pages {
			matches[i] = p.match(c)
			for word, m := range matches[i] {
				if m.body+m.boost > 0 {
					own[word]++
				}
				if word != "" {
					m.starts = m.starts[:min(len(m.starts), rerankMentions)]
				}
				starts[i] = append(starts[i], m.starts...)
				if c.Title && m.starts[0] >= index.TitleEnd {
					delete(matches[i], word)
				}
			}
			found = found || len(matches[i]) > 0
		}
		onlyFilters = onlyFilters && c.Role == query.Excluded
		if !found && c.Role != query.Required {
			continue
		}
		weight, exact := idf(len(pages), cmp.Or(slices.Max(append(slices.Collect(maps.Values(own)), 0)), len(pages))), float32(0)
		if c.Term != "" && own[c.Term] > 0 {
			exact = exactWeight * idf(len(pages), own[c.Term])
		}
		if c.IsSmall() {
			weight, exact = weight*smallWordWeight, 0
		}
		isWord := c.Role <= query.Required || c.IsSmall()
		for i, h := range hits {
			var sum float32
			for word, m := range matches[i] {
				frequency := m.body*lengthNorm(h.length, average) + m.boost + faintCount
				sum, h.out = sum+frequency, h.out || c.Role == query.Excluded && m.body > 0
				if word == c.Term && word != "" && c.Role != query.Excluded {
					h.score += bm25(exact, frequency)
				}
			}
			if c.Role == query.Excluded {
				continue
			}
			h.score, h.scored = h.score+bm25(weight, sum), h.scored || sum > 0
			h.out, h.missing = h.out || c.Role == query.Required && sum == 0, h.missing || c.Role == query.Wanted && sum == 0
			hasNeeded[h] = hasNeeded[h] || c.Role <= query.Required && sum > 0
			if slices.Sort(starts[i]); isWord {
				h.starts = append(h.starts, slices.Compact(starts[i]))
			}
		}
		if exactTotal += exact; c.Role != query.Excluded {
			total, needed = total+weight, needed || c.Role <= query.Required
		}
		if isWord {
			words, wordWeights = append(words, c), append(wordWeights, weight)
		}
	}

	hits = slices.DeleteFunc(hits, func(h *bruteHit) bool { return h.out || !onlyFilters && (!h.scored || needed && !hasNeeded[h]) })
	for _, h := range hits {
		var name uint64
		for _, word := range q.Words {
			name += index.NameDigest(word, analyze.Stem(h.lang, word))
		}
		if h.score += bm25(nameWeight*total, rounded(h.boost[index.NameKey(name)])); !h.missing {
			h.score += float64(total*(1+nameWeight+adjacentWeight) + exactTotal)
		}
	}
	order := func(a, b *bruteHit) int { return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.url, b.url)) }
	slices.SortFunc(hits, order)
	for _, h := range hits[:min(len(hits), rerankDepth)] {
		for n := 1; n < len(words); n++ {
			apart := func(start int32) bool { return !slices.Contains(h.starts[n], start+words[n-1].Width()) }
			pairs := len(slices.DeleteFunc(slices.Clone(h.starts[n-1]), apart))
			h.score += bm25(adjacentWeight*(wordWeights[n-1]+wordWeights[n])/2, k1*float32(pairs))
		}
	}
	slices.SortFunc(hits, order)
	return hits
}
