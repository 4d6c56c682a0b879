package opensearch

import (
	"context"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"websearch/internal/doc"
	"websearch/internal/index"
	"websearch/internal/index/store"
	dictionary "websearch/internal/index/terms"
	"websearch/internal/query"
	"websearch/internal/rank"
	"websearch/internal/search"
	"websearch/internal/search/duplicate"
)

// mostTexts is how many stored pages one request asks for.
const mostTexts = 25

// matches implements search.Matches.
type matches struct {
	*Cluster
	ctx      context.Context
	stats    rank.Stats
	inSource object
	notes    []string

	query   *rank.Query
	typed   *query.Query
	request object
	entries [][]doc.Entry            // of the candidates, by their Ref
	ids     []string                 // of the candidates, by their Ref
	texts   map[string]*doc.Document // of those that have been examined, by id
}

// Match implements search.Backend.
func (c *Cluster) Match(ctx context.Context, q *query.Query, source string, use func(search.Matches) error) error {
	return c.read(ctx, func(ctx context.Context, stats rank.Stats) error {
		m := &matches{Cluster: c, ctx: ctx, typed: q, stats: stats, inSource: object{"match_all": object{}}, texts: map[string]*doc.Document{}}
		if source != "" {
			m.inSource = terms("source", source)
		}
		// The cluster's limit on a query's size is its own, and a word takes more of it with each
		// language. What decides which pages may be shown is never dropped.
		for shorter, words := *q, query.MaxClauses/2; ; words /= 2 {
			err := m.plan(&shorter)
			if err == nil {
				err = use(m)
			}
			if kind := refused(err).root().Type; kind != "too_many_clauses" && kind != "too_many_nested_clauses" {
				return err
			} else if words == 0 {
				return fmt.Errorf("%w of the cluster", query.ErrTooLong)
			}
			seen := 0
			shorter.Clauses = slices.DeleteFunc(slices.Clone(q.Clauses), func(c query.Clause) bool {
				if c.Role == query.Wanted {
					seen++
				}
				return c.Role == query.Optional || c.Role == query.Wanted && seen > words
			})
			m.notes = []string{fmt.Sprintf("The cluster could take only the first %d words.", min(seen, words))}
		}
	})
}

func (m *matches) Query() *rank.Query { return m.query }
func (m *matches) Notes() []string    { return m.notes }

// each passes yield the matches, the likeliest first, until it returns false.
func (m *matches) each(request object, batch int, yield func(*search.Candidate) bool) error {
	return m.scan(m.ctx, request, batch, func(h *hit) bool {
		face := make([]byte, len(doc.ID{})+index.FingerprintSize)
		decoded, _ := hex.DecodeString(h.field("face"))
		copy(face, decoded)
		entries := h.entries()
		if !slices.ContainsFunc(entries, func(e doc.Entry) bool { return m.typed.Allows(&e) }) {
			return true
		}
		m.ids = append(m.ids, h.field("id"))
		m.entries = append(m.entries, entries)
		return yield(&search.Candidate{Source: h.field("source"), Lang: h.field("lang"), Fit: h.Score, Ref: len(m.ids) - 1,
			Profile: duplicate.Profile{URL: h.field("url"), ID: doc.ID(face), Type: doc.Type(h.field("type")), Fingerprint: index.ReadFingerprint(face[len(doc.ID{}):])}})
	})
}

func (m *matches) Best(n int) (best []*search.Candidate, err error) {
	err = m.each(m.request, min(n, mostHits), func(c *search.Candidate) bool {
		best = append(best, c)
		return len(best) < n
	})
	return best, err
}

func (m *matches) Each(yield func(*duplicate.Profile) bool) error {
	return m.each(m.request, mostHits, func(c *search.Candidate) bool { return yield(&c.Profile) })
}

// Names returns nil, since a file that is known only by name is never published.
func (m *matches) Names() search.Matches { return nil }

