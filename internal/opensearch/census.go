package opensearch

import (
	"fmt"
	"slices"
	"strings"

	"websearch/internal/index/postings"
	"websearch/internal/query"
	"websearch/internal/rank"
)

// A poll counts the pages of many queries in one request.
type poll struct {
	queries []object
	covers  []object // one of which every page that is counted matches
	replies []bucket
}

// add returns the place of a query's count among the replies.
func (p *poll) add(q object) int {
	p.queries = append(p.queries, q)
	return len(p.queries) - 1
}

// addCover is add for a query whose pages are not among those of earlier ones.
func (p *poll) addCover(q object) int {
	p.covers = append(p.covers, q)
	return p.add(q)
}

// take sends a poll, and fails if the survey is out of date.
func (m *matches) take(p *poll) error {
	counts := object{"filters": object{"filters": append(p.queries, anyOf())}} // there must be one
	if len(m.Stats.Sources) > 1 {
		counts["aggs"] = object{"sources": groupedBy("source", mostWeighedSources)}
	}
	cover := anyOf(append(p.covers, object{"exists": object{"field": "edition"}})...)
	a, err := m.ask(m.ctx, object{"size": 0, "track_total_hits": false, "query": object{"constant_score": object{"filter": cover}},
		"aggs": object{"counts": counts, "editions": editions}})
	if err != nil {
		return err
	}
	p.replies = a.Aggregations["counts"].Buckets
	if a.edition() != m.edition || len(p.replies) <= len(p.queries) {
		return errReplaced
	}
	return nil
}

// weigh counts the pages that have each clause, over the whole alias. Rare words take a second request,
// and a third if pages have all of their pieces.
func (m *matches) weigh(clauses, exclusions []query.Clause) error {
	having := make([]rank.Having, len(clauses))
	weighty := ^rank.Weightless(clauses, m.Stats)
	doubtful, err := m.count(clauses, having, weighty)
	if err != nil {
		return err
	}
	var p poll
	inflections, pieces := map[int]int{}, map[string]int{}
	splittable := map[*query.Clause]uint64{} // with the bit of the clause that each is a way of
	addSplit := func(c *query.Clause, bit uint64, isRare bool) {
		for way := range c.Ways {
			if way.Split || isRare && way == c && c.MaySplit() {
				splittable[way] = bit
				m.askPieces(&p, way, pieces)
			}
		}
	}
	for n := range clauses {
		if doubtful>>n&1 != 0 {
			inflections[n] = p.addCover(m.inSource(m.hasInflection(&clauses[n])))
		}
		addSplit(&clauses[n], 1<<n, weighty>>n&1 != 0 && having[n].Pages < fewPages)
	}
	for n := range exclusions {
		addSplit(&exclusions[n], 0, false)
	}
	if len(p.queries) > 0 {
		if err := m.take(&p); err != nil {
			return err
		}
	}
	for n, at := range inflections {
		having[n].StemOnly = p.replies[at].Pages == 0
	}
	var split uint64
	m.rows = map[string][]*query.Clause{}
	for way, bit := range splittable {
		rows := rowsOf(way, func(piece string) bool {
			at, asked := pieces[piece]
			return asked && p.replies[at].Pages > 0
		})
		if rows != nil {
			m.rows[way.Term] = rows
			split |= bit
		}
		if rows != nil && !way.Split {
			way.Split = true
		}
	}
	if split != 0 {
		_, err = m.count(clauses, having, split)
	}
	m.query = rank.NewQuery(clauses, having, m.Stats)
	return err
}

