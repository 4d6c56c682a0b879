package opensearch

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"websearch/internal/doc"
	"websearch/internal/index"
	"websearch/internal/index/store"
	"websearch/internal/query"
	"websearch/internal/rank"
	"websearch/internal/search"
	"websearch/internal/search/duplicate"
	"websearch/internal/walk"
)

// mostRecords is how many stored texts one request asks for.
const mostRecords = 25

// matches implements search.Matches.
type matches struct {
	*Cluster
	*survey
	ctx    context.Context
	typed  *query.Query
	source string
	notes  []string

	// The plan.
	query                  *rank.Query
	admitting              []*query.Clause            // a match has all of these if they are required, and otherwise any
	filter, request, order object                     // the request is the filter with scores
	rows                   map[string][]*query.Clause // by term; see ways
	keys                   []uint32                   // see parts

	pages   []*page           // of the candidates, by their Ref
	records map[string][]byte // by id
}

// Match implements search.Backend.
func (c *Cluster) Match(ctx context.Context, q *query.Query, source string, use func(search.Matches) error) error {
	return c.reread(ctx, func(ctx context.Context, s *survey) error {
		m := &matches{Cluster: c, survey: s, ctx: ctx, typed: q, source: source, records: map[string][]byte{}}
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

// Names returns nil, since a file that is known only by name is never published.
func (m *matches) Names() search.Matches { return nil }

// each passes yield the matches of a request, the likeliest first, until it returns false.
func (m *matches) each(request object, wanted parts, batch int, yield func(*search.Candidate) bool) error {
	rough := slices.ContainsFunc(m.admitting, m.isRough)
	wanted.Keys, wanted.Shared = m.keys, len(m.admitting) > 0
	wanted.Words = wanted.Words || rough
	return m.scan(m.ctx, request, m.order, wanted, batch, func(p *page) bool {
		m.keep(p)
		p.entries = slices.DeleteFunc(m.named(p, rough), func(e doc.Entry) bool { return !m.typed.Allows(&e) })
		if len(p.entries) == 0 {
			return true
		}
		c := &search.Candidate{Profile: p.Profile, Source: p.source, Lang: p.lang, Fit: p.score, Ref: len(m.pages)}
		if m.typed.ByDate {
			c.Date = index.Newest(p.entries)
		}
		m.pages = append(m.pages, p)
		return yield(c)
	})
}

func (m *matches) keep(p *page) {
	if len(p.record) > 0 {
		m.records[p.id] = p.record
	}
}

// named returns the entries of a page that have the query's words. The page has the words of all their
// names, but an entry is not found, or left out, for what another is called.
func (m *matches) named(p *page, rough bool) []doc.Entry {
	isShared := len(p.entries) > 1
	if !isShared && !rough {
		return p.entries
	}
	var byName []*query.Clause // the clauses that only a name can meet
	admitted := len(m.admitting) == 0
	for _, c := range m.admitting {
		if admitted && c.Role != query.Required {
			break
		}
		if m.inText(p, c) {
			admitted = true
		} else {
			byName = append(byName, c)
		}
	}
	for i := range m.typed.Clauses {
		if c := &m.typed.Clauses[i]; isShared && c.Role == query.Excluded && (!c.Title || p.untitled) {
			byName = append(byName, c)
		}
	}
	return query.KeepNamed(p.entries, p.lang, byName, admitted)
}

// inText reports whether all of a page's entries have a clause, whatever they are called.
func (m *matches) inText(p *page, c *query.Clause) bool {
	mentions := m.mentions(p, c)
	if len(mentions) == 0 || len(p.entries) == 1 {
		return len(mentions) > 0
	}
	var outline index.Outline
	outline.Read(p.outline)
	return slices.ContainsFunc(mentions, func(at rank.Mention) bool { return !walk.IsName(&outline, at.Position(), p.untitled) })
}

// mentions returns, in no order, where a page has a clause that is no exclusion.
func (m *matches) mentions(p *page, c *query.Clause) []rank.Mention {
	var outline index.Outline
	if c.Title {
		outline.Read(p.outline)
	}
	return rank.InScope(p.forms.mentions(m.ways(c), p.lang), &outline, c)
}

// Best brings the words of as many pages as are scored in full, which spares Examine a request.
func (m *matches) Best(n int) (best []*search.Candidate, err error) {
	err = m.each(m.request, parts{Words: n == rank.Depth}, min(n, mostHits), func(c *search.Candidate) bool {
		best = append(best, c)
		return len(best) < n
	})
	return best, err
}

func (m *matches) Each(yield func(*duplicate.Profile) bool) error {
	return m.each(m.filter, parts{}, mostHits, func(c *search.Candidate) bool { return yield(&c.Profile) })
}

// Duplicates is asked about the results that are to be shown, so it brings their texts too.
func (m *matches) Duplicates(of []*search.Candidate, wanted func(*duplicate.Profile) bool) (found []*search.Candidate, err error) {
	var digests []uint32
	for _, c := range of {
		own := c.Digests()
		digests = append(digests, own[:]...)
	}
	request := object{"bool": object{"must": m.request, "filter": terms("digests", digests...)}}
	err = m.each(request, parts{Records: m.ids(of[:min(len(of), mostRecords)])}, mostHits, func(c *search.Candidate) bool {
		if wanted(&c.Profile) {
			found = append(found, c)
		}
		return true
	})
	return found, err
}

func (m *matches) Entries(c *search.Candidate) []doc.Entry { return m.pages[c.Ref].entries }

func (m *matches) ids(candidates []*search.Candidate) (ids []string) {
	for _, c := range candidates {
		ids = append(ids, m.pages[c.Ref].id)
	}
	return ids
}

// get passes use more parts of some pages.
func (m *matches) get(ids []string, wanted parts, use func(*page)) error {
	slices.Sort(ids)
	ids = slices.Compact(ids)
	left := len(ids)
	if left == 0 {
		return nil
	}
	err := m.scan(m.ctx, terms("id", ids...), nil, wanted, min(left, mostHits), func(p *page) bool {
		use(p)
		left--
		return left > 0
	})
	if err == nil && left > 0 {
		return errReplaced
	}
	return err
}

func (m *matches) Examine(candidates []*search.Candidate) error {
	lacking := slices.DeleteFunc(slices.Clone(candidates), func(c *search.Candidate) bool { return len(m.pages[c.Ref].outline) > 0 })
	got := map[string]*page{}
	if err := m.get(m.ids(lacking), parts{Words: true, Keys: m.keys}, func(p *page) { got[p.id] = p }); err != nil {
		return err
	}
	for _, c := range candidates {
		p := cmp.Or(got[m.pages[c.Ref].id], m.pages[c.Ref])
		c.Evidence = &rank.Evidence{Outline: p.outline, Mentions: make([][]rank.Mention, len(m.query.Clauses)), Secondary: c.Secondary}
		for n := range m.query.Clauses {
			if clause := &m.query.Clauses[n]; clause.Weight > 0 {
				c.Evidence.Mentions[n] = rank.FirstMentions(m.mentions(p, &clause.Clause))
			}
		}
	}
	return nil
}

func (m *matches) Fetch(candidates []*search.Candidate) error {
	lacking := slices.DeleteFunc(m.ids(candidates), func(id string) bool { return m.records[id] != nil })
	for ids := range slices.Chunk(lacking, mostRecords) {
		if err := m.get(ids, parts{Records: ids}, m.keep); err != nil {
			return err
		}
	}
	return nil
}

// Starts cannot tell, since only the query's own words are fetched.
func (m *matches) Starts(*search.Candidate, []query.Slot) ([]int32, bool) { return nil, false }

func (m *matches) Open(c *search.Candidate) store.Record {
	p := m.pages[c.Ref]
	record := openRecord(m.records[p.id])
	record.Fields.Title = cmp.Or(p.title, record.Fields.Title)
	return record
}
