package index

import (
	"encoding/binary"
	"slices"

	"websearch/internal/index/codec"
)

// A Part says what a run of a page's words is. Saved indexes hold these numbers.
type Part uint8

// The parts of a page. The first seven, and Folder, come before its blocks.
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
	Frame       Part = 13 // a menu, a header or a footer
	Quoted      Part = 14 // what a reply repeats of an earlier message, and a message's recipients
	Folder      Part = 15 // the name of a folder that it is in

	Parts = 16
)

// IsLabel reports whether a part names something, and is counted word for word.
func (p Part) IsLabel() bool {
	const labels = 1<<Title | 1<<Alias | 1<<FileName | 1<<Folder | 1<<Keyword | 1<<LinkText | 1<<Heading | 1<<Term | 1<<RowLabel
	return labels>>p&1 != 0
}

// A Run is some neighbouring positions of a page that have the same Part.
type Run struct {
	Part       Part
	IsHeading  bool
	IsRepeated bool   // its source has it on page after page, like "Description" in a manual
	Opens      bool   // a section begins with it
	Digest     uint16 // of the words of the section that it opens

	Start, End         int32 // its positions
	FromBlock, ToBlock int32 // its blocks
	ContentWords       int32 // of a label, its words that are neither small nor numbers
	Times              int32 // of a LinkText, the pages that use it
}

// An Outline lets a page be scored, and its best passage found, without inflating any text.
//
// On disk it is TitleEnd, Words and Linked; a string with the runs before the first section; a
// string with each section's number of positions and its size, doubled, plus one if it has a
// heading; and the sections. A section is its digest, its first block, and its runs. A run is a
// byte with its part and flags, its number of positions, its number of blocks unless that is one,
// and whichever of ContentWords and Times it has.
type Outline struct {
	Head
	Runs []Run
}

// A Head is what an outline says of its page as a whole.
type Head struct {
	TitleEnd int32 // the position after the title
	Words    int32 // of its own
	Linked   int32 // of those, how many are the text of links, or short entries that lead to one
}

const (
	headingFlag = Parts << iota
	blocksFlag
	repeatedFlag
)

// Append writes the outline.
func (o *Outline) Append(out []byte) []byte {
	out = codec.AppendNumber(codec.AppendNumber(codec.AppendNumber(out, o.TitleEnd), o.Words), o.Linked)
	var table, sections []byte
	for runs := o.Runs; len(runs) > 0; {
		count, first, before := 1, runs[0], len(sections)
		for count < len(runs) && !runs[count].Opens {
			count++
		}
		if !first.Opens {
			out, runs = codec.AppendString(out, appendRuns(nil, runs[:count])), runs[count:]
			continue
		}
		sections = codec.AppendNumber(binary.LittleEndian.AppendUint16(sections, first.Digest), first.FromBlock)
		sections = appendRuns(sections, runs[:count])
		size := 2 * (len(sections) - before)
		if slices.ContainsFunc(runs[:count], func(run Run) bool { return run.IsHeading }) {
			size++
		}
		table, runs = codec.AppendNumber(codec.AppendNumber(table, runs[count-1].End-first.Start), size), runs[count:]
	}
	return append(codec.AppendString(out, table), sections...)
}

func appendRuns(out []byte, runs []Run) []byte {
	for _, run := range runs {
		flags := len(out)
		out = codec.AppendNumber(append(out, byte(run.Part)), run.End-run.Start)
		if blocks := run.ToBlock - run.FromBlock; blocks != 1 {
			out[flags] |= blocksFlag
			out = codec.AppendNumber(out, blocks)
		}
		if run.IsHeading {
			out[flags] |= headingFlag
		}
		if run.IsRepeated {
			out[flags] |= repeatedFlag
		}
		if run.Part.IsLabel() {
			out = codec.AppendNumber(out, run.ContentWords)
		}
		if run.Part == LinkText {
			out = codec.AppendNumber(out, run.Times)
		}
	}
	return out
}

// Read reads all that Append wrote, reusing the outline's memory.
func (o *Outline) Read(data []byte) {
	var reader OutlineReader
	reader.Read(data)
	o.Head, o.Runs = reader.Head, append(o.Runs[:0], reader.Names...)
	for i := range reader.Sections {
		o.Runs = reader.AppendRuns(o.Runs, i)
	}
}

// An OutlineReader is an outline whose sections are read only when asked for. A long page has thousands of
// runs, and a query's words are in few of them.
type OutlineReader struct {
	Head
	Names    []Run // those before the first section
	Sections []Section

	data []byte
}

// A Section is a place in an OutlineReader.
type Section struct {
	Start, End int32 // its positions
	HasHeading bool
	from, to   int32 // bytes
}

// Read reads what Outline.Append wrote, reusing the reader's memory.
func (s *OutlineReader) Read(data []byte) {
	c := codec.Cursor(data)
	s.Head = Head{int32(c.Number()), int32(c.Number()), int32(c.Number())}
	s.Names = readRuns(s.Names[:0], c.Bytes(), 0, 0)
	table := c.Bytes()
	s.data, s.Sections = c, slices.Grow(s.Sections[:0], len(table)/2)
	var end, to, positions, size int32
	if len(s.Names) > 0 {
		end = s.Names[len(s.Names)-1].End
	}
	sections, n := s.Sections[:cap(s.Sections)], 0
	for at := 0; at < len(table) && n < len(sections); n++ {
		positions, at = codec.NumberAt(table, at)
		size, at = codec.NumberAt(table, at)
		section := &sections[n]
		section.Start, section.End, section.HasHeading, section.from, section.to = end, end+positions, size&1 != 0, to, to+int32(uint32(size)>>1)
		if end, to = section.End, section.to; uint(to) > uint(len(c)) {
			panic(codec.Malformed{})
		}
	}
	s.Sections = sections[:n]
}

// AppendRuns appends the runs of a section.
func (s *OutlineReader) AppendRuns(runs []Run, section int) []Run {
	place, first := &s.Sections[section], len(runs)
	c := codec.Cursor(s.data[place.from:place.to])
	digest, block := binary.LittleEndian.Uint16(c.Take(2)), c.Number()
	if runs = readRuns(runs, c, place.Start, int32(block)); len(runs) == first || runs[len(runs)-1].End != place.End {
		panic(codec.Malformed{})
	}
	runs[first].Opens, runs[first].Digest = true, digest
	return runs
}

func readRuns(runs []Run, data []byte, start, block int32) []Run {
	for at := 0; at < len(data); {
		runs = append(runs, Run{})
		run, flags := &runs[len(runs)-1], data[at] // filled in place, which is twice as fast as a copy
		run.Part, run.IsHeading = Part(flags%Parts), flags&headingFlag != 0
		run.IsRepeated = flags&repeatedFlag != 0
		positions, blocks := int32(0), int32(1)
		if positions, at = codec.NumberAt(data, at+1); flags&blocksFlag != 0 {
			blocks, at = codec.NumberAt(data, at)
		}
		if run.Part.IsLabel() {
			if run.ContentWords, at = codec.NumberAt(data, at); run.Part == LinkText {
				run.Times, at = codec.NumberAt(data, at)
			}
		}
		run.Start, run.End, run.FromBlock, run.ToBlock = start, start+positions, block, block+blocks
		start, block = run.End, run.ToBlock
	}
	return runs
}
