//go:build linux

package main

import (
	"flag"
	"testing"

	"websearch/internal/search"
	"websearch/internal/search/local"
)

// These time and profile warm searches of any index, with a file that has a query on each line:
//
//	go test ./scripts/benchmark -bench Answers -benchtime 10s -cpuprofile cpu.out -args -index /abs/DIR -queries /abs/FILE
var (
	indexFlag   = flag.String("index", "", "the index to search")
	queriesFlag = flag.String("queries", "", "a file with a query on each line")
)

func BenchmarkCandidates(b *testing.B) { benchmarkSearches(b, candidates) }

func BenchmarkAnswers(b *testing.B) { benchmarkSearches(b, answers) }

func benchmarkSearches(b *testing.B, askerOf func(search.Backend) asker) {
	if *indexFlag == "" {
		b.Skip("it needs -index and -queries")
	}
	queries, err := readLines(*queriesFlag)
	if err != nil {
		b.Fatal(err)
	}
	backend := local.New(*indexFlag)
	defer backend.Close()
	ask := askerOf(backend)
	if _, err := ask.timeEach(queries); err != nil {
		b.Fatal(err)
	}
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		if _, err := ask(queries[i%len(queries)]); err != nil {
			b.Fatal(err)
		}
	}
}
