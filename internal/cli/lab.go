package cli

import "github.com/spf13/cobra"

func newLabCommand(Streams) *cobra.Command {
	return &cobra.Command{Use: "lab", Short: "Run a companion classroom engine"}
}
