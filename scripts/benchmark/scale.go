//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"time"

	"websearch/internal/parallel"
	"websearch/internal/search"
	"websearch/internal/search/local"
)

const (
	generatedPages = 1_000_000
	vocabulary     = 500_000
	pagesPerFolder = 1000
)

// scale prints how building and searching grow with the corpus.
func (b bench) scale(pages string) error {
	one, err := medianOf(3, func() (cost, error) { return b.buildOurs(pages) })
	if err != nil {
		return err
	}
	heading("corpus", "build", "peak memory", "index size", "refresh", "refresh, one page changed")
	line := func(name, folder string, build cost) error {
		idle, edit, err := b.refreshes(folder, 3)
		row(name, seconds(build.took)+" ("+ratio(build.took, one.took)+")", megabytes(build.memory),
			megabytes(diskSize(b.path("ours"))), seconds(idle.took), seconds(edit.took))
		return err
	}
	if err := line("the corpus", pages, one); err != nil {
		return err
	}

	for n := range 10 {
		if _, err := b.copyPages(pages, fmt.Sprintf("ten/%d", n), "", fmt.Sprintf("<p>Copy%d", n)); err != nil {
			return err
		}
	}
	ten, err := medianOf(1, func() (cost, error) { return b.buildOurs(b.path("ten")) })
	if err := errors.Join(err, line("ten distinct copies", b.path("ten"), ten)); err != nil {
		return err
	}
	b.fresh("ten")

	if err := generate(b.path("million")); err != nil {
		return err
	}
	million, err := medianOf(1, func() (cost, error) { return b.buildOurs(b.path("million")) })
	if err := errors.Join(err, line("a million generated pages", b.path("million"), million)); err != nil {
		return err
	}
	return b.searchGenerated()
}

// zipfWords returns words whose chance falls with their rank, as those of a language do.
func zipfWords(random *rand.Rand, count int) string {
	const consonants, vowels = "bcdfghklmnprtvwz", "aiou"
	var text strings.Builder
	for range count {
		for rank := int(math.Pow(vocabulary, random.Float64())); rank > 0; rank /= len(consonants) * len(vowels) {
			text.WriteByte(consonants[rank%len(consonants)])
			text.WriteByte(vowels[rank/len(consonants)%len(vowels)])
		}
		text.WriteByte(' ')
	}
	return text.String()
}

func generatedPath(page int) string { return fmt.Sprintf("%d/%d.html", page/pagesPerFolder, page) }

// generate writes pages of about 300 words, with a title, a heading and five links each.
func generate(folder string) error {
	return parallel.Each(context.Background(), generatedPages, func(n int) error {
		random := rand.New(rand.NewPCG(uint64(n), 5))
		page := fmt.Appendf(nil, "<title>%s</title><h1>%s</h1>", zipfWords(random, 4), zipfWords(random, 4))
		for range 5 {
			page = fmt.Appendf(page, `<p>%s<a href="../%s">%s</a>`,
				zipfWords(random, 26+random.IntN(60)), generatedPath(random.IntN(generatedPages)), zipfWords(random, 2))
		}
		return writeFile(filepath.Join(folder, generatedPath(n)), page)
	})
}

// searchGenerated times whole searches, with snippets. Their words are drawn as the pages' were,
// so most queries have a word that is on most pages.
func (b bench) searchGenerated() error {
	engine := search.New(local.New(b.path("ours")))
	defer engine.Close()
	times := make([]time.Duration, 2000)
	for range 2 { // the first pass warms up
		random := rand.New(rand.NewPCG(6, 7))
		for i := range times {
			request := search.Request{Query: zipfWords(random, 1+random.IntN(4)), Top: 10}
			start := time.Now()
			if _, err := engine.Search(context.Background(), request); err != nil {
				return err
			}
			times[i] = time.Since(start)
		}
	}
	fmt.Printf("\nWarm searches of the million pages: median %s, 99th percentile %s\n", millis(percentile(times, 50)), millis(percentile(times, 99)))
	return nil
}
