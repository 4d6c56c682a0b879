package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"websearch/internal/version"
)

// statusUsage is what the original exits with on a wrong argument count.
const statusUsage = 255

// newClassicCommand returns the root command. program is the name that it was invoked by.
func newClassicCommand(program string, streams Streams) *cobra.Command {
	return &cobra.Command{
		Use:     "webSearch URLFILE MAXPAGES SEED",
		Version: version.Number,
		Args:    cobra.ArbitraryArgs,
		RunE: func(*cobra.Command, []string) error {
			fmt.Fprintf(streams.Err, "USAGE: %s URLFile maxNumPages randSeed\n", program)
			return &exitError{status: statusUsage}
		},
	}
}
