package web

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"websearch/internal/query"
	"websearch/internal/search"
)

type finding struct {
	*search.Response
	completion string // a query to offer, if the last word only begins some page's word
}

// find searches for what has been typed. While typing goes on, the last word stands for every
// word that begins like it; once it ends, that search is only offered.
func (h *handler) find(ctx context.Context, request search.Request, typing bool) (*finding, error) {
	open := request
	var word string
	open.Query, word = openEnded(request.Query)
	open.Typing = typing
	openFirst := typing && isTelling(word)
	if openFirst {
		// If no word begins like that, it is a typo, and the plain search has the suggestion.
		if found, err := h.findOpen(ctx, open, word); found != nil || err != nil {
			return found, err
		}
	}
	response, err := h.engine.Search(ctx, request)
	if err != nil {
		return nil, err
	}
	plain := &finding{Response: response}
	if openFirst || !slices.Contains(response.Missing, word) {
		return plain, nil
	}
	found, err := h.findOpen(ctx, open, word)
	if typing && found != nil || err != nil {
		return found, err
	}
	if found != nil && len(found.Results) > 0 {
		plain.completion = open.Query
	}
	return plain, nil
}

// findOpen searches for a query that ends in word*. It returns nil if no word begins like that.
func (h *handler) findOpen(ctx context.Context, request search.Request, word string) (*finding, error) {
	response, err := h.engine.Search(ctx, request)
	if err != nil || slices.Contains(response.Missing, word+"*") {
		return nil, err
	}
	// The user typed no star, and is told nothing about it.
	response.Suggestion = strings.TrimSuffix(response.Suggestion, "*")
	for _, result := range response.Results {
		if i := slices.Index(result.Missing, word+"*"); i >= 0 {
			result.Missing[i] = word
		}
	}
	return &finding{Response: response}, nil
}

// isTelling reports whether the start of a word is worth completing. One letter begins some word
// in every line, and is as likely to be whole, as in "rebase -i".
func isTelling(word string) bool {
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
