package mcp

import (
	"context"
	"fmt"
	"strings"

	"websearch/internal/export"
)

const (
	// partSize is about 5,000 tokens of English, well below what clients take from one call.
	partSize = 20_000
	// mostPartsListed bounds the list of what the following parts begin with.
	mostPartsListed = 30
)

const readDescription = `Read a stored page as Markdown. Give your question as query to get just the sections that answer it, the best first, in under 4 KB. ` +
	`Without a query, a URL with a #fragment gives that section, and one without gives the whole page. ` +
	`Links in the text can be read too, if their pages are in the index. A long text comes in parts.`

var readParameters = []parameter{
	{name: "url", description: "a URL from a search result or a link, or a file's path", required: true},
	{name: "query", description: "words or a question; only the sections that match are given"},
	{name: "part", description: "which part of a long text, from 1", isNumber: true},
}

func noSuchPart(part, last int) error {
	return fmt.Errorf("there is no part %d; the last is part %d", part, last)
}

// readAnswers gives the sections that match a query.
func (s *server) readAnswers(ctx context.Context, args arguments) (string, error) {
	page, err := export.OpenFor(ctx, s.engine, args["url"], args["query"])
	if err != nil {
		return "", err
	}
	parts, part := export.Answers(page, export.AnswerSize), max(args.number("part"), 1)
	switch {
	case len(parts) == 0:
		return fmt.Sprintf("No section of %s matches. Try other words, or leave out query for the whole page.\n", page.URL), nil
	case part > len(parts):
		return "", noSuchPart(part, len(parts))
	}
	text := fmt.Sprintf("The sections of \"%s\" that match best, within %d bytes. The whole page is %s\n\n%s", page.Heading(), export.AnswerSize, page.URL, parts[part-1])
	if part < len(parts) {
		text += fmt.Sprintf("\nMore sections match; for the next best, call again with part=%d.\n", part+1)
	}
	return text, nil
}

func (s *server) read(ctx context.Context, args arguments) (string, error) {
	if args["query"] != "" {
		return s.readAnswers(ctx, args)
	}
	part := args.number("part")
	excerpt, err := export.Open(ctx, s.engine, args["url"])
	if err != nil {
		return "", err
	}
	parts, chosen := excerpt.Parts(partSize)
	if part > len(parts) {
		return "", noSuchPart(part, len(parts))
	} else if part > 0 {
		chosen = part - 1
	}

	var text strings.Builder
	if excerpt.IsSection() {
		fmt.Fprintf(&text, "A section of \"%s\". The whole page is %s\n", excerpt.Heading(), excerpt.URL)
	} else {
		fmt.Fprintf(&text, "Page: %s\n", excerpt.URL)
	}
	if excerpt.Lost {
		text.WriteString("It has no such section, so this is the whole page.\n")
	}
	if excerpt.EarlierFollows() {
		text.WriteString("The page has lost much of its text. What it says now comes first, and then its earlier copy.\n")
	}
	if len(parts) > 1 {
		fmt.Fprintf(&text, "Part %d of %d.\n", chosen+1, len(parts))
	}
	text.WriteString("\n" + parts[chosen].Markdown())
	if next := chosen + 1; next < len(parts) {
		fmt.Fprintf(&text, "\nTo go on, call read with the same url and part=%d.\n", next+1)
	}
	for i := chosen + 1; part <= 1 && i < min(len(parts), chosen+1+mostPartsListed); i++ {
		if heading := parts[i].FirstHeading(); heading != "" {
			fmt.Fprintf(&text, "Part %d: %.80s\n", i+1, heading)
		}
	}
	return text.String(), nil
}
