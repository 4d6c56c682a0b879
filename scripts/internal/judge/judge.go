// Package judge scores rankings against queries whose relevant pages are known.
package judge

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
)

// Depth is how many results are judged.
const Depth = 10

// A Query is a query and the paths of the pages that answer it.
type Query struct {
	Text  string
	Pages []string
}

// Read reads lines of a query, a tab, and paths with spaces between them.
func Read(path string) ([]Query, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var queries []Query
	for line := range strings.Lines(string(data)) {
		if text, pages, ok := strings.Cut(line, "\t"); ok {
			queries = append(queries, Query{text, strings.Fields(pages)})
		}
	}
	if len(queries) == 0 {
		return nil, errors.New(path + " has no line with a query, a tab and pages")
	}
	return queries, nil
}

// Rank returns the place of the first relevant URL, counting from 1, or 0 if there is none.
func (q Query) Rank(urls []string) int {
	for i, url := range urls[:min(len(urls), Depth)] {
		if strings.HasSuffix(url, "/") {
			url += "index.html"
		}
		for _, page := range q.Pages {
			if strings.HasSuffix("/"+url, "/"+page) {
				return i + 1
			}
		}
	}
	return 0
}

// Score returns the mean reciprocal rank, and the share of queries whose first result is relevant.
func Score(queries []Query, rankings [][]string) (mrr, first float64) {
	for i, q := range queries {
		if rank := q.Rank(rankings[i]); rank > 0 {
			mrr += 1 / float64(rank)
			if rank == 1 {
				first++
			}
		}
	}
	return mrr / float64(len(queries)), first / float64(len(queries))
}

// Lines returns the queries' texts, one a line.
func Lines(queries []Query) string {
	var lines strings.Builder
	for _, q := range queries {
		lines.WriteString(q.Text + "\n")
	}
	return lines.String()
}

// Search returns the URLs that a webSearch binary finds for each query.
func Search(binary, index string, queries []Query) ([][]string, error) {
	search := exec.Command(binary, "search", "--index", index, "--json")
	search.Stdin, search.Stderr = strings.NewReader(Lines(queries)), os.Stderr
	output, err := search.Output()
	if err != nil {
		return nil, fmt.Errorf("searching: %w", err)
	}
	rankings := make([][]string, len(queries))
	decoder := json.NewDecoder(bytes.NewReader(output))
	for i := range rankings {
		var response struct{ Results []struct{ URL string } }
		if err := decoder.Decode(&response); err != nil {
			return nil, fmt.Errorf("the answer to %q: %w", queries[i].Text, err)
		}
		for _, result := range response.Results {
			rankings[i] = append(rankings[i], result.URL)
		}
	}
	return rankings, nil
}
