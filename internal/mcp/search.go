package mcp

import (
	"cmp"
	"context"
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
	`Also understood: "an exact phrase", prefix*, *suffix, NOT word, title:word, site:host/path, in:folder, type:pdf, from:name, to:name, ` +
	`after:2025-03, before:2025, date:2025-03-14, after:7d and sort:date.`

var searchParameters = []parameter{
	{name: "query", description: "some words to look for", required: true},
	{name: "source", description: "search only this source, by a name or location that the sources tool gives"},
	{name: "top", description: "how many results; 8 by default, and at most 50", isNumber: true},
	{name: "offset", description: "how many results to pass over, to see the next ones", isNumber: true},
}

func (s *server) search(ctx context.Context, args arguments) (string, error) {
	request := search.Request{Query: args["query"], Top: min(cmp.Or(args.number("top"), usualTop), mostTop), Offset: args.number("offset"), Count: true, Fallback: true}
	if args["source"] != "" {
		source, err := search.FindSource(ctx, s.engine, args["source"])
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
		fmt.Fprintf(&text, "\n%d. %s", request.Offset+i+1, result.Title)
		if result.Section != "" && result.Section != result.Title {
			text.WriteString(" › " + result.Section)
		}
		if details := response.Details(result); details != "" {
			text.WriteString(" (" + details + ")")
		}
		fmt.Fprintf(&text, "\n%s\n%s\n", result.Link, result.Snippet)
		for _, section := range result.Sections {
			fmt.Fprintf(&text, "› %s: %s\n", section.Label(result.Type), section.Link)
		}
		if alsoAt := result.AlsoAt(); alsoAt != "" {
			fmt.Fprintln(&text, alsoAt)
		}
	}
	return text.String(), nil
}

func writeSummary(text *strings.Builder, request search.Request, response *search.Response) {
	switch shown := len(response.Results); {
	case shown == 0 && response.Count > 0:
		fmt.Fprintf(text, "There are only %d results, so use a smaller offset.\n", response.Count)
	case shown > 0 && request.Offset > 0 && !response.CountCut:
		fmt.Fprintf(text, "Results: %d to %d of %d.\n", request.Offset+1, request.Offset+shown, response.Count)
	case shown > 0 && request.Offset > 0:
		fmt.Fprintf(text, "Results: %d to %d of more than %d.\n", request.Offset+1, request.Offset+shown, response.Count)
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
		fmt.Fprintf(text, "%s \"%s\".\n", response.Absence(word), word)
	}
	if response.Searched != "" {
		fmt.Fprintf(text, "Searched for: %s\n", response.Searched)
	}
	if response.Suggestion != "" {
		fmt.Fprintf(text, "Did you mean: %s\n", response.Suggestion)
	}
	for _, note := range response.Notes {
		fmt.Fprintln(text, note)
	}
}

const sourcesDescription = `List the folders and sites in the index, with the name that search takes as source.`

func (s *server) sources(ctx context.Context, _ arguments) (string, error) {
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
