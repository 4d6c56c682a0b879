// Package passage finds a query's matches in text, and makes of them what a result shows: marks,
// a snippet, and a fragment that leads a browser to the match.
package passage

import (
	"iter"
	"math/bits"
	"slices"
	"unicode"
	"unicode/utf8"

	"websearch/internal/analyze"
	"websearch/internal/query"
)

// A Mark is a match, as byte offsets. Marks come in order and do not overlap.
type Mark struct{ Start, End int }

// A Marker finds one query's matches in texts of one language. It is not safe for concurrent use.
type Marker struct {
	lang     string
	targets  []target    // at most query.MaxClauses, so that a set of them fits in a uint64
	initials [256]uint64 // the targets that a term with this first byte may match
	stems    map[string]string
	splitter analyze.Splitter
}

// A target is a clause that is marked.
type target struct {
	*query.Clause
	weight float32
	stem   string // if other forms match
}

// A match is a place that has one target.
type match struct {
	Mark
	target int
}

// NewMarker returns a marker for clauses that each have a weight. Exclusions and clauses of
// weight 0 are not marked.
func NewMarker(clauses []query.Clause, weights []float32, lang string) *Marker {
	m := &Marker{lang: lang, stems: map[string]string{}}
	for i := range clauses {
		c := &clauses[i]
		if weights[i] <= 0 || c.Role == query.Excluded || len(m.targets) == query.MaxClauses {
			continue
		}
		t, bit := target{Clause: c, weight: weights[i]}, uint64(1)<<len(m.targets)
		if c.Stemmed {
			t.stem = analyze.Stem(lang, c.Term)
			m.initials[t.stem[0]] |= bit
			if first, _ := utf8.DecodeRuneInString(c.Term); unicode.Is(unicode.Arabic, first) { // it may take any of several prefixes
				for initial := utf8.RuneSelf; initial < len(m.initials); initial++ {
					m.initials[initial] |= bit
				}
			}
		}
		if c.Term != "" {
			m.initials[c.Term[0]] |= bit
		}
		if len(c.Sequence) > 0 {
			m.initials[c.Sequence[0].Term[0]] |= bit
		}
		m.targets = append(m.targets, t)
	}
	return m
}

// Marks returns the matches in a text.
func (m *Marker) Marks(text string) []Mark { return merge(m.find(nil, text, 0)) }

// find appends the matches in text, in the order of their starts, with a shift added to their offsets.
func (m *Marker) find(matches []match, text string, shift int) []match {
	if len(m.targets) == 0 {
		return matches
	}
	before := len(matches)
	tokens, _ := m.splitter.Split(text)
	for i, token := range tokens {
		term := m.splitter.Term(token)
		for n := range members(m.initials[term[0]]) {
			end := int32(0)
			if t := &m.targets[n]; m.accepts(t, term) {
				end = token.End
			} else if len(t.Sequence) > 0 && string(term) == t.Sequence[0].Term {
				end = m.sequenceEnd(t.Sequence, tokens[i:])
			}
			if end > 0 {
				matches = append(matches, match{Mark{shift + int(token.Start), shift + int(end)}, n})
			}
		}
	}
	slices.SortStableFunc(matches[before:], func(a, b match) int { return a.Start - b.Start })
	return matches
}

func (m *Marker) accepts(t *target, term []byte) bool {
	if t.Accepts(string(term)) {
		return true
	}
	if t.stem == "" || !analyze.MayHaveStem(term, t.stem) {
		return false
	}
	stem, ok := m.stems[string(term)]
	if !ok {
		stem = analyze.Stem(m.lang, string(term))
		m.stems[string(term)] = stem
	}
	return stem == t.stem
}

// sequenceEnd returns where a sequence ends that starts at the first token, or 0.
func (m *Marker) sequenceEnd(sequence []query.Slot, tokens []analyze.Token) int32 {
	start, next := tokens[0].Position, 0
	for _, token := range tokens {
		slot := sequence[next]
		if token.TakesPosition() && token.Position > start+slot.Offset+1 { // a pair comes after its second half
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

// merge joins the matches that overlap or touch.
func merge(matches []match) []Mark {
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

// members yields the number of each target in a set.
func members(set uint64) iter.Seq[int] {
	return func(yield func(int) bool) {
		for rest := set; rest != 0 && yield(bits.TrailingZeros64(rest)); {
			rest &= rest - 1
		}
	}
}

// weigh returns the weight of a set of targets.
func (m *Marker) weigh(set uint64) (sum float32) {
	for n := range members(set) {
		sum += m.targets[n].weight
	}
	return sum
}

// within returns the matches that start between two offsets.
func within(matches []match, start, end int) []match {
	byStart := func(f match, at int) int { return f.Start - at }
	from, _ := slices.BinarySearchFunc(matches, start, byStart)
	to, _ := slices.BinarySearchFunc(matches, end, byStart)
	return matches[from:to]
}

func targetsOf(matches []match) (set uint64) {
	for _, f := range matches {
		set |= 1 << f.target
	}
	return set
}
