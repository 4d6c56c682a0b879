package lab

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"websearch/internal/classroom/listfile"
	"websearch/internal/classroom/prompt"
	"websearch/internal/classroom/trie"
	"websearch/internal/printable"
)

// Cached ranks as Relevance does, but ignores a list of words and remembers its answers.
type Cached struct {
	ignored map[string]bool
	pages   []summary[*trie.Trie]
	cache   map[string][]match
}

// Cached reads an ignore file and the pages of a URL file, and reports its progress to out.
func (l Loader) Cached(ctx context.Context, urlFile, ignoreFile string, out io.Writer) (*Cached, error) {
	ignored, err := readWords(ignoreFile)
	if err != nil {
		return nil, err
	}
	c := &Cached{ignored: ignored, cache: map[string][]match{}}
	fmt.Fprintln(out, "Scanning the ignore file...done.")

	if c.pages, err = summarize(ctx, l, urlFile, c.countWords); err != nil {
		return nil, err
	}
	fmt.Fprintf(out, "Summarized %d urls\n", len(c.pages))
	return c, nil
}

// readWords returns every word of a file. It has no comments: # is punctuation like any other.
func readWords(path string) (map[string]bool, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	set := map[string]bool{}
	err = eachLine(path, file, func(text []byte, _ int) error {
		if slices.Contains(text, 0) {
			return listfile.ErrNotText
		}
		for word := range words(string(text)) {
			set[string(word)] = true
		}
		return nil
	})
	return set, err
}

func (c *Cached) countWords(text string) *trie.Trie {
	var builder trie.Builder
	for word := range words(text) {
		if !c.ignored[string(word)] {
			builder.Add(word)
		}
	}
	return new(builder.Build())
}

// Answer prompts for queries until quit or the end of in.
func (c *Cached) Answer(in io.Reader, out io.Writer) error {
	w := bufio.NewWriter(out)
	fmt.Fprint(w, "\nEnter a query or type 'quit' to end\n")
	err := prompt.Loop(in, w, "Search for: ", func(line string) bool {
		if isCommand(line, "quit") {
			return false
		}
		c.answer(w, line)
		return true
	})
	if err != nil {
		return err
	}
	fmt.Fprintln(w, "Goodbye")
	return w.Flush()
}

func (c *Cached) answer(w io.Writer, line string) {
	var query []string
	for _, word := range wordList(line) {
		if c.ignored[word] {
			fmt.Fprintln(w, "ignoring", printable.String(word))
		} else {
			query = append(query, word)
		}
	}
	if len(query) == 0 {
		return
	}
	slices.Sort(query)
	key := strings.Join(query, " ")
	fmt.Fprintln(w, "query key:", printable.String(key))

	matches, found := c.cache[key]
	if found {
		fmt.Fprintln(w, "Found in cache!")
	} else {
		matches = rank(c.pages, query, (*trie.Trie).Count)
		c.cache[key] = matches
	}
	if len(matches) == 0 {
		fmt.Fprintln(w, "No relevant pages found")
	} else {
		fmt.Fprintln(w, "Relevant pages:")
	}
	for _, m := range matches {
		fmt.Fprintf(w, "%60s : %d\n", m.entry, m.relevance)
	}
	if !found {
		fmt.Fprintln(w, "Added to cache")
	}
	fmt.Fprintln(w)
}
