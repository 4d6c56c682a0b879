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
