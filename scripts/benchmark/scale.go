//go:build linux

package main

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"websearch/internal/index"
	"websearch/internal/rank"
	"websearch/internal/search"
	"websearch/internal/search/local"
	"websearch/scripts/benchmark/corpus"
)

const (
	scaleTurns = 3
	// keywordsPerPhrase is the mix of queries whose 99th percentile is taken.
	keywordsPerPhrase = 3
)

// generated returns a corpus of generated pages. Its feed is made with it, which saves reading them.
func (b *bench) generated(count int) (string, error) {
	pages := b.path(fmt.Sprintf("generated-%d", count))
	return pages, once(pages, func(folder string) error { return corpus.Generate(folder, fresh(pages+".feed"), count) })
}

// manyIndexed returns the large corpus, whose index is built only if no earlier run left one.
func (b *bench) manyIndexed() (string, error) {
	pages, err := b.generated(b.manyPages)
	if sources, _ := index.Sources(ours(pages)); err != nil || len(sources) > 0 {
		return pages, err
	}
	return pages, b.ensureBuilt(pages)
}

func (b *bench) scaleBuild() error {
	pages, err := b.generated(b.manyPages)
	if err != nil {
		return err
	}
	c, err := inTurns(1, b.building(pages))
	if err != nil {
		return err
	}
	comparisons(fmt.Sprintf("Building from %d generated pages", b.manyPages),
		"A page has about 300 words from a Zipf vocabulary of 500,000, and five links. The build ran once.")
	limit("peak memory while building", c[0].memory, 1500e6)
	report("build", c[0].took)
	report("size", diskSize(ours(pages)))
	return nil
}

func (b *bench) scaleSearch() error {
	pages, err := b.manyIndexed()
	if err != nil {
		return err
	}
	sample := filepath.Dir(filepath.Join(pages, corpus.GeneratedPath(0))) // all pages are alike
	keywords, err1 := draw(pages+".keywords", sample, keywordsPerPhrase*b.queries, corpus.Keywords)
	phrases, err2 := draw(pages+".phrases", sample, b.queries, corpus.Phrase)
	questions, err3 := draw(pages+".questions", sample, b.queries, corpus.LongRun)
	if err := errors.Join(err1, err2, err3); err != nil {
		return err
	}
	backend := local.New(ours(pages))
	defer backend.Close()
	compared := b.queries * 2 / 5
	comparisons(fmt.Sprintf("Searching %d generated pages", b.manyPages), fmt.Sprintf("Queries are words in a row from the pages: "+
		"1 to 4 keywords, quoted phrases of 2 to 4, and questions of 5 to 12. Most have a word that is on most pages. "+
		"Percentiles are of whole answers to %d keyword queries and %d phrases. Candidates are timed on %d queries of each kind. "+
		"Each of %d rare words is on five pages of either corpus. %s",
		len(keywords.queries), len(phrases.queries), compared, len(corpus.RareWords()), b.warmMethod(scaleTurns)))
	if err := percentiles(answers(backend), keywords.queries, phrases.queries); err != nil {
		return err
	}
	if err := typos(backend, keywords.queries); err != nil {
		return err
	}
	if err := b.rareWords(backend); err != nil {
		return err
	}
	return b.scaleBesideLucene(pages, backend, compared, keywords, questions, phrases)
}

// percentiles prints the spread of times in the pass whose 99th percentile is the median one.
func percentiles(ask asker, keywords, phrases []string) error {
	passes := make([][]time.Duration, 1+scaleTurns)
	for i := range passes {
		var err error
		if passes[i], err = ask.timeEach(slices.Concat(keywords, phrases)); err != nil {
			return err
		}
	}
	passes = passes[1:] // the first warmed up
	slices.SortFunc(passes, func(a, b []time.Duration) int { return cmp.Compare(percentile(a, 99), percentile(b, 99)) })
	times := passes[scaleTurns/2]
	limit("99th percentile, phrases included", percentile(times, 99), 20*time.Millisecond)
	report("99th percentile of keywords alone", percentile(times[:len(keywords)], 99))
	report("99th percentile of phrases alone", percentile(times[len(keywords):], 99))
	report("median, phrases included", percentile(times, 50))
	return nil
}

func (b *bench) rareWords(many search.Backend) error {
	pages, err := b.generated(b.fewPages)
	if err != nil {
		return err
	}
	if err := b.ensureBuilt(pages); err != nil {
		return err
	}
	few := local.New(ours(pages))
	defer few.Close()
	words := corpus.RareWords()
	c, err := b.warmInTurns(warmTurns, answers(many).mean(words), answers(few).mean(words))
	if err != nil {
		return err
	}
	compare(fmt.Sprintf("a whole answer for a rare word (%d passes)", warmTurns), c[0].took, fmt.Sprintf("on %d pages", b.fewPages), c[1].took, 3)
	return nil
}

func (b *bench) scaleBesideLucene(pages string, backend search.Backend, count int, sets ...querySet) error {
	l, err := b.startLucene()
	if err != nil {
		return err
	}
	defer l.stop()
	if err := b.openLucene(l, pages); err != nil {
		return err
	}
	for _, set := range sets {
		queries := set.queries[:count]
		c, err := b.warmInTurns(scaleTurns, candidates(backend).mean(queries), l.searching(queries, rank.Depth))
		if err != nil {
			return err
		}
		compare("finding candidates, warm: "+set.kind, c[0].took, luceneTop(rank.Depth), c[1].took, 1)
	}
	compare("size", diskSize(ours(pages)), "Lucene", diskSize(pages+".lucene"), noTarget)
	return nil
}
