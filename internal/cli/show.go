package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"websearch/internal/export"
	"websearch/internal/index"
	"websearch/internal/printable"
	"websearch/internal/search"
)

const showHelp = `Print a stored page as Markdown. URL is a result's url or link, or a file's path.
With a #fragment, only that section is printed.

Exit status: 0 if the page is in the index, 1 if it is not, 2 on an error.`

func newShowCommand(streams Streams) *cobra.Command {
	var location string
	cmd := &cobra.Command{
		Use:   "show URL",
		Short: "Print a stored page as Markdown",
		Long:  showHelp,
		Example: `  webSearch show https://docs.example.org/guide.html#install
  webSearch show 'papers/Tides.pdf#page=3'`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 || args[0] == "" {
				return errors.New("name one page, by its URL or its path; put quotes around a path that has spaces")
			}
			engine, err := openEngine(location, false)
			if err != nil {
				return err
			}
			defer engine.Close()
			excerpt, err := export.Open(cmd.Context(), engine, args[0])
			if errors.Is(err, search.ErrNoPage) || errors.Is(err, index.ErrEmptied) {
				name := printable.String(withoutCredentials(args[0]))
				return &exitError{statusNothingFound, fmt.Errorf("%s is not in the index; `webSearch search` finds the pages that are", name)}
			} else if err != nil {
				return err
			}
			if excerpt.Lost {
				streams.warnLine("the page has no such section, so all of it is shown")
			}
			_, err = io.WriteString(streams.Out, excerpt.Markdown())
			return err
		},
	}
	addEngineFlag(cmd, &location)
	return cmd
}
