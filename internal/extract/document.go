// Package extract reads HTML, Markdown and plain text into a title, blocks of text and links.
// Its input is UTF-8.
package extract

import "strings"

// Kind says what part a block plays in its page. Saved indexes hold these numbers.
type Kind uint8

// The kinds of block.
const (
	Prose    Kind = iota // a paragraph, list item or table cell
	Code                 // preformatted text, which keeps its spacing
	Heading              // h1 to h6
	Term                 // the term that a definition list defines
	LinkList             // little but link text, as in a table of contents
	Footer               // inside the page's own footer, or what its class or id calls a menu
	Nav                  // inside a navigation menu
	RowLabel             // the start of a table's row, which tends to name what the row is about
)

// A Block is a run of text that a browser sets apart from its neighbours.
type Block struct {
	Kind      Kind
	Text      string
	ID        string // the fragment that leads to a Heading or Term, if there is one
	Continued bool   // the rest of a block that was too long to keep in one piece
	Hidden    bool   // not shown until the reader asks, like a closed tab
}

// A Link is an address as the page wrote it.
type Link struct {
	Href     string
	Text     string // empty in menus, whose wording is the same on every page
	NoFollow bool
}

// A Document is what a page says.
type Document struct {
	Title     string
	Lang      string // as declared, such as "pt-BR"
	Blocks    []Block
	Links     []Link // of a, area, frame and iframe elements, in order, without those into the page itself
	Base      string // the href of <base>
	Canonical string // the href of <link rel=canonical>
	Refresh   string // where <meta http-equiv=refresh> leads, if it does so soon; a slow one is a link
	NoIndex   bool   // from a robots meta tag
	NoFollow  bool
}

// Name returns the title or, if there is none, the first heading.
func (d *Document) Name() string {
	for i := 0; d.Title == "" && i < len(d.Blocks); i++ {
		if block := d.Blocks[i]; block.Kind == Heading && len(block.Text) < longBlock {
			return Unwrap(block.Text)
		}
	}
	return d.Title
}

// VisibleText returns the title and all that a browser would show, one block a line.
func (d *Document) VisibleText() string {
	var text strings.Builder
	text.WriteString(d.Title)
	for _, block := range d.Blocks {
		if block.Hidden {
			continue
		}
		if !block.Continued {
			text.WriteByte('\n')
		}
		text.WriteString(block.Text)
	}
	return text.String()
}
