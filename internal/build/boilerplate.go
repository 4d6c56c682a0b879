package build

import (
	"bytes"
	"slices"
	"strings"

	"websearch/internal/crawl"
	"websearch/internal/extract"
	"websearch/internal/index"
)

const (
	// sampleSize pages are enough to see what a source repeats. They are chosen by their ids, so
	// the same pages give the same answer, and changing one page seldom changes it.
	sampleSize = 128

	// edgeBlocks is how far from the top or bottom of a page a header or footer is looked for.
	edgeBlocks = 4
)

// findBoilerplate returns, in order, the texts of the menus, footers and site names that a
// source repeats without marking them as such.
func findBoilerplate(ids []crawl.TextID, store *index.Store) ([]string, error) {
	slices.SortFunc(ids, func(a, b crawl.TextID) int { return bytes.Compare(a[:], b[:]) })
	sample := ids[:min(len(ids), sampleSize)]

	type tally struct{ pages, framing, lastPage int }
	tallies := map[string]tally{}
	for i, id := range sample {
		text, err := store.Load(id)
		if err != nil {
			return nil, err
		}
		count := func(text string, framing bool) {
			if t := tallies[text]; t.lastPage != i+1 {
				t.pages, t.lastPage = t.pages+1, i+1
				if framing {
					t.framing++
				}
				tallies[text] = t
			}
		}
		title, _, _ := text.Head()
		parts := index.TitleParts(title)
		for _, part := range parts {
			count(part, len(parts) > 1)
		}
		blocks := text.Blocks()
		for j, block := range blocks {
			atEdge := len(blocks) > 2 && (j < edgeBlocks || j >= len(blocks)-edgeBlocks) && block.Kind == extract.Prose
			count(block.Text, atEdge || block.Kind == extract.LinkList)
		}
	}

	// Text anywhere must be on nearly every page. Text where a page's frame goes needs fewer,
	// since a source may hold several sites.
	var texts []string
	for text, t := range tallies {
		if t.pages >= 3 && t.pages*5 >= len(sample)*4 || t.framing >= max(5, len(sample)/5) {
			texts = append(texts, strings.Clone(text))
		}
	}
	slices.Sort(texts)
	return texts, nil
}
