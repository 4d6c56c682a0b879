package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"websearch/internal/mcp"
)

const mcpHelp = `Let an assistant search and read the saved index, by the Model Context Protocol on
standard input and output. Its tools, search, read and sources, change nothing.

The assistant's program starts this command. Most take these settings:

  {"mcpServers": {"webSearch": {"command": "webSearch", "args": ["mcp"]}}}`

func newMCPCommand(streams Streams) *cobra.Command {
	var location string
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve the saved index to an assistant",
		Long:  mcpHelp,
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			engine, err := openEngine(location, false)
			if err != nil {
				return err
			}
			defer engine.Close()
			if isTerminalStream(streams.In) {
				fmt.Fprintln(streams.Err, "Waiting for an assistant's program to speak; `webSearch mcp --help` says how to set one up. Ctrl-D ends this.")
			}
			upgrade := func() error { return upgradeIndex(cmd.Context(), location, streams.Err) }
			return mcp.Serve(cmd.Context(), engine, upgrade, streams.In, streams.Out)
		},
	}
	addEngineFlag(cmd, &location)
	cmd.PreRunE = nil // a client would not wait for an upgrade before it is greeted
	return cmd
}
