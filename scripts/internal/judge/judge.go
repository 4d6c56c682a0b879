// Package judge scores rankings against queries whose relevant pages are known.
package judge

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"
	"unicode"
)

// Depth is how many results are judged.
const Depth = 10

// A Query is a query and the paths of the pages that answer it.
type Query struct {
	Text   string
	Pages  []string
	Answer string // the words that a good snippet holds, if they are known
	// Section is the heading that a result must lead to, if any.
	Section string
}

// Rank returns the place of the first relevant URL, counting from 1, or 0 if there is none.
func (q Query) Rank(urls []string) int {
	return 1 + slices.IndexFunc(urls[:min(len(urls), Depth)], q.isRelevant)
}

func (q Query) isRelevant(address string) bool {
	if path, err := url.PathUnescape(address); err == nil {
		address = path
	}
	if strings.HasSuffix(address, "/") {
		address += "index.html"
	}
	return slices.ContainsFunc(q.Pages, func(page string) bool { return strings.HasSuffix("/"+address, "/"+page) })
}

// ReciprocalRank returns 1 over Rank, or 0.
func (q Query) ReciprocalRank(urls []string) float64 {
	if rank := q.Rank(urls); rank > 0 {
		return 1 / float64(rank)
	}
	return 0
}

// NDCG returns the normalized discounted cumulative gain of a ranking, with binary relevance.
func (q Query) NDCG(urls []string) float64 {
	var gain, ideal float64
	found := 0
	for i := range Depth {
		discount := 1 / math.Log2(float64(i+2))
		if i < len(urls) && found < len(q.Pages) && q.isRelevant(urls[i]) {
			gain += discount
			found++
		}
		if i < len(q.Pages) {
			ideal += discount
		}
	}
	return gain / ideal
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

// A Response is what a search found.
type Response struct {
	Results []Result
}

// A Result is a page that was found, and the passage that it shows.
type Result struct{ URL, Section, Snippet string }

// Within returns the response without the results that lead to another section than one, if that is given.
// A heading's number and its punctuation make no difference.
func (r Response) Within(section string) Response {
	if section == "" {
		return r
	}
	letters := func(heading string) string {
		words := strings.FieldsFunc(strings.ToLower(heading), func(r rune) bool { return !unicode.IsLetter(r) })
		return strings.Join(words, "")
	}
	isElsewhere := func(result Result) bool { return letters(result.Section) != letters(section) }
	return Response{slices.DeleteFunc(slices.Clone(r.Results), isElsewhere)}
}

// URLs returns the address of each result.
func (r Response) URLs() []string {
	var urls []string
	for _, result := range r.Results {
		urls = append(urls, result.URL)
	}
	return urls
}

// Ask returns a webSearch binary's response to each query.
func Ask(binary, index string, queries []Query) ([]Response, error) {
	const nothingFound = 1
	search := exec.Command(binary, "search", "--index", index, "--json")
	search.Stdin, search.Stderr = strings.NewReader(Lines(queries)), os.Stderr
	output, err := search.Output()
	if err != nil && search.ProcessState.ExitCode() != nothingFound {
		return nil, fmt.Errorf("searching: %w", err)
	}
	responses := make([]Response, len(queries))
	decoder := json.NewDecoder(bytes.NewReader(output))
	for i := range responses {
		if err := decoder.Decode(&responses[i]); err != nil {
			return nil, fmt.Errorf("the answer to %q: %w", queries[i].Text, err)
		}
	}
	return responses, nil
}

// Search returns the URLs that a webSearch binary finds for each query.
func Search(binary, index string, queries []Query) ([][]string, error) {
	responses, err := Ask(binary, index, queries)
	var rankings [][]string
	for _, response := range responses {
		rankings = append(rankings, response.URLs())
	}
	return rankings, err
}
