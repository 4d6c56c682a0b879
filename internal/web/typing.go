package web

import (
	"context"
	"slices"
	"strings"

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
	if typing && word != "" {
		response, err := h.engine.Search(ctx, open)
		if err != nil {
			return nil, err
		}
		// If no word begins like that, it is a typo, and the plain search has the suggestion.
		if !slices.Contains(response.Missing, word+"*") {
			response.Suggestion = strings.TrimSuffix(response.Suggestion, "*")
			response.Notes = slices.DeleteFunc(response.Notes, func(note string) bool { return strings.Contains(note, "*") })
			return &finding{Response: response}, nil
		}
	}
	response, err := h.engine.Search(ctx, request)
	if err != nil {
		return nil, err
	}
	found := &finding{Response: response}
	if !typing && word != "" && slices.Contains(response.Missing, word) {
		open.Top, open.Offset = 1, 0
		if response, err = h.engine.Search(ctx, open); err != nil {
			return nil, err
		} else if len(response.Results) > 0 && !slices.Contains(response.Missing, word+"*") {
			found.completion = open.Query
		}
	}
	return found, nil
}

// openEnded returns a query with a star after its last word, and that word's label. A query that
// ends in anything else, such as a space, a phrase, a filter or an exclusion, comes back as it is.
func openEnded(text string) (open, word string) {
	q, err := query.Parse(text + "*")
	if err != nil {
		return text, ""
	}
	for _, c := range q.Clauses {
		if c.Prefix && c.Role <= query.Required && c.End == len(q.Text)-len("*") {
			return text + "*", strings.TrimSuffix(c.Label(), "*")
		}
	}
	return text, ""
}
