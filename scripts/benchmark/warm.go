//go:build linux

package main

import (
	"context"
	"fmt"
	"time"

	"websearch/internal/query"
	"websearch/internal/rank"
	"websearch/internal/search"
	"websearch/internal/search/local"
)

const (
	shown     = 10 // results in an answer
	warmTurns = 15
)

// An asker puts one query to our index in this process, and reports whether it found a page.
type asker func(text string) (found bool, err error)

// candidates parses a query, and finds the pages that would be reranked.
func candidates(backend search.Backend) asker {
	return func(text string) (found bool, err error) {
		q, err := query.Parse(text)
		if err != nil {
			return false, err
		}
		err = backend.Match(context.Background(), q, "", func(m search.Matches) error {
			best, err := m.Best(rank.Depth)
			found = len(best) > 0
			return err
		})
		return found, err
	}
}

// answers makes a whole answer: reranked, and with a snippet for each result.
func answers(backend search.Backend) asker {
	engine := search.New(backend)
	return func(text string) (bool, error) {
		response, err := engine.Search(context.Background(), search.Request{Query: text, Top: shown})
		return err == nil && len(response.Results) > 0, err
	}
}

// timeEach asks the queries one at a time. They were drawn from the pages, so most must find one.
func (ask asker) timeEach(queries []string) ([]time.Duration, error) {
	times := make([]time.Duration, len(queries))
	answered := 0
	for i, text := range queries {
		start := time.Now()
		found, err := ask(text)
		times[i] = time.Since(start)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", text, err)
		} else if found {
			answered++
		}
	}
	if answered < len(queries)*9/10 {
		return nil, fmt.Errorf("only %d of %d queries found a page", answered, len(queries))
	}
	return times, nil
}

// mean returns a job that asks each query once, and costs their mean time.
func (ask asker) mean(queries []string) job {
	return func() (cost, error) {
		times, err := ask.timeEach(queries)
		var sum time.Duration
		for _, took := range times {
			sum += took
		}
		return cost{took: sum / time.Duration(len(queries))}, err
	}
}

// warmInTurns is inTurns after each job has run for a while, as Java needs to compile its code.
func (b *bench) warmInTurns(times int, jobs ...job) ([]cost, error) {
	for _, job := range jobs {
		for start := time.Now(); time.Since(start) < b.warmUp; {
			if _, err := job(); err != nil {
				return nil, err
			}
		}
	}
	return inTurns(times, jobs...)
}

func (b *bench) warmMethod(turns int) string {
	return fmt.Sprintf("A warm time is the mean of the queries, asked one at a time with their parsing, in the median of %d passes "+
		"that take turns after %s of warming up each. Lucene has its query cache off, and reads no stored text.", turns, show(b.warmUp))
}

func luceneTop(n int) string { return fmt.Sprintf("Lucene's top %d", n) }

// warmBesideLucene prints the rows of warm searches in a corpus.
func (b *bench) warmBesideLucene(pages string, questions, keywords querySet) error {
	l, err := b.startLucene()
	if err != nil {
		return err
	}
	defer l.stop()
	if err := b.openLucene(l, pages); err != nil {
		return err
	}
	backend := local.New(ours(pages))
	defer backend.Close()
	for _, set := range []struct {
		querySet
		whole target
	}{{questions, 4}, {keywords, noTarget}} {
		c, err := b.warmInTurns(warmTurns, candidates(backend).mean(set.queries), l.searching(set.queries, rank.Depth),
			answers(backend).mean(set.queries), l.searching(set.queries, shown))
		if err != nil {
			return err
		}
		compare("finding candidates, warm: "+set.kind, c[0].took, luceneTop(rank.Depth), c[1].took, 1)
		compare("a whole warm answer with ten snippets: "+set.kind, c[2].took, luceneTop(shown), c[3].took, set.whole)
	}
	return nil
}
