//go:build linux

package main

import (
	"flag"
	"io"
	"strings"
	"testing"

	"websearch/internal/cli"
)

var foldersFlag = flag.String("folders", "", "folders to index, with commas between them")

// BenchmarkBuild indexes folders in this process, so that it can be profiled. With BenchmarkAnswers
// it makes the profile that the Makefile gives the compiler; docs/performance.md has the command.
func BenchmarkBuild(b *testing.B) {
	if *foldersFlag == "" {
		b.Skip("it needs -folders")
	}
	for b.Loop() {
		var errors strings.Builder
		args := append([]string{"webSearch", "index", "--index", b.TempDir()}, strings.Split(*foldersFlag, ",")...)
		if cli.Run(b.Context(), args, cli.Streams{Out: io.Discard, Err: &errors}) != 0 {
			b.Fatal(errors.String())
		}
	}
}
