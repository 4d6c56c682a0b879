package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"websearch/internal/export"
	"websearch/internal/index"
	"websearch/internal/printable"
	"websearch/internal/search"
)

const showHelp = `Print a stored page as Markdown. URL is a result's url, link or title, or a file's path.
With a #fragment, only that section is printed. With --query, only the sections that match.

Exit status: 0 if the page is in the index, 1 if it is not or nothing matches, 2 on an error.`

func newShowCommand(streams Streams) *cobra.Command {
	var location, query string
	var size int
	cmd := &cobra.Command{
		Use:   "show URL",
		Short: "Print a stored page as Markdown",
		Long:  showHelp,
		Example: `  webSearch show https://docs.example.org/guide.html#install
  webSearch show 'papers/Tides.pdf#page=3'
  webSearch show 'open(2)' --query 'unnamed temporary file'`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 || args[0] == "" {
				return errors.New("name one page, by its URL or its path; put quotes around a path that has spaces")
			}
			engine, err := openEngine(location, false)
			if err != nil {
				return err
			}
			defer engine.Close()
			var text string
			if cmd.Flags().Changed("query") {
				text, err = matchingSections(cmd.Context(), engine, args[0], query, size, streams)
			} else {
				text, err = pageOrSection(cmd.Context(), engine, args[0], streams)
			}
			if errors.Is(err, search.ErrNoPage) || errors.Is(err, index.ErrEmptied) {
				name := printable.String(withoutCredentials(args[0]))
				return &exitError{statusNothingFound, fmt.Errorf("%s is not in the index; `webSearch search` finds the pages that are", name)}
			} else if err != nil {
				return err
			}
			_, err = io.WriteString(streams.Out, text)
			return err
		},
	}
	addEngineFlag(cmd, &location)
	cmd.Flags().StringVar(&query, "query", "", "print only the sections that match these `WORDS`, the best first")
	cmd.Flags().IntVar(&size, "size", export.AnswerSize, "with --query, print about `BYTES` at most")
	return cmd
}

func pageOrSection(ctx context.Context, engine search.Engine, address string, streams Streams) (string, error) {
	excerpt, err := export.Open(ctx, engine, address)
	if err != nil {
		return "", err
	}
	if excerpt.Lost {
		streams.warnLine("the page has no such section, so all of it is shown")
	}
	return excerpt.Markdown(), nil
}

func matchingSections(ctx context.Context, engine search.Engine, address, query string, size int, streams Streams) (string, error) {
	if strings.TrimSpace(query) == "" || size < 1 {
		return "", errors.New("--query needs some words, and --size a number of bytes")
	}
	page, err := export.OpenFor(ctx, engine, address, query)
	if err != nil {
		return "", err
	}
	parts := export.Answers(page, size)
	if len(parts) == 0 {
		return "", &exitError{statusNothingFound, errors.New("no section of that page matches; without --query all of it is shown")}
	}
	if len(parts) > 1 {
		streams.warnLine(fmt.Sprintf("these are the best sections within %d bytes; a larger --size shows more", size))
	}
	return parts[0], nil
}
