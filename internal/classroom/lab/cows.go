package lab

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"strings"

	"websearch/internal/classroom/prompt"
	"websearch/internal/classroom/top"
	"websearch/internal/classroom/trie"
	"websearch/internal/printable"
)

const cowsResults = 10

// Cows searches a dump of many pages for one keyword at a time.
type Cows struct {
	pages []dumpedPage // in file order
	warn  func(message string)
}

type dumpedPage struct {
	url        string
	words      trie.Trie
	linkedFrom int
}

type cowsResult struct {
	page  *dumpedPage
	count int
}

// Answer prompts for keywords until an empty line or the end of in. Unless interactive,
// it prints nothing but prompts and results.
func (c *Cows) Answer(in io.Reader, out io.Writer, interactive bool) error {
	w := bufio.NewWriter(out)
	return prompt.Loop(in, w, "Enter a keyword: ", func(line string) bool {
		if typed(line) == "" {
			return false
		}
		keywords := wordList(string(dropMarkers(nil, []byte(line))))
		if len(keywords) > 1 {
			c.warn(fmt.Sprintf("%.200q is more than one keyword", typed(line)))
			return true
		}
		results := c.search(strings.Join(keywords, ""))
		for i, r := range results {
			fmt.Fprintf(w, "%d. %s (count: %d, linked from: %d)\n", i+1, printable.String(r.page.url), r.count, r.page.linkedFrom)
		}
		if len(results) == 0 && interactive {
			fmt.Fprintln(w, "No pages found")
		}
		return true
	})
}

func (c *Cows) search(keyword string) []cowsResult {
	matches := func(yield func(cowsResult) bool) {
		for i := range c.pages {
			page := &c.pages[i]
			if count := page.words.Count(keyword); count > 0 && !yield(cowsResult{page, count}) {
				return
			}
		}
	}
	return top.Best(cowsResults, matches, func(a, b cowsResult) int {
		return cmp.Or(cmp.Compare(b.count, a.count), cmp.Compare(b.page.linkedFrom, a.page.linkedFrom))
	})
}
