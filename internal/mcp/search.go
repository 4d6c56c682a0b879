package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"websearch/internal/search"
)

const (
	usualTop = 8
	mostTop  = 50
)

const searchDescription = `Search the index by keywords or a short question. Each result has a title, a URL and the best passage. ` +
	`Also understood: "an exact phrase", prefix*, NOT word, title:word, site:host/path, in:folder, type:pdf, from:name, to:name, ` +
	`after:2025-03, before:2025, date:2025-03-14, after:7d and sort:date.`

type searchInput struct {
	Query  string `json:"query" jsonschema:"the words to look for"`
	Source string `json:"source,omitempty" jsonschema:"search only this source, by a name or location that the sources tool gives"`
	Top    int    `json:"top,omitempty" jsonschema:"how many results; 8 by default, and at most 50"`
}

func (s *server) search(ctx context.Context, input searchInput) (string, error) {
	if strings.TrimSpace(input.Query) == "" {
		return "", errors.New("the query is empty; give some words to look for")
	}
	if input.Top < 0 {
		return "", fmt.Errorf("top must be from 1 to %d", mostTop)
	}
	request := search.Request{Query: input.Query, Top: min(cmp.Or(input.Top, usualTop), mostTop), Count: true}
	if input.Source != "" {
		source, err := search.FindSource(ctx, s.engine, input.Source)
		if err != nil {
			return "", err
		}
		request.Source = source.Location
	}
	response, err := s.engine.Search(ctx, request)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	writeSummary(&text, request, response)
	for i, result := range response.Results {
		fmt.Fprintf(&text, "\n%d. %s", i+1, result.Title)
		if result.Section != "" && result.Section != result.Title {
			text.WriteString(" › " + result.Section)
		}
		if details := response.Details(result); details != "" {
			text.WriteString(" (" + details + ")")
		}
		fmt.Fprintf(&text, "\n%s\n%s\n", result.Link, result.Snippet)
		if alsoAt := result.AlsoAt(); alsoAt != "" {
			fmt.Fprintln(&text, alsoAt)
		}
	}
	return text.String(), nil
}

func writeSummary(text *strings.Builder, request search.Request, response *search.Response) {
	switch shown := len(response.Results); {
	case shown == 0 && request.Source != "":
		text.WriteString("No results. Try other words, or leave out source.\n")
	case shown == 0:
		text.WriteString("No results. Try other words, or call sources to see what is indexed.\n")
	case response.CountCut:
		fmt.Fprintf(text, "Results: the best %d of more than %d.\n", shown, response.Count)
	case response.More:
		fmt.Fprintf(text, "Results: the best %d of %d.\n", shown, response.Count)
	default:
		fmt.Fprintf(text, "Results: %d.\n", shown)
	}
	for _, word := range response.Missing {
		fmt.Fprintf(text, "No page has \"%s\".\n", word)
	}
	if response.Suggestion != "" {
		fmt.Fprintf(text, "Did you mean: %s\n", response.Suggestion)
	}
	for _, note := range response.Notes {
		fmt.Fprintln(text, note)
	}
}

const sourcesDescription = `List the folders and sites in the index, with the name that search takes as source.`

func (s *server) sources(ctx context.Context, _ struct{}) (string, error) {
	sources, err := s.engine.Sources(ctx)
	if err != nil {
		return "", err
	}
	lines := search.ShortNames(sources, false)
	for i, source := range sources {
		lines[i] += fmt.Sprintf(": %s (pages: %d, refreshed: %s)", source.Location, source.Pages, source.Updated.Format(time.DateOnly))
		if source.Damaged {
			lines[i] += " It is damaged; ask the user to run `webSearch index`."
		}
	}
	slices.Sort(lines)
	return cmp.Or(strings.Join(lines, "\n"), "The index has no sources. Ask the user to run `webSearch index FOLDER`."), nil
}
