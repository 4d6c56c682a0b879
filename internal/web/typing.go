package web

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"websearch/internal/query"
	"websearch/internal/search"
)

// find searches for what has been typed. While typing goes on, the last word stands for every
// word that begins like it.
func (h *handler) find(ctx context.Context, request search.Request, typing bool) (*search.Response, error) {
	open := request
	var word string
	open.Query, word = openEnded(request.Query)
	open.Typing = true
	if typing && isWorthCompleting(word) {
		// If no word begins like that, it is a typo, and the plain search corrects it.
		if response, err := h.findOpen(ctx, open, word); response != nil || err != nil {
			return response, err
		}
		return h.engine.Search(ctx, request)
	}
	plain, err := h.engine.Search(ctx, request)
	if err != nil || !typing || !slices.Contains(plain.Missing, word) {
		return plain, err
	}
	response, err := h.findOpen(ctx, open, word)
	return cmp.Or(response, plain), err
}

// findOpen searches for a query that ends in word*. It returns nil if no word begins like that.
func (h *handler) findOpen(ctx context.Context, request search.Request, word string) (*search.Response, error) {
	response, err := h.engine.Search(ctx, request)
	if err != nil || slices.Contains(response.Missing, word+"*") {
		return nil, err
	}
	// The user typed no star, and is told nothing about it.
	response.Suggestion = strings.TrimSuffix(response.Suggestion, "*")
	response.Searched = strings.TrimSuffix(response.Searched, "*")
	for _, result := range response.Results {
		if i := slices.Index(result.Missing, word+"*"); i >= 0 {
			result.Missing[i] = word
		}
	}
	return response, nil
}

// isWorthCompleting reports whether the start of a word is worth completing. One letter begins some word
// in every line, and is as likely to be whole, as in "rebase -i".
func isWorthCompleting(word string) bool {
	return utf8.RuneCountInString(strings.TrimPrefix(strings.TrimLeft(word, "-"), "title:")) > 1
}

// openEnded returns a query with a star after its last word, and that word's label. A query that
// ends in anything else, such as a space, a phrase, a filter or an exclusion, comes back as it is.
func openEnded(text string) (open, word string) {
	q, err := query.Parse(text + "*")
	if err != nil {
		return text, ""
	}
	// With a star, type:pdf would name no type, and be read as words.
	if whole, err := query.Parse(text); err != nil || len(whole.Filters) != len(q.Filters) || whole.ByDate != q.ByDate {
		return text, ""
	}
	for _, c := range q.Clauses {
		if c.Prefix && c.Role <= query.Required && c.End == len(q.Text)-len("*") {
			return text + "*", strings.TrimSuffix(c.Label(), "*")
		}
	}
	return text, ""
}
