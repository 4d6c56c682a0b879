package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"websearch/internal/classroom/classic"
	"websearch/internal/classroom/classic/demo"
)

func newDemoCommand(streams Streams) *cobra.Command {
	var dialectName string
	var trace bool
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Run the classic engine on a small built-in web, with no network",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			dialect, err := classic.ParseDialect(dialectName)
			if err != nil {
				return err
			}
			walk := demo.Walk(dialect, streams.warnLine)
			walk.Trace = tracer(trace, streams)
			index, err := walk.Run(cmd.Context(), streams.Out)
			if err != nil {
				return err
			}
			fmt.Fprintf(streams.Out, "\nThat was a random walk round a harbour town: each page, then its terms.\n"+
				"Try: %s. An empty line ends it.\n", strings.Join(demo.Queries(), ", "))
			return answerQueries(index, streams)
		},
	}
	addDialectFlag(cmd, &dialectName)
	addTraceFlag(cmd, &trace)
	return cmd
}
