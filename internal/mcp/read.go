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

const readDescription = `Read a stored page as Markdown. A URL with a #fragment gives only that section; leave the fragment off for the whole page. ` +
	`Links in the text can be read too, if their pages are in the index. A long page comes in parts.`

type readInput struct {
	URL  string `json:"url" jsonschema:"a URL from a search result or a link, or a file's path"`
	Part int    `json:"part,omitempty" jsonschema:"which part of a long page, from 1"`
}

func (s *server) read(ctx context.Context, input readInput) (string, error) {
	excerpt, err := export.Open(ctx, s.engine, input.URL)
	if err != nil {
		return "", err
	}
	parts, chosen := excerpt.Parts(partSize)
	if input.Part < 0 || input.Part > len(parts) {
		return "", fmt.Errorf("there is no part %d; the last is part %d", input.Part, len(parts))
	} else if input.Part > 0 {
		chosen = input.Part - 1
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
	for i := chosen + 1; input.Part <= 1 && i < min(len(parts), chosen+1+mostPartsListed); i++ {
		if heading := parts[i].FirstHeading(); heading != "" {
			fmt.Fprintf(&text, "Part %d: %.80s\n", i+1, heading)
		}
	}
	return text.String(), nil
}
