package build

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"websearch/internal/doc"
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
func findBoilerplate(ids []doc.ID, store *textStore) ([]index.Repeat, error) {
	slices.SortFunc(ids, func(a, b doc.ID) int { return bytes.Compare(a[:], b[:]) })
	sample := ids[:min(len(ids), sampleSize)]

	// Two pages may share a paragraph by chance, so only their outermost ones count.
	edge, fewestFraming := edgeBlocks, max(5, len(sample)/5)
	if len(sample) == 2 {
		edge, fewestFraming = 1, 2
	}

	type tally struct{ pages, framing, lastPage int }
	tallies := map[index.Repeat]tally{}
	for i, id := range sample {
		text, err := store.Load(id)
		if err != nil {
			return nil, err
		}
		count := func(kind extract.Kind, text string, framing bool) {
			repeat := index.Repeat{Kind: kind, Text: text}
			if t := tallies[repeat]; t.lastPage != i+1 {
				t.pages, t.lastPage = t.pages+1, i+1
				if framing {
					t.framing++
				}
				tallies[repeat] = t
			}
		}
		title, _, _ := text.Head()
		parts := index.TitleParts(title)
		for _, part := range parts {
			count(index.TitlePart, part, len(parts) > 1)
		}
		blocks := text.Blocks()
		for j, block := range blocks {
			atEdge := len(blocks) > 2 && (j < edge || j >= len(blocks)-edge) && block.Kind == extract.Prose
			framing := atEdge || block.Kind == extract.LinkList
			count(index.RepeatOf(block).Kind, block.Text, framing)
			if items := index.MenuItems(block); framing && len(items) > 1 {
				for _, item := range items {
					count(index.MenuItem, item, false)
				}
			}
		}
	}

	// Text anywhere must be on nearly every page. Text where a page's frame goes needs fewer,
	// since a source may hold several sites.
	var repeats []index.Repeat
	for repeat, t := range tallies {
		if t.pages >= 3 && t.pages*5 >= len(sample)*4 || t.framing >= fewestFraming {
			repeats = append(repeats, index.Repeat{Kind: repeat.Kind, Text: strings.Clone(repeat.Text)})
		}
	}
	slices.SortFunc(repeats, func(a, b index.Repeat) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Text, b.Text)) })
	return repeats, nil
}
