package main

import (
	"errors"
	"io/fs"
	"math/rand/v2"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/net/html"
)

// newWord is in no page until the refresh.
const newWord = "quokkarefreshed"

// A corpus is a copy of some pages, and the text that queries are made from.
type corpus struct {
	dir                 string
	files               []string
	headings, sentences [][]string // as words
}

func copyCorpus(from, to string) (*corpus, error) {
	c := &corpus{dir: to}
	heading := regexp.MustCompile(`<h[1-3][^>]*>([^<]{4,80})<`)
	sentence := regexp.MustCompile(`<p>([^<]{40,200})`)
	word := regexp.MustCompile(`[\pL\pN_]+`)
	collect := func(into *[][]string, pattern *regexp.Regexp, page []byte) {
		for _, match := range pattern.FindAllSubmatch(page, 8) {
			if words := word.FindAllString(html.UnescapeString(string(match[1])), -1); len(words) > 0 {
				*into = append(*into, words)
			}
		}
	}
	err := fs.WalkDir(os.DirFS(from), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || !strings.HasSuffix(name, ".html") {
			return err
		}
		page, err := os.ReadFile(filepath.Join(from, name))
		if err != nil {
			return err
		}
		collect(&c.headings, heading, page)
		collect(&c.sentences, sentence, page)
		file := filepath.Join(to, name)
		c.files = append(c.files, file)
		return errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, page, 0o600))
	})
	if err == nil && (len(c.headings) == 0 || len(c.sentences) == 0) {
		err = errors.New("the folder has no HTML with headings and paragraphs to make queries from")
	}
	return c, err
}

// change edits one page in twenty, and deletes one in two hundred.
func (c *corpus) change() error {
	for i := 0; i < len(c.files); i += 20 {
		page, err := os.ReadFile(c.files[i])
		if err != nil {
			return err
		}
		edited := strings.Replace(string(page), "<p>", "<p>"+newWord+" ", 1)
		if err := os.WriteFile(c.files[i], []byte(edited), 0o600); err != nil {
			return err
		}
	}
	for i := 1; i < len(c.files); i += 200 {
		if err := os.Remove(c.files[i]); err != nil {
			return err
		}
	}
	return nil
}

// request returns the path of a search. Half go to the page, and half to the API.
func (c *corpus) request(r *rand.Rand) string {
	some := func(texts [][]string, most int) string {
		words := texts[r.IntN(len(texts))]
		n := min(len(words), 1+r.IntN(most))
		start := r.IntN(len(words) - n + 1)
		return strings.Join(words[start:start+n], " ")
	}
	var text string
	switch kind := r.IntN(20); {
	case kind < 4: // half typed
		runes := []rune(some(c.headings, 3))
		return "/?typing=1&q=" + url.QueryEscape(string(runes[:1+r.IntN(len(runes))]))
	case kind < 5:
		return "/?page=2&q=" + url.QueryEscape(some(c.headings, 2))
	case kind < 11:
		text = some(c.headings, 4)
	case kind < 16:
		text = some(c.sentences, 6)
	case kind < 18:
		text = `"` + some(c.sentences, 3) + `"`
	case kind < 19: // two letters swapped
		runes := []rune(some(c.headings, 2))
		at := max(len(runes)-2, 0)
		runes[at], runes[len(runes)-1] = runes[len(runes)-1], runes[at]
		text = string(runes)
	default:
		text = "title:" + some(c.headings, 2) + " NOT " + some(c.headings, 1)
	}
	if r.IntN(3) == 0 {
		return "/?q=" + url.QueryEscape(text)
	}
	return "/api/search?q=" + url.QueryEscape(text)
}
