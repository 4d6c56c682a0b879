package indexer

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"websearch/internal/doc"
	"websearch/internal/index/store"
	"websearch/internal/source"
	"websearch/internal/walk"
)

const (
	// sampleSize pages are enough to see what a source repeats. They are chosen by their ids, so
	// the same pages give the same answer, and changing one page seldom changes it.
	sampleSize = 128

	// edgeBlocks is how far from the top or bottom of a page a header or footer is looked for.
	edgeBlocks = 4
)

// sampleTexts returns the lowest ids of the pages' texts, in order.
func sampleTexts(pages []*source.Page) (sample []doc.ID) {
	compare := func(a, b doc.ID) int { return bytes.Compare(a[:], b[:]) }
	for _, page := range pages {
		if !page.HasText() || len(sample) == sampleSize && compare(page.Text, sample[sampleSize-1]) > 0 {
			continue
		}
		if at, found := slices.BinarySearchFunc(sample, page.Text, compare); !found {
			sample = slices.Insert(sample[:min(len(sample), sampleSize-1)], at, page.Text)
		}
	}
	return sample
}

// findBoilerplate returns, in order, the texts that a source has on page after page: menus, footers
// and site names, but also a template's words. The walk tells those apart.
func findBoilerplate(sample []doc.ID, texts *textStore) ([]walk.Repeat, error) {
	// Two pages may share a paragraph by chance, so only their outermost ones count.
	edge, fewestFraming := edgeBlocks, max(5, len(sample)/5)
	if len(sample) == 2 {
		edge, fewestFraming = 1, 2
	}

	type tally struct{ pages, framing, lastPage int }
	tallies := map[walk.Repeat]tally{}
	var unpacker store.Unpacker
	for i, id := range sample {
		text, err := texts.Load(id)
		if err != nil {
			return nil, err
		}
		count := func(repeat walk.Repeat, framing bool) {
			t := tallies[repeat]
			if t.lastPage == i+1 {
				return
			}
			t.lastPage = i + 1
			t.pages++
			if framing {
				t.framing++
			}
			tallies[repeat] = t
		}
		d := unpacker.Unpack(text)
		if d.Title != "" && d.Mail == nil { // a thread repeats its subject, which is no site's name
			parts := walk.TitleParts(d.Title)
			for _, part := range parts {
				count(walk.Repeat{Place: walk.InTitle, Text: part}, len(parts) > 1 || len(sample) > 2)
			}
		}
		if d.Description != "" {
			count(walk.Repeat{Place: walk.InDescription, Text: d.Description}, true)
		}
		blocks := slices.DeleteFunc(d.Blocks, func(b doc.Block) bool { return b.Text == "" || b.Role == doc.Quoted })
		for j := range blocks {
			block := &blocks[j]
			atEdge := len(blocks) > 2 && (j < edge || j >= len(blocks)-edge)
			framing := block.Kind == doc.Paragraph && (atEdge || walk.IsLinkList(block))
			count(walk.RepeatOf(block), framing)
			if items := walk.MenuItems(block); framing && len(items) > 1 {
				for _, item := range items {
					count(walk.Repeat{Place: walk.InMenuLine, Text: item}, false)
				}
			}
		}
	}

	// Text anywhere must be on nearly every page. Text where a page's frame goes needs fewer,
	// since a source may hold several sites.
	var repeats []walk.Repeat
	for repeat, t := range tallies {
		if t.pages >= 3 && t.pages*5 >= len(sample)*4 || t.framing >= fewestFraming {
			repeats = append(repeats, walk.Repeat{Place: repeat.Place, Text: strings.Clone(repeat.Text)})
		}
	}
	slices.SortFunc(repeats, func(a, b walk.Repeat) int { return cmp.Or(cmp.Compare(a.Place, b.Place), cmp.Compare(a.Text, b.Text)) })
	return repeats, nil
}
