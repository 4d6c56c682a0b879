package cli

import (
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"websearch/internal/classroom/lab"
	"websearch/internal/fetch"
)

func newLabCommand(streams Streams) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lab",
		Short: "Run one of four other classroom search engines",
		Args:  cobra.NoArgs, // so that a misspelt engine is an error
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(
		newCowsCommand(streams),
		newParallelCommand(streams),
		newParallelIndexCommand(),
		newRelevanceCommand(streams),
		newCachedCommand(streams),
	)
	return cmd
}

// labArguments is cobra.RangeArgs with a message that names the arguments.
func labArguments(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return fmt.Errorf("usage: %s", cmd.UseLine())
		}
		return nil
	}
}

func newCowsCommand(streams Streams) *cobra.Command {
	return &cobra.Command{
		Use:   "cows FILE",
		Short: "Search a dump of many pages for one keyword",
		Long: `Search a dump of many pages for one keyword. An empty line ends it.

In FILE, each page is the token _WEBPAGE_, its URL, and the output of lynx -dump.`,
		Example: `  { echo "_WEBPAGE_ $url"; lynx -dump "$url"; } >>dump.txt
  webSearch lab cows dump.txt`,
		Args: labArguments(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			file, err := os.Open(args[0])
			if err != nil {
				return err
			}
			defer file.Close()
			cows, err := lab.LoadCows(args[0], file, streams.warnLine)
			if err != nil {
				return err
			}
			return cows.Answer(streams.In, streams.Out, isTerminalStream(streams.In))
		},
	}
}

func newParallelCommand(streams Streams) *cobra.Command {
	return &cobra.Command{
		Use:   "parallel [DIR]",
		Short: "Search several folders' indexes at once",
		Long: `Print the files that have each word of standard input most often.

It searches the index in DIR (default: the current folder) or, if DIR has none,
the index in each subfolder. "lab parallel-index" makes an index.`,
		Example: "  echo butter | webSearch lab parallel recipes",
		Args:    labArguments(0, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			dir := "."
			if len(args) > 0 {
				dir = args[0]
			}
			master, err := lab.StartParallel(dir, streams.warnLine)
			if err != nil {
				return err
			}
			defer master.Close()
			return master.Answer(streams.In, streams.Out, isTerminalStream(streams.In))
		},
	}
}

func newParallelIndexCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "parallel-index DIR",
		Short:   `Index a folder's files for "lab parallel"`,
		Long:    `Index up to 50 files directly in DIR. It writes, or replaces, DIR/index and DIR/filenames.`,
		Example: "  webSearch lab parallel-index recipes/soups",
		Args:    labArguments(1, 1),
		RunE:    func(_ *cobra.Command, args []string) error { return lab.WriteParallelIndex(args[0]) },
	}
}

const urlFileHelp = `

URLFILE lists one page a line. An entry with no scheme is a local file if there
is one, and otherwise http://.`

func newRelevanceCommand(streams Streams) *cobra.Command {
	return withLoader(streams, &cobra.Command{
		Use:     "relevance URLFILE",
		Short:   "Rank listed pages by how often they have a query's words",
		Long:    "Rank listed pages by how often they have a query's words. Type q to quit." + urlFileHelp,
		Example: "  webSearch lab relevance urls.txt",
		Args:    labArguments(1, 1),
	}, func(cmd *cobra.Command, args []string, loader lab.Loader) error {
		engine, err := loader.Relevance(cmd.Context(), args[0])
		if err != nil {
			return err
		}
		return engine.Answer(streams.In, streams.Out)
	})
}

func newCachedCommand(streams Streams) *cobra.Command {
	return withLoader(streams, &cobra.Command{
		Use:     "cached URLFILE IGNOREFILE",
		Short:   "Rank listed pages, with an ignore list and a cache of results",
		Long:    "Rank listed pages, leaving out the words of IGNOREFILE and caching results.\nType quit to end it." + urlFileHelp,
		Example: "  webSearch lab cached urls.txt ignore.txt",
		Args:    labArguments(2, 2),
	}, func(cmd *cobra.Command, args []string, loader lab.Loader) error {
		engine, err := loader.Cached(cmd.Context(), args[0], args[1], streams.Out)
		if err != nil {
			return err
		}
		return engine.Answer(streams.In, streams.Out)
	})
}

// withLoader completes the command of an engine that fetches pages.
func withLoader(streams Streams, cmd *cobra.Command, run func(*cobra.Command, []string, lab.Loader) error) *cobra.Command {
	var timeout time.Duration
	cmd.Flags().DurationVar(&timeout, "timeout", fetch.DefaultTimeout, "time allowed for each request")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		client, err := newPageClient(timeout)
		if err != nil {
			return err
		}
		defer client.Close()
		return run(cmd, args, lab.Loader{Client: client, Warn: streams.warnLine})
	}
	return cmd
}
