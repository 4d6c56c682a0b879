package main

import (
	"cmp"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"websearch/internal/doc"
	"websearch/scripts/internal/judge"
)

// A row is how each query of a set fared.
type row struct {
	name     string
	outcomes []outcome
}

type outcome struct {
	judge.Query
	judge.Response
}

func (o options) measure(s set) (row, error) {
	r := row{name: s.name}
	for _, p := range s.parts {
		index, err := o.indexOf(p.corpus)
		if err != nil {
			return r, err
		}
		responses, err := judge.Ask(o.binary, index, p.queries)
		if err != nil {
			return r, err
		}
		for i, q := range p.queries {
			r.outcomes = append(r.outcomes, outcome{q, responses[i].Within(q.Section)})
		}
	}
	return r, nil
}

// scores are sums, which are divided as they are printed.
type scores struct {
	queries, ndcg, mrr, first float64
	// Of the queries with a known answer and a right first result, some have it in the snippet.
	answerable, answered float64
}

func (s *scores) add(outcomes []outcome) {
	for _, o := range outcomes {
		urls := o.URLs()
		s.queries++
		s.ndcg += o.NDCG(urls)
		s.mrr += o.ReciprocalRank(urls)
		if o.Rank(urls) != 1 {
			continue
		}
		s.first++
		if o.Answer != "" {
			s.answerable++
			if strings.Contains(o.Results[0].Snippet, doc.Line(o.Answer)) {
				s.answered++
			}
		}
	}
}

func (s *scores) print(w io.Writer, name string) {
	snippets := ""
	if s.answerable > 0 {
		snippets = fmt.Sprintf("%.1f%%", 100*s.answered/s.answerable)
	}
	fmt.Fprintf(w, "| %-19s | %7.0f | %7.3f | %6.3f | %10.1f%% | %17s |\n",
		name, s.queries, s.ndcg/s.queries, s.mrr/s.queries, 100*s.first/s.queries, snippets)
}

// printTable prints rows that are in order of name, and one more for each family of several.
func printTable(w io.Writer, rows []row) {
	fmt.Fprintln(w, "| set                 | queries | nDCG@10 | MRR@10 | first right | answer in snippet |")
	fmt.Fprintln(w, "| ------------------- | ------- | ------- | ------ | ----------- | ----------------- |")
	var together scores
	for i, r := range rows {
		var own scores
		own.add(r.outcomes)
		own.print(w, r.name)
		together.add(r.outcomes)
		if i+1 == len(rows) || family(rows[i+1].name) != family(r.name) {
			if together.queries > own.queries {
				together.print(w, family(r.name)+", all")
			}
			together = scores{}
		}
	}
}

func (r row) printWorst(w io.Writer, count int) {
	const shown = 3 // pages of each kind
	outcomes := slices.SortedFunc(slices.Values(r.outcomes), func(a, b outcome) int {
		return cmp.Or(cmp.Compare(a.NDCG(a.URLs()), b.NDCG(b.URLs())), strings.Compare(a.Text, b.Text))
	})
	for _, o := range outcomes[:max(0, min(count, len(outcomes)))] {
		var found []string
		for _, result := range o.Results[:min(shown, len(o.Results))] {
			found = append(found, path.Base(result.URL))
		}
		fmt.Fprintf(w, "%s\t%.2f\t%s\twanted %s\tfound %s\n", r.name, o.NDCG(o.URLs()), o.Text, o.Pages[:min(shown, len(o.Pages))], found)
	}
}
