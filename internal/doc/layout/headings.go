package layout

import (
	"slices"
	"strings"
	"unicode"

	"websearch/internal/doc"
)

// DeepestHeading is the last level that HTML and Markdown have.
const DeepestHeading = 6

// Headings fits a page's headings below its title.
type Headings struct {
	Title  int     // the block that repeats the title, and is shown in its place; or -1
	levels []uint8 // that the others have, in order
}

// NewHeadings looks at the headings of a document.
func NewHeadings(page *doc.Document) Headings {
	h := Headings{Title: -1}
	for i := range page.Blocks {
		block := &page.Blocks[i]
		if block.Kind != doc.Heading || block.Role != doc.Content || block.Hidden {
			continue
		}
		whole := i+1 == len(page.Blocks) || !page.Blocks[i+1].Continued
		if h.Title < 0 && len(h.levels) == 0 && whole && block.Page <= 1 && namesPage(block, page.Heading()) {
			h.Title = i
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

// Level returns a heading's level in a view, where the title has 1 and none is skipped.
func (h Headings) Level(block *doc.Block) int {
	rank, _ := slices.BinarySearch(h.levels, block.Level)
	return min(2+rank, DeepestHeading)
}

// HeadingKey names a heading without regard to case, spaces and punctuation, as [[Note#Heading]] does.
func HeadingKey(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Letter, unicode.Mark, unicode.Number) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

// FindHeading returns the block that a path such as "Beds#Spring" names, or -1. If no headings
// follow that path, it is one heading's words, such as "C# notes", or else its last name counts.
func FindHeading(blocks []doc.Block, path string) int {
	names := strings.FieldsFunc(path, func(r rune) bool { return r == '#' })
	if i := followHeadings(blocks, names...); i >= 0 || len(names) < 2 {
		return i
	}
	if i := followHeadings(blocks, path); i >= 0 {
		return i
	}
	return followHeadings(blocks, names[len(names)-1])
}

// followHeadings returns the last of some headings, each later and deeper than the one before, or -1.
func followHeadings(blocks []doc.Block, names ...string) int {
	at, level := -1, uint8(0)
	for _, name := range names {
		key := HeadingKey(name)
		next := slices.IndexFunc(blocks[at+1:], func(b doc.Block) bool {
			// A heading of signs alone has no key.
			return b.Kind == doc.Heading && b.Level > level && HeadingKey(b.Text) == key && (key != "" || b.Text == name)
		})
		if next < 0 {
			return -1
		}
		at += 1 + next
		level = blocks[at].Level
	}
	return at
}

// SectionEnd returns where the next heading of the same or a higher rank is. One that is
// quoted, or in a note, ends nothing outside it.
func SectionEnd(blocks []doc.Block, heading int) int {
	var open []doc.Container
	depth := 0 // of the containers that are still those around the heading
	for i := range blocks {
		block := &blocks[i]
		open = append(open[:block.Depth], block.Opens...)
		if i <= heading {
			depth = len(open)
			continue
		}
		depth = min(depth, int(block.Depth))
		setApart := slices.ContainsFunc(open[depth:], func(c doc.Container) bool { return c.Shape == doc.Quote || c.Shape == doc.Aside })
		if block.Kind == doc.Heading && !block.Continued && block.Level <= blocks[heading].Level && !setApart {
			return i
		}
	}
	return len(blocks)
}
