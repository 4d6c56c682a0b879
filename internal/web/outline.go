package web

import (
	"cmp"
	"slices"
	"strings"

	"websearch/internal/doc"
	"websearch/internal/search"
)

const (
	deepestHeading = 6
	// In an outline, terms rank below every heading, and page numbers stand in for both.
	termLevel      = deepestHeading + 1
	innerTermLevel = termLevel + 1 // such as a class's method
	pageLevel      = innerTermLevel + 1

	fewestInOutline = 3
	// mostInOutline is as many entries as are worth scrolling through.
	mostInOutline = 300
	// deepestIndent is the last that the style sheet has.
	deepestIndent = 3
)

// headings fits a page's headings below its title.
type headings struct {
	title  int     // the block that repeats the title, and is shown in its place; or -1
	levels []uint8 // that the others have, in order
}

func newHeadings(page *search.Page) headings {
	h := headings{title: -1}
	for i := range page.Blocks {
		block := &page.Blocks[i]
		if block.Kind != doc.Heading || block.Role != doc.Content || block.Hidden {
			continue
		}
		whole := i+1 == len(page.Blocks) || !page.Blocks[i+1].Continued
		if h.title < 0 && len(h.levels) == 0 && whole && block.Page <= 1 && namesPage(block, page.Heading()) {
			h.title = i
		} else if !slices.Contains(h.levels, block.Level) {
			h.levels = append(h.levels, block.Level)
		}
	}
	slices.Sort(h.levels)
	return h
}

// namesPage allows for a title that adds the site's name, and for a heading that adds a number.
func namesPage(heading *doc.Block, title string) bool {
	text, title := strings.ToLower(heading.Text), strings.ToLower(title)
	return text == title || heading.Level == 1 && (strings.Contains(title, text) || strings.HasSuffix(text, title))
}

// level returns a heading's level in HTML, where the title has 1 and none is skipped.
func (h headings) level(block *doc.Block) int {
	rank, _ := slices.BinarySearch(h.levels, block.Level)
	return min(2+rank, deepestHeading)
}

type outlineEntry struct {
	Text, Href string
	Level      int // in a finished outline, its indent from 0
}

// addToOutline lists a heading, or a term that the original lets one link to, such as a function.
func (w *articleWriter) addToOutline(i int, id string) {
	block := &w.Blocks[i]
	isInside := func(shape doc.Shape) bool { return slices.Contains(w.open, shape) }
	switch {
	case i == w.headings.title || block.Hidden || block.Role != doc.Content || isInside(doc.Aside):
	case block.Kind == doc.Heading:
		w.outline = append(w.outline, outlineEntry{block.Text, fragment(id), w.headings.level(block)})
	case block.Kind == doc.Term && len(block.Anchors) > 0:
		name, _, _ := strings.Cut(block.Text, "(")
		entry := outlineEntry{cmp.Or(name, block.Text), fragment(id), termLevel}
		if isInside(doc.Definition) {
			entry.Level = innerTermLevel
		}
		w.outline = append(w.outline, entry)
	}
}

// shortOutline drops the deepest levels until few enough entries are left, and indents those.
func shortOutline(entries []outlineEntry) []outlineEntry {
	var counts [pageLevel + 1]int
	for _, entry := range entries {
		counts[entry.Level]++
	}
	kept, deepest := 0, 0
	for level, n := range counts {
		if kept >= fewestInOutline && (level == pageLevel || kept+n > mostInOutline) {
			break
		}
		kept, deepest = kept+n, level
	}
	if kept < fewestInOutline {
		return nil
	}
	entries = slices.DeleteFunc(entries, func(entry outlineEntry) bool { return entry.Level > deepest })
	var above []int // the levels of the entries that this one is under
	for i, entry := range entries {
		for len(above) > 0 && above[len(above)-1] >= entry.Level {
			above = above[:len(above)-1]
		}
		entries[i].Level = min(len(above), deepestIndent)
		above = append(above, entry.Level)
	}
	return entries
}
