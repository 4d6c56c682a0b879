// Package passage finds a query's matches in text, and makes of them what a result shows: marks,
// a snippet, and a fragment that leads a browser to the match.
package passage

import (
	"bytes"
	"iter"
	"math/bits"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"websearch/internal/analyze"
	"websearch/internal/query"
	"websearch/internal/rank"
)

// A Mark is a match, as byte offsets. Marks come in order and do not overlap.
type Mark struct{ Start, End int }

// A Marker finds one query's matches in texts of one language. It is not safe for concurrent use.
type Marker struct {
	lang     string
	query    *rank.Query
	targets  []target    // at most query.MaxClauses, so that a set of them fits in a uint64
	initials [256]uint64 // the targets that a term with this first byte may match
	roots    []root
	stems    analyze.Stems
	splitter analyze.Splitter
	section  section

	hasGuesses bool // among its targets
	inTitle    bool
}

// A target is a clause that is marked.
type target struct {
	*query.Clause
	weight float32
	ways   []way
}

// A way is a clause or one of its variants.
type way struct {
	*query.Clause
	stem string       // if other forms match
	name []query.Slot // the words before the extension, if it is a file's name
}

// A root is what every compound noun of a target has. It is empty if the language makes none.
type root struct {
	text   []byte
	target uint64
}

// A match is a place that has one target.
type match struct {
	Mark
	target int
}

// NewMarker returns a marker that has no query yet.
func NewMarker(lang string) *Marker { return &Marker{lang: lang} }

// Lang returns its language.
func (m *Marker) Lang() string { return m.lang }

// TurnTo makes it mark a query's clauses, but for the small words and those with no weight. It keeps
// its memory, and the stems that it has worked out.
func (m *Marker) TurnTo(q *rank.Query) {
	if m.query == q {
		return
	}
	*m = Marker{lang: m.lang, query: q, targets: m.targets[:0], stems: m.stems, splitter: m.splitter, section: m.section}
	for i := range q.Clauses {
		c := &q.Clauses[i].Clause
		if q.Clauses[i].Weight <= 0 || q.Clauses[i].Small || c.Compound && !analyze.JoinsNouns(m.lang) {
			continue
		}
		t, bit := target{Clause: c, weight: q.Clauses[i].Weight}, uint64(1)<<len(m.targets)
		for variant := range c.Ways {
			t.ways = append(t.ways, m.addWay(variant, bit))
		}
		m.hasGuesses = m.hasGuesses || t.isGuess()
		m.targets = append(m.targets, t)
	}
}

// addWay notes the first bytes of the terms that a clause may match.
func (m *Marker) addWay(c *query.Clause, target uint64) way {
	w := way{Clause: c}
	if last := len(c.Sequence) - 1; last > 0 && analyze.IsExtensionTerm(c.Sequence[last].Term) {
		w.name = c.Sequence[:last]
	}
	if c.Stemmed {
		w.stem = m.stems.Stem(m.lang, c.Term)
		m.initials[w.stem[0]] |= target
	}
	if c.Term != "" {
		m.initials[c.Term[0]] |= target
	}
	if len(c.Sequence) > 0 {
		m.initials[c.Sequence[0].Term[0]] |= target
	}
	first, _ := utf8.DecodeRuneInString(c.Term)
	takesPrefixes := c.Stemmed && unicode.Is(unicode.Arabic, first)
	if c.Compound {
		m.roots = append(m.roots, root{[]byte(analyze.NewCompoundPart(m.lang, c.Term).Root), target})
	}
	if takesPrefixes || c.Suffix {
		for initial := range m.initials {
			m.initials[initial] |= target
		}
	}
	return w
}

// isGuess reports whether a target is two characters that are known to be no word by themselves.
func (t *target) isGuess() bool { return t.Pair && !t.IsTyped() }

// Marks returns the matches in a text.
func (m *Marker) Marks(text string) []Mark { return merge(m.find(nil, text, 0)) }

// TitleMarks is Marks for a title, which may be a file's name without its extension.
func (m *Marker) TitleMarks(text string) []Mark {
	m.inTitle = true
	defer func() { m.inTitle = false }()
	return m.Marks(text)
}

