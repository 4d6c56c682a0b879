package search

import (
	"slices"
	"strings"

	"websearch/internal/analyze"
	"websearch/internal/extract"
	"websearch/internal/query"
)

// A marker finds a query's matches in text.
type marker struct {
	clauses  []query.Clause
	weights  []float32
	lang     string
	stems    []string // of each clause, if it is stemmed
	stemOf   map[string]string
	initials [256]bool // the first bytes that a matching term can have
	splitter analyze.Splitter
}

// A found is a match of one clause.
type found struct {
	Mark
	clause   int
	position int32
}

func newMarker(clauses []query.Clause, weights []float32, lang string) *marker {
	m := &marker{clauses: clauses, weights: weights, lang: lang, stems: make([]string, len(clauses)), stemOf: map[string]string{}}
	for n, c := range clauses {
		if c.Stemmed {
			m.stems[n] = analyze.Stem(lang, c.Term)
		}
		if c.Term != "" {
			m.initials[c.Term[0]] = true
		}
		if len(c.Sequence) > 0 {
			m.initials[c.Sequence[0].Term[0]] = true
		}
	}
	return m
}

// textMarker returns a marker for text that comes without an index, where every word weighs the same.
func textMarker(q *query.Query, lang string) *marker {
	clauses := slices.Clone(q.Clauses)
	for _, c := range q.Clauses {
		clauses = append(clauses, c.Pairs()...)
	}
	clauses = clauses[:min(len(clauses), query.MaxClauses)]
	return newMarker(clauses, slices.Repeat([]float32{1}, len(clauses)), lang)
}

// NewPage marks a query's matches in a page's blocks.
func NewPage(q *query.Query, url, source, title, lang string, blocks []extract.Block) *Page {
	m, page := textMarker(q, lang), &Page{URL: url, Source: source, Document: extract.ToDoc(&extract.Document{Title: title, Blocks: blocks})}
	for _, block := range blocks {
		page.Marks = append(page.Marks, m.marks(m.find(block.Text)))
	}
	return page
}

// find returns the matches in text, in the order of their starts. Small words are not matches.
func (m *marker) find(text string) []found {
	tokens, _ := m.splitter.Split(text)
	return m.findIn(tokens)
}

// findIn returns the matches among the tokens of the splitter's latest text.
func (m *marker) findIn(tokens []analyze.Token) []found {
	var all []found
	for i, token := range tokens {
		term := m.splitter.Term(token)
		if !m.initials[term[0]] {
			continue
		}
		for n := range m.clauses {
			end := int32(0)
			if c := &m.clauses[n]; c.Role == query.Excluded || c.IsSmall() {
				continue
			} else if m.accepts(n, term) {
				end = token.End
			} else if len(c.Sequence) > 0 && string(term) == c.Sequence[0].Term {
				end = m.sequenceEnd(c.Sequence, tokens[i:])
			}
			if end > 0 {
				all = append(all, found{Mark{int(token.Start), int(end)}, n, token.Position})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b found) int { return a.Start - b.Start })
	return all
}

func (m *marker) accepts(n int, term []byte) bool {
	c, stem := &m.clauses[n], m.stems[n]
	if string(term) == c.Term || c.Prefix && strings.HasPrefix(string(term), c.Term) {
		return true
	}
	// Stemming is slow, and changes only a word's ending.
	root := max(1, len(stem)-2)
	if stem == "" || len(term) < root || string(term[:root]) != stem[:root] {
		return false
	}
	if _, ok := m.stemOf[string(term)]; !ok {
		m.stemOf[string(term)] = analyze.Stem(m.lang, string(term))
	}
	return m.stemOf[string(term)] == stem
}

// sequenceEnd returns where a sequence ends that starts at the first token, or 0.
func (m *marker) sequenceEnd(sequence []query.Slot, tokens []analyze.Token) int32 {
	start, next := tokens[0].Position, 0
	for _, token := range tokens {
		slot := sequence[next]
		if token.TakesPosition() && token.Position > start+slot.Offset {
			break
		}
		if token.Position == start+slot.Offset && string(m.splitter.Term(token)) == slot.Term {
			if next++; next == len(sequence) {
				return token.End
			}
		}
	}
	return 0
}

// marks merges matches that overlap or touch.
func (m *marker) marks(matches []found) []Mark {
	var marks []Mark
	for _, f := range matches {
		if last := len(marks) - 1; last >= 0 && f.Start <= marks[last].End {
			marks[last].End = max(marks[last].End, f.End)
		} else {
			marks = append(marks, f.Mark)
		}
	}
	return marks
}
