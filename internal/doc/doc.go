// Package doc is the document: what every reader makes, the index stores, and every view shows.
// It is data, never markup: each string is plain text, and safe to print.
//
// A document is a flat list of blocks, so that it can be stored in pieces and a passage read
// without the rest. Nesting is kept as differences: a block says how many of the containers
// around the block before it are still open, and which it opens itself.
//
//	<ul><li>a<ol><li>b</ol><li>c</ul><p>d
//
//	Text  Depth  Opens
//	a     0      List, Item
//	b     2      NumberedList, Item
//	c     1      Item
//	d     0
package doc

import "time"

// A Document is what one page says.
type Document struct {
	// Name is the file's name without its folders and extensions. It comes from the page's
	// address, and is not stored, so that copies under several names share one text.
	Name string

	Type        Type
	Title       string   // empty if it has none of its own; then it goes by its Name
	Aliases     []string // other names that it goes by
	Lang        string   // as declared, such as "pt-BR"
	Description string
	Keywords    []string // a note's tags keep their "#"
	Base        string   // what its links are relative to, if not its own address
	Mail        *Mail    // set for a message
	Blocks      []Block

	Hints
}

// Hints are what a document tells the source that gathers it. They are not stored.
type Hints struct {
	Links     []Link // in order, those of menus too, without those into the page itself
	Canonical string // the address that it calls its own
	Refresh   string // where it sends its reader at once
	NoIndex   bool
	NoFollow  bool
	Encoding  string // in which a browser would send the queries of its links; empty for UTF-8
	Warning   string // why its text may be wrong, such as an encoding that had to be guessed
	Partial   string // why some of its text could not be read, such as damaged pages; empty if it is whole

	// Date is the date that it gives itself: when it was written, sent or last revised. It is zero if there
	// is none. Its day is the one in its own zone, and a date with no time of day is midnight in UTC.
	Date time.Time
}

// A Link is an address as the page wrote it.
type Link struct {
	Href     string
	Text     string // empty in menus, whose wording is the same on every page
	NoFollow bool
	ByName   bool // see NameLink
}

// Kind says what a block is. Saved indexes hold the numbers of every enumeration in this file.
type Kind uint8

// The kinds of block.
const (
	Paragraph Kind = 0
	Heading   Kind = 1
	Code      Kind = 2 // keeps its spacing
	Term      Kind = 3 // what the Definition after it defines
	Caption   Kind = 4 // of a table, a figure or an Aside
	Rule      Kind = 5 // a line across the page; it has no text
)

// Role says whose text a block is.
type Role uint8

// The roles.
const (
	Content Role = 0
	Frame   Role = 1 // the site's header, footer or breadcrumbs: found, but kept out of the way
	Menu    Role = 2 // marked as navigation: stored only if the page has nothing else
	Quoted  Role = 3 // what a reply repeats of an earlier message: shown in place, but it counts for little
)

// IsFrame reports whether a view keeps a block of this role out of the way.
func (r Role) IsFrame() bool { return r == Frame || r == Menu }

// A Block is a run of text that is set apart from its neighbours.
type Block struct {
	Kind      Kind
	Level     uint8 // of a Heading, from 1 to 6
	Role      Role
	Hidden    bool // not shown until the reader asks, like a closed tab
	Continued bool // the rest of a block that was too long to keep in one piece

	RightToLeft bool // the document says so; otherwise a view goes by the text

	Depth uint8       // how many of the previous block's containers it is inside
	Opens []Container // those that begin with it, the outermost first

	Page    int32    // its page, slide or sheet, from 1; 0 in a document that has none
	Text    string   // "\n" is a line break; empty only in a Rule or an empty Cell
	Spans   []Span   // by Start, the outer first; two spans nest or lie apart
	Anchors []string // the fragments that lead here, the block's own first
}

// Shape says what a container is.
type Shape uint8

// The shapes of container.
const (
	List           Shape = 0 // of Items
	NumberedList   Shape = 1 // of Items
	Item           Shape = 2
	DefinitionList Shape = 3 // of Term blocks and Definitions
	Definition     Shape = 4
	Quote          Shape = 5
	Table          Shape = 6 // of Rows, perhaps after a Caption block
	Row            Shape = 7 // of Cells and HeaderCells
	Cell           Shape = 8
	HeaderCell     Shape = 9
	Aside          Shape = 10 // a footnote, a speaker's note or a warning
)

// A Container holds blocks and other containers. Broken pages put any shape inside any other.
type Container struct {
	Shape         Shape
	Number        int32 // of an Item in a NumberedList
	Columns, Rows uint8 // how many a cell spans; 0 is the same as 1
}

// Style says what a span does to its text.
type Style uint8

// The styles.
const (
	Emphasis   Style = 0
	Strong     Style = 1
	InlineCode Style = 2
	Struck     Style = 3

	// Plain text must not run 2 and 31 together, so a raised or lowered run begins with "^" or
	// "_" where it would mislead. A view that raises or lowers the run leaves that sign out.
	Superscript Style = 4
	Subscript   Style = 5

	Image    Style = 6 // the text describes a picture, a diagram or a film; a note's has its address in Href
	Hyper    Style = 7 // a link to Href
	NameLink Style = 8 // a link to the page named Href, in any folder: [[Compost#Heat]], printf(3)

	Embed Style = 9  // wraps a link whose target the original shows in its place: ![[Compost#Heat]]
	Label Style = 10 // what the original's program puts before a block: "(a)", "Article 1", "Warning:"
)

// PictureSign is the text of an Image that has neither a description nor a name.
const PictureSign = "▣"

// IsLink reports whether a span of this style leads to its Href.
func (s Style) IsLink() bool { return s == Hyper || s == NameLink }

// A Span is a styled part of a block's text.
type Span struct {
	Style      Style
	Start, End int32  // bytes of the block's text
	Href       string // as the page wrote it
}

// Label returns the text of the Label that a block begins with, or "".
func (b *Block) Label() string {
	for _, span := range b.Spans {
		if span.Start > 0 {
			break
		}
		if span.Style == Label {
			return b.Text[:span.End]
		}
	}
	return ""
}

// An ID is a digest of a stored document. Zero means none.
type ID [16]byte

// Text returns the part of an ID that depends on the title and the words alone. Pages that differ
// only in their markup, or in where their links lead, share it.
func (id ID) Text() ID {
	clear(id[12:])
	return id
}