// find appends the matches in text, in the order of their starts, with a shift added to their offsets.
func (m *Marker) find(matches []match, text string, shift int) []match {
	if len(m.targets) == 0 {
		return matches
	}
	before := len(matches)
	tokens, _ := m.splitter.Split(text)
	for i, token := range tokens {
		term := m.splitter.Term(token)
		for n := range members(m.initials[term[0]] | m.compoundsIn(term)) {
			if end := m.endOf(&m.targets[n], term, tokens[i:]); end > 0 {
				matches = append(matches, match{Mark{shift + int(token.Start), shift + int(end)}, n})
			}
		}
	}
	slices.SortStableFunc(matches[before:], func(a, b match) int { return a.Start - b.Start })
	if m.hasGuesses {
		return append(matches[:before], m.withoutStrays(matches[before:], text, shift)...)
	}
	return matches
}

// compoundsIn returns the targets that a term may be a compound noun of.
func (m *Marker) compoundsIn(term []byte) (targets uint64) {
	for i := range m.roots {
		if r := &m.roots[i]; len(term) >= len(r.text)+analyze.ShortestModifier && len(r.text) > 0 && bytes.Contains(term, r.text) {
			targets |= r.target
		}
	}
	return targets
}

// withoutStrays drops each run of matches that is only guesses, unless it is a whole word in katakana.
// The rest are pairs of characters inside other words. It overwrites the list.
func (m *Marker) withoutStrays(matches []match, text string, shift int) []match {
	kept := matches[:0]
	for _, mark := range merge(matches) {
		run := within(matches, mark.Start, mark.End)
		matches = matches[len(run):]
		before, _ := utf8.DecodeLastRuneInString(text[:mark.Start-shift])
		after, _ := utf8.DecodeRuneInString(text[mark.End-shift:])
		isWord := strings.TrimFunc(text[mark.Start-shift:mark.End-shift], analyze.IsKatakana) == "" &&
			!analyze.IsKatakana(before) && !analyze.IsKatakana(after)
		if isWord || slices.ContainsFunc(run, func(f match) bool { return !m.targets[f.target].isGuess() }) {
			kept = append(kept, run...)
		}
	}
	return kept
}

// endOf returns where a match ends that starts at the first token, which has this term, or 0.
func (m *Marker) endOf(t *target, term []byte, tokens []analyze.Token) (end int32) {
	for i := range t.ways {
		w := &t.ways[i]
		switch {
		case m.accepts(w, term) && (w.Accents == "" || w.AcceptsSpelling(string(m.splitter.Spelling(tokens[0])))):
			end = max(end, tokens[0].End)
		case len(w.Sequence) > 0 && string(term) == w.Sequence[0].Term:
			end = max(end, m.sequenceEnd(w.Sequence, tokens))
			if m.inTitle && w.name != nil {
				end = max(end, m.sequenceEnd(w.name, tokens))
			}
		case w.Split && strings.HasPrefix(w.Term, string(term)):
			end = max(end, m.splitEnd(w.Clause, tokens))
		}
	}
	return end
}

// splitEnd returns where a clause ends that is written in pieces from the first token on, or 0.
func (m *Marker) splitEnd(c *query.Clause, tokens []analyze.Token) int32 {
	at := 0
	words := c.SplitOver(m.lang, func(n int) string {
		for at < len(tokens) && n > 0 && (!tokens[at].TakesPosition() || tokens[at].Position < tokens[0].Position+int32(n)) {
			at++
		}
		if at == len(tokens) {
			return ""
		}
		return string(m.splitter.Term(tokens[at]))
	})
	if words == 0 {
		return 0
	}
	return tokens[at].End
}

func (m *Marker) accepts(t *way, term []byte) bool {
	// The first two spare most words a copy.
	isPlain := !t.Compound && !t.Prefix && !t.Suffix
	if isPlain && string(term) == t.Term || !isPlain && t.Accepts(m.lang, string(term)) {
		return true
	}
	return t.stem != "" && analyze.MayHaveStem(m.lang, term, t.stem) && m.stems.Stem(m.lang, string(term)) == t.stem
}

// sequenceEnd returns where a sequence ends that starts at the first token, or 0.
func (m *Marker) sequenceEnd(sequence []query.Slot, tokens []analyze.Token) int32 {
	start, next := tokens[0].Position, 0
	for _, token := range tokens {
		slot := sequence[next]
		if token.TakesPosition() && token.Position > start+slot.Offset+1 { // a pair comes after its second half
			break
		}
		if token.Position != start+slot.Offset || string(m.splitter.Term(token)) != slot.Term {
			continue
		}
		next++
		if next == len(sequence) {
			return token.End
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
