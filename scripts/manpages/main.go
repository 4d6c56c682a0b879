// Command manpages writes a man page for webSearch and for each of its commands, from their help.
//
//	go run ./scripts/manpages FOLDER
//
// It stands apart so that the library which writes roff stays out of the binary.
package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"

	"websearch/internal/cli"
	"websearch/internal/version"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: manpages FOLDER")
		os.Exit(2)
	}
	if err := write(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, "manpages:", err)
		os.Exit(1)
	}
}

func write(folder string) error {
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	root := cli.Commands()
	root.Short = "A classroom search engine, and a search of all that you keep"
	root.DisableAutoGenTag = true
	keepHelpLiteral(root)
	return doc.GenManTree(root, &doc.GenManHeader{Section: "1", Source: "webSearch " + version.Number, Manual: "webSearch manual"}, folder)
}

// keepHelpLiteral stops the library from reading the help as Markdown, in which prefix* and site_name have signs.
func keepHelpLiteral(cmd *cobra.Command) {
	if cmd.Long != "" {
		cmd.Long = "```\n" + strings.TrimSpace(cmd.Long) + "\n```"
	}
	for _, sub := range cmd.Commands() {
		keepHelpLiteral(sub)
	}
}
