// Command webSearch is a search engine in one binary. Run it with --help for its commands.
package main

import (
	"context"
	"os"

	"websearch/internal/cli"
)

func main() {
	streams := cli.Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr}
	os.Exit(cli.Run(context.Background(), os.Args, streams))
}
