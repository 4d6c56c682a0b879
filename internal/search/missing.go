package search

import (
	"context"
	"slices"
	"unicode/utf8"

	"websearch/internal/query"
	"websearch/internal/rank"
)

// explainWords adds the words that no page has, and a suggestion. It returns the query to fall back on, or "".
func (e engine) explainWords(ctx context.Context, response *Response, q *query.Query, request Request, l listing) (string, error) {
	clauses := l.weighed.Clauses
	missing, err := e.missing(ctx, l.weighed, request.Source, l.found)
	if err != nil {
		return "", err
	}
	if missing == 0 && !slices.ContainsFunc(clauses, func(c rank.Clause) bool { return c.StemOnly }) {
		return "", nil
	}
	var elsewhere, mayFallBack uint64
	for n := range clauses {
		if missing>>n&1 == 0 {
			continue
		}
		exists := false
		if request.Source != "" {
			exists, err = e.anyPage(ctx, &query.Query{Clauses: []query.Clause{clauses[n].Clause}}, "")
		}
		switch {
		case err != nil:
			return "", err
		case exists:
			elsewhere |= 1 << n
		case request.Fallback && !clauses[n].Quoted:
			mayFallBack |= 1 << n
		}
	}
	response.Missing, response.Elsewhere = labels(q, clauses, missing), labels(q, clauses, elsewhere)

	var all []guess
	err = e.Match(ctx, &query.Query{}, request.Source, func(m Matches) (err error) {
		all, err = guesses(m, clauses, missing, mayFallBack)
		return err
	})
	response.Suggestion = withGuesses(q.Text, all)
	return withGuesses(q.Text, slices.DeleteFunc(all, func(g guess) bool { return !g.isFallback })), err
}

// missing marks the typed clauses that no page has. A back end knows that of words. Whether a
// phrase's words ever stand together is in doubt only when nothing was found.
func (e engine) missing(ctx context.Context, q *rank.Query, source string, found bool) (uint64, error) {
	var existing uint64
	for n := range q.Clauses {
		c := &q.Clauses[n]
		exists := c.Found
		if exists && !found && c.Role == query.Required {
			var err error
			exists, err = e.anyPage(ctx, &query.Query{Clauses: []query.Clause{c.Clause}}, source)
			if err != nil {
				return 0, err
			}
		}
		if exists {
			existing |= 1 << n
		}
	}
	return q.Lacks(rank.Verdict{Has: existing}), nil
}

// Absence returns the words that come before one of Missing, to say that it is.
func (r *Response) Absence(word string) string {
	if slices.Contains(r.Elsewhere, word) {
		return "Only other sources have"
	}
	return "No page has"
}

// labels returns the marked clauses as they were typed. In a script without spaces clauses
// overlap, so those that do are joined.
func labels(q *query.Query, clauses []rank.Clause, marked uint64) (texts []string) {
	type label struct {
		Mark
		clause *rank.Clause // its first
	}
	var all []label
	for n := range clauses {
		if marked>>n&1 == 0 {
			continue
		}
		c := &clauses[n]
		own := Mark{Start: c.Start, End: c.End}
		if !c.Signed { // a page may have a flag's words and lack the flag
			own = uncovered(own, clauses, marked)
		}
		if own.Start >= own.End {
			continue
		}
		own.Start, own.End = q.WithEnding(own.Start, own.End)
		if last := len(all) - 1; last >= 0 && own.Start >= all[last].Start && own.Start < all[last].End {
			all[last].End = max(all[last].End, own.End)
		} else {
			all = append(all, label{own, c})
		}
	}
	for _, l := range all {
		text := q.Text[l.Start:l.End]
		isHalfPair := l.clause.Pair && utf8.RuneCountInString(text) == 1
		if isHalfPair || text == l.clause.Text {
			text = l.clause.Label()
		}
		texts = append(texts, text)
	}
	return texts
}

// uncovered trims from a stretch of the query what the typed clauses that are not marked cover.
func uncovered(own Mark, clauses []rank.Clause, marked uint64) Mark {
	for n := range clauses {
		other := &clauses[n]
		switch {
		case marked>>n&1 != 0 || !other.IsTyped() || other.End <= own.Start || other.Start >= own.End:
		case other.Start <= own.Start:
			own.Start = other.End
		default:
			own.End = other.Start
		}
	}
	return own
}