func (m *matches) Duplicates(of []*search.Candidate, wanted func(*duplicate.Profile) bool) (found []*search.Candidate, err error) {
	var digests []uint32
	for _, c := range of {
		own := c.Digests()
		digests = append(digests, own[:]...)
	}
	request := object{"bool": object{"must": m.request, "filter": terms("digests", digests...)}}
	err = m.each(request, mostHits, func(c *search.Candidate) bool {
		if wanted(&c.Profile) {
			found = append(found, c)
		}
		return true
	})
	return found, err
}

func (m *matches) Entries(c *search.Candidate) []doc.Entry {
	return slices.DeleteFunc(slices.Clone(m.entries[c.Ref]), func(e doc.Entry) bool { return !m.typed.Allows(&e) })
}

func (m *matches) Examine(candidates []*search.Candidate) error {
	for batch := range slices.Chunk(candidates, mostTexts) {
		var ids []string
		for _, c := range batch {
			ids = append(ids, m.ids[c.Ref])
		}
		a, err := m.ask(m.ctx, object{"query": terms("id", ids...), "size": len(ids)})
		if err != nil {
			return err
		}
		for i, c := range batch {
			n := slices.IndexFunc(a.Hits.Hits, func(h hit) bool { return h.ID == ids[i] })
			if n < 0 {
				return fmt.Errorf("%w: they were replaced during the search", errPartial)
			}
			d, w := a.Hits.Hits[n].Source.Page.open()
			m.texts[ids[i]] = d
			c.Evidence = &rank.Evidence{Outline: w.Outline.Append(nil), Mentions: make([][]rank.Mention, len(m.query.Clauses)), Secondary: c.Secondary}
			for n, clause := range m.query.Clauses {
				if clause.Weight > 0 {
					c.Evidence.Mentions[n] = w.find(&clause.Clause)
				}
			}
		}
	}
	return nil
}

// Open needs no request, as a candidate is examined before it is shown.
func (m *matches) Open(c *search.Candidate, _ *store.BlockReader) (search.Text, error) {
	d := m.texts[m.ids[c.Ref]]
	return search.Text{Fields: d, Blocks: func(from, to int) []doc.Block { return d.Blocks[from:to] }}, nil
}

func (m *matches) HasWord(wildcard *query.Clause) (bool, error) {
	a, err := m.ask(m.ctx, object{"size": 0, "track_total_hits": 1, "query": allOf(m.inSource, m.has(*wildcard, "text"))})
	return err == nil && a.Hits.Total.Value > 0, err
}

// Near asks for the words that are close to a typo, and then how the source spells them.
func (m *matches) Near(typo string, edits int) (words []search.Word, err error) {
	const mostWords = 200
	a, err := m.ask(m.ctx, object{"size": 0, "query": object{"match_none": object{}}, "suggest": object{"near": object{"text": typo, "term": object{
		"field": "text", "suggest_mode": "always", "size": mostWords, "accuracy": 0, "prefix_length": 0, "min_word_length": 1,
	}}}})
	if err != nil {
		return nil, err
	}
	first, _ := utf8.DecodeRuneInString(typo)
	near, automaton := []string{typo}, dictionary.NewLevenshtein(typo, edits) // the server never suggests the word itself
	for _, entry := range a.Suggest["near"] {
		for _, option := range entry.Options {
			if _, ok := automaton.Distance([]byte(option.Text)); ok && (edits == 1 || strings.HasPrefix(option.Text, string(first))) {
				near = append(near, option.Text)
			}
		}
	}
	a, err = m.ask(m.ctx, object{"size": 0, "query": allOf(m.inSource, terms("text", near...)), "aggs": object{"spellings": object{
		"terms": object{"field": "spellings", "size": mostWords, "include": `("` + strings.Join(near, `"|"`) + `") .*`},
	}}})
	if err != nil {
		return nil, err
	}
	for _, b := range a.Aggregations["spellings"].Buckets {
		_, spelling, _ := strings.Cut(b.Key, " ")
		words = append(words, search.Word{Spelling: spelling, Pages: b.Pages})
	}
	return words, nil
}
