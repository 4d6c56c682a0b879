package rank

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"websearch/internal/analyze"
	"websearch/internal/index/postings"
	"websearch/internal/query"
)

// sourceNames has, for each source that a query names, a bit for each clause that does.
type sourceNames map[string]uint64

// findSourceNames finds the words that say where to look, as "python" does in `python parse a date`.
// Such a word is in a source's location, and is far more common in that source than in the others.
// Either alone would also take "share" in /usr/share, or "commit" in git's manual.
func findSourceNames(clauses []query.Clause, having []Having, small uint64, stats Stats) sourceNames {
	if len(stats.Sources) < 2 {
		return nil
	}
	names := sourceNames{}
	hasOtherWords := false
	for n := range clauses {
		c := &clauses[n]
		if !c.IsTyped() || small>>n&1 != 0 || !having[n].Found {
			continue
		}
		total := 0
		for _, census := range having[n].BySource {
			total += census.Pages
		}
		isName := false
		for source, census := range having[n].BySource {
			pages := stats.Sources[source].Pages
			share := float64(census.Pages) / float64(max(pages, 1))
			shareElsewhere := float64(total-census.Pages) / float64(max(stats.Pages-pages, 1))
			if c.Role == query.Wanted && share > sourceNameLift*shareElsewhere && isInLocation(c.Term, source) {
				names[source] |= 1 << n
				isName = true
			}
		}
		hasOtherWords = hasOtherWords || !isName
	}
	if len(names) == 0 || !hasOtherWords { // a query of nothing else is about those words
		return nil
	}
	return names
}

// clauses marks those that name any source.
func (names sourceNames) clauses() (all uint64) {
	for _, marked := range names {
		all |= marked
	}
	return all
}

// size returns that of the named sources, or of the whole index if there are none.
func (names sourceNames) size(stats Stats) (size Size) {
	if names == nil {
		return Size{stats.Pages, stats.Words}
	}
	for source := range names {
		size.Pages += stats.Sources[source].Pages
		size.Words += stats.Sources[source].Words
	}
	return size
}

// weigh returns a word's weight in the named sources, so that their pages rank as they would alone:
// "table" is rare among several manuals, but says little about a page of a database's.
func (names sourceNames) weigh(h *Having, stats Stats) float32 {
	var census postings.Census
	for source := range names {
		census = census.Plus(h.BySource[source])
	}
	if census.Pages == 0 {
		return weigh(stats.Pages, h.Census)
	}
	return weigh(names.size(stats).Pages, census)
}

// isInLocation finds "python" in python3.11, and "postgres" in postgresql-doc-15.
func isInLocation(term, location string) bool {
	const shortestPrefix = 4
	for word := range strings.FieldsFuncSeq(location, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) }) {
		word = analyze.Fold(word)
		if word == term || len(term) >= shortestPrefix && strings.HasPrefix(word, term) {
			return true
		}
	}
	return false
}

// isOtherSource reports whether the query names a source, and not this one.
func (q *Query) isOtherSource(source string) bool {
	return q.sourceNames != nil && q.sourceNames[source] == 0
}

// FindWeightIn returns a clause's weight in finding the candidates of one source.
func (q *Query) FindWeightIn(source string, n int) float32 {
	weight := q.Clauses[n].FindWeight()
	switch {
	case q.sourceNames[source]>>n&1 != 0:
		return weight * frameFrequency // it still finds pages, but tells none of them apart
	case q.isOtherSource(source):
		return weight * OtherSource
	}
	return weight
}

// NamedSources returns the locations of the sources that the query names, or nil.
func (q *Query) NamedSources() []string { return slices.Sorted(maps.Keys(q.sourceNames)) }
