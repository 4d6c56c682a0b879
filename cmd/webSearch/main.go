// Command webSearch is a search engine in one binary. Run it with --help for its commands.
package main

import (
	"context"
	"os"

	"websearch/internal/cli"
	"websearch/internal/format/pdf"
)

func main() {
	if pdf.IsChild() {
		pdf.Serve(os.Stdin, os.Stdout)
		return
	}
	streams := cli.Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr}
	status := cli.Run(context.Background(), os.Args, streams)
	pdf.Close()
	os.Exit(status)
}
