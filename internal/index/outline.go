package index

import (
	"encoding/binary"

	"websearch/internal/index/codec"
)

// A Part says what a run of a page's words is. Saved indexes hold these numbers.
type Part uint8

// The parts of a page. The first seven come before its blocks.
const (
	Title       Part = 0
	Alias       Part = 1
	FileName    Part = 2
	Keyword     Part = 3
	LinkText    Part = 4 // a wording that other pages use for it
	MenuLink    Part = 5 // the same, in a menu that nearly every page has
	Description Part = 6
	Heading     Part = 7
	Term        Part = 8
	RowLabel    Part = 9 // the start of a table's row, which tends to name what the row is about
	Prose       Part = 10
	Code        Part = 11
	LinkList    Part = 12 // little but link text, as in a table of contents
	Frame       Part = 13 // a menu, a footer, or whatever else its source repeats

	Parts = 16
)

// IsLabel reports whether a part names something, and is counted word for word.
func (p Part) IsLabel() bool {
	const labels = 1<<Title | 1<<Alias | 1<<FileName | 1<<Keyword | 1<<LinkText | 1<<Heading | 1<<Term | 1<<RowLabel
	return labels>>p&1 != 0
}

// A Run is some neighbouring positions of a page that have the same Part.
type Run struct {
	Part      Part
	IsHeading bool   // even if it is Frame, like "Description" in every manual page
	Opens     bool   // a section begins with it
	Digest    uint16 // of the words of the section that it opens

	End     int32 // the position after its last
	Blocks  int32 // the number of the block after its last
	Telling int32 // of a label, its words that are neither small nor numbers
	Times   int32 // of a LinkText, the pages that use it
}

// An Outline lets a page be scored, and its best passage found, without inflating any text.
//
// On disk it is TitleEnd, Words and Linked, and then for each run: a byte with its part and flags,
// its number of positions, its number of blocks unless that is one, and those of Digest, Telling
// and Times that it has.
type Outline struct {
	TitleEnd int32 // the position after the title
	Words    int32 // of its own
	Linked   int32 // of those, how many are the text of links
	Runs     []Run
}

const (
	opensFlag = Parts << iota
	headingFlag
	blocksFlag
)

// Append writes the outline.
func (o *Outline) Append(out []byte) []byte {
	out = codec.AppendNumber(codec.AppendNumber(codec.AppendNumber(out, o.TitleEnd), o.Words), o.Linked)
	var previous Run
	for _, run := range o.Runs {
		flags := len(out)
		out = codec.AppendNumber(append(out, byte(run.Part)), run.End-previous.End)
		if blocks := run.Blocks - previous.Blocks; blocks != 1 {
			out[flags] |= blocksFlag
			out = codec.AppendNumber(out, blocks)
		}
		if run.IsHeading {
			out[flags] |= headingFlag
		}
		if run.Opens {
			out[flags] |= opensFlag
			out = binary.LittleEndian.AppendUint16(out, run.Digest)
		}
		if run.Part.IsLabel() {
			out = codec.AppendNumber(out, run.Telling)
		}
		if previous = run; run.Part == LinkText {
			out = codec.AppendNumber(out, run.Times)
		}
	}
	return out
}

// Read reads what Append wrote, reusing the outline's memory.
func (o *Outline) Read(data []byte) {
	c := codec.Cursor(data)
	o.TitleEnd, o.Words, o.Linked, o.Runs = int32(c.Number()), int32(c.Number()), int32(c.Number()), o.Runs[:0]
	var end, blocks, n int32
	for at := len(data) - len(c); at < len(data); {
		flags := data[at]
		run := Run{Part: Part(flags % Parts), IsHeading: flags&headingFlag != 0, Opens: flags&opensFlag != 0}
		n, at = codec.NumberAt(data, at+1)
		if end, n = end+n, 1; flags&blocksFlag != 0 {
			n, at = codec.NumberAt(data, at)
		}
		if blocks += n; run.Opens && at+1 < len(data) {
			run.Digest, at = binary.LittleEndian.Uint16(data[at:]), at+2
		}
		if run.Part.IsLabel() {
			if run.Telling, at = codec.NumberAt(data, at); run.Part == LinkText {
				run.Times, at = codec.NumberAt(data, at)
			}
		}
		run.End, run.Blocks = end, blocks
		o.Runs = append(o.Runs, run)
	}
}

// SketchSize is the number of samples in a Card's sketch.
const SketchSize = 32

// A Card is what tells a page's twins, with no need to read the page.
type Card struct {
	Name      uint32           // a digest of its file's name
	Title     uint32           // of its own title, or 0 if it has none
	Words     uint32           // of its own
	Secondary bool             // it calls another page of the same name canonical
	Sketch    [SketchSize]byte // samples of its wording; pages share them as they share their text
}

// CardSize is the bytes that a Card takes.
const CardSize = 3*4 + 1 + SketchSize

// Append writes the card.
func (c *Card) Append(out []byte) []byte {
	for _, number := range []uint32{c.Name, c.Title, c.Words} {
		out = binary.LittleEndian.AppendUint32(out, number)
	}
	secondary := byte(0)
	if c.Secondary {
		secondary = 1
	}
	return append(append(out, secondary), c.Sketch[:]...)
}

// ReadCard reads what Append wrote.
func ReadCard(data []byte) Card {
	le := binary.LittleEndian
	return Card{le.Uint32(data), le.Uint32(data[4:]), le.Uint32(data[8:]), data[12] != 0, [SketchSize]byte(data[13:])}
}