// count takes the census of the marked clauses. It marks the words that pages have, but not as they were typed.
func (m *matches) count(clauses []query.Clause, having []rank.Having, marked uint64) (doubtful uint64, err error) {
	type places struct {
		found, asTyped int
		words          []int // each is followed by the pages past their frames, and by those that repeat it
	}
	var p poll
	asked := map[int]places{}
	for n := range clauses {
		if marked>>n&1 == 0 {
			continue
		}
		c := &clauses[n]
		var at places
		for _, word := range censusWords(c) {
			all := m.has(&word, anywhere)
			at.words = append(at.words, p.addCover(all))
			repeated := m.isRepeated(&word)
			plain := m.has(&word, pastFrames)
			if word.Title || word.Term == "" || word.Accents != "" { // a stem's marks say nothing of these
				word.Title = false
				plain, repeated = allOf(all, m.has(&word, pastFrames)), allOf(all, repeated)
			}
			p.add(plain)
			p.add(repeated)
		}
		at.found, at.asTyped = at.words[0], at.words[0]
		if isPhrase(c) || m.source != "" {
			at.found = p.add(m.inSource(m.has(c, anywhere)))
		}
		if c.Stemmed && !c.Prefix && len(c.Sequence)+len(c.Variants) == 0 {
			at.asTyped = p.add(m.inSource(terms("own", c.Term)))
		}
		asked[n] = at
	}
	if err := m.take(&p); err != nil {
		return 0, err
	}
	for n, at := range asked {
		rarest := slices.MinFunc(at.words, func(a, b int) int { return p.replies[a].Pages - p.replies[b].Pages })
		all, plain, repeating := p.replies[rarest], p.replies[rarest+1], p.replies[rarest+2]
		h := &having[n]
		h.StemOnly = h.StemOnly && all.Pages == h.Pages
		h.Census = postings.Census{Pages: all.Pages, InFrame: all.Pages - plain.Pages, Repeating: repeating.Pages}
		h.Found = p.replies[at.found].Pages > 0
		h.BySource = map[string]postings.Census{}
		for i := 0; i < len(all.Sources.Buckets) && !isPhrase(&clauses[n]); i++ { // a phrase's words are weighed over the whole alias
			b := all.Sources.Buckets[i]
			h.BySource[b.Key] = postings.Census{Pages: b.Pages, InFrame: b.Pages - plain.pagesOf(b.Key), Repeating: repeating.pagesOf(b.Key)}
		}
		if h.Found && p.replies[at.asTyped].Pages == 0 {
			doubtful |= 1 << n
		}
	}
	return doubtful, nil
}

func (b bucket) pagesOf(source string) int {
	if i := slices.IndexFunc(b.Sources.Buckets, func(b bucket) bool { return b.Key == source }); i >= 0 {
		return b.Sources.Buckets[i].Pages
	}
	return 0
}

func isPhrase(c *query.Clause) bool {
	return c.Role == query.Required && c.Term == "" && !c.Title && c.Variants == nil
}

// censusWords returns the clause itself, or the first words of a phrase, which is taken to be as
// common as the rarest of them.
func censusWords(c *query.Clause) (words []query.Clause) {
	if !isPhrase(c) {
		return []query.Clause{*c}
	}
	for _, slot := range c.Sequence[:min(len(c.Sequence), mostSlots)] {
		words = append(words, query.Clause{Term: slot.Term, Stemmed: true})
	}
	return words
}

// isRepeated matches the pages that have a clause's stem, or its first word's, more than once.
func (m *matches) isRepeated(c *query.Clause) object {
	if c.Term == "" {
		return terms("stems", m.stems(repeatedMark, c.Sequence[0].Term)...)
	}
	ways := []object{terms("stems", m.stems(repeatedMark, c.Term)...)}
	for i := 0; i < len(m.languages) && c.Prefix; i++ {
		ways = append(ways, prefixOf("stems", stemTerm(repeatedMark, m.languages[i], c.Term)))
	}
	return anyOf(ways...)
}

// hasInflection matches the pages that have a word with at most a short ending of its own: "walked" for
// "walking", but not "invocation" for "invoce", which share a stem by chance.
func (m *matches) hasInflection(c *query.Clause) object {
	const longestEnding = 3
	root := m.root(c.Term)
	forms := []string{quote(c.Term) + ".*"}
	for end := range c.Term + " " {
		if end >= len(root) {
			forms = append(forms, fmt.Sprintf("%s.{0,%d}", quote(c.Term[:end]), longestEnding))
		}
	}
	pattern := strings.Join(forms, "|")
	return allOf(m.has(c, anywhere), anyOf(regexpOf("own", pattern), regexpOf("other", pattern)))
}
