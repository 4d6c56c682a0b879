package postings

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"websearch/internal/index/codec"
)

// A Cursor reads a list, a page or a block at a time. It is large, so keep it and Reset it.
type Cursor struct {
	list     *List
	skips    []byte
	blocks   int // where they begin
	mentions int // likewise, if there are several blocks

	// For the block that is open.
	block, lastPage int
	size            int // its number of pages
	bits            bitReader
	gaps            column
	pages           [BlockSize]int32 // as far as gaps has been read
	at              int              // the page that the cursor is on
	counts, total   uint             // where the bit for each mention is, and their number
	counted         int              // pages, and
	before          uint             // how many mentions they have
	fields          sparse
	widths          fieldWidths

	hasMentions bool // the next two are open
	positions   column
	forms       sparse
}

// Reset turns the cursor to the start of a list.
func (c *Cursor) Reset(l *List) {
	c.list, c.skips, c.blocks = l, nil, l.start
	c.block, c.lastPage = -1, -1
	if l.Pages > BlockSize {
		skips := l.start + 1 + len(l.Bounds())
		c.skips = l.read(skips, skipSize*c.Blocks())
		c.blocks = skips + len(c.skips)
		c.mentions = c.blocks + c.endsBefore(c.Blocks(), 0)
	}
}

// Blocks returns the number of blocks.
func (c *Cursor) Blocks() int { return (c.list.Pages + BlockSize - 1) / BlockSize }

// LastPage returns a page that none in a block is above, and that all in later blocks are.
func (c *Cursor) LastPage(block int) int {
	if block < 0 {
		return -1
	}
	if c.skips == nil {
		return MaxPages
	}
	return int(binary.LittleEndian.Uint16(c.skips[skipSize*block:]))
}

// endsBefore returns where the pages (0) or the mentions (1) of the blocks before this one end.
func (c *Cursor) endsBefore(block, which int) int {
	if block == 0 {
		return 0
	}
	return codec.OffsetAt(c.skips[skipSize*(block-1)+2:], which)
}

// part returns the pages (0) or the mentions (1) of one of several blocks, and the padding after them.
func (c *Cursor) part(block, which, begin int) codec.Cursor {
	start := c.endsBefore(block, which)
	return c.list.read(begin+start, c.endsBefore(block+1, which)-start+Padding)
}

// Bounds returns the bounds of a block.
func (c *Cursor) Bounds(block int) Bounds {
	if c.skips == nil {
		return nil
	}
	data := c.part(block, 0, c.blocks)
	return data.Bytes()
}

func (c *Cursor) open(block int) {
	var data codec.Cursor
	if c.skips == nil {
		data = c.list.read(c.blocks, c.list.end-c.blocks+Padding)
	} else {
		data = c.part(block, 0, c.blocks)
		data.Bytes()
	}
	c.block, c.lastPage, c.size = block, c.LastPage(block), min(c.list.Pages-block*BlockSize, BlockSize)
	c.at, c.counted, c.before, c.hasMentions = 0, 0, 0, false
	c.bits = bitReader{data: data}
	c.gaps.open(&c.bits, uint(c.size))
	c.total = c.bits.number() + uint(c.size)
	c.counts = c.bits.take(c.total)
	c.fields.open(&c.bits, uint(c.size))
	for i := 0; i < len(c.widths)-1 && c.fields.data != nil; i++ {
		c.widths[i] = uint8(c.bits.number())
	}
}

// readPages reads the block's pages as far as the first that is not below one, and returns all that it has read.
func (c *Cursor) readPages(goal int32) []int32 {
	read, last := int(c.gaps.passed), int32(c.LastPage(c.block-1))
	if read > 0 {
		last = c.pages[read-1]
	}
	return c.pages[:read+c.gaps.addUp(c.pages[read:c.size], last, 1, goal)]
}

// Pages turns to the start of a block, and returns its pages.
func (c *Cursor) Pages(block int) []int32 {
	c.open(block)
	return c.readPages(MaxPages)
}

// AllCounts writes the counts of those pages.
func (c *Cursor) AllCounts(counts *[BlockSize]Counts) {
	var totals [BlockSize]uint32
	data, place, end := c.bits.data, c.counts, c.counts
	word := wordAt(data, place)
	for i := range totals[:c.size] {
		for word == 0 {
			place += wordBits
			word = wordAt(data, place)
		}
		start := end
		end = place + uint(bits.TrailingZeros64(word)) + 1
		word &= word - 1
		totals[i], counts[i] = uint32(end-start), CountsOf(Body, end-start)
	}
	n := uint(0)
	for first := uint(0); first < uint(c.size); first += wordBits {
		for flags := c.fields.flagsAt(first, uint(c.size)-first); flags != 0; flags &= flags - 1 {
			i := (first + uint(bits.TrailingZeros64(flags))) % BlockSize
			counts[i] = c.widths.unpack(c.fields.value(n), uint(totals[i]))
			n++
		}
	}
}

// Seek turns to a page, and reports whether the list has it. Pages must be sought in ascending order.
func (c *Cursor) Seek(page int) bool {
	if page > c.lastPage {
		block := c.block + 1
		for rest := c.skips[min(skipSize*block, len(c.skips)):]; len(rest) >= skipSize && page > int(binary.LittleEndian.Uint16(rest)); block++ {
			rest = rest[skipSize:]
		}
		if block == c.Blocks() {
			return false
		}
		c.open(block)
	}
	goal, read := int32(page), int(c.gaps.passed)
	if read == 0 || c.pages[read-1] < goal {
		c.at = len(c.readPages(goal)) - 1
	}
	for c.at < read-1 && c.pages[c.at] < goal {
		c.at++
	}
	return c.pages[c.at] == goal
}

// own returns which of the block's mentions are those of the page that Seek found.
func (c *Cursor) own() (first, count uint) {
	start := afterOnes(c.bits.data, c.counts+c.before, uint(c.at-c.counted))
	c.counted, c.before = c.at, start-c.counts
	if word := wordAt(c.bits.data, start); word != 0 {
		return c.before, uint(bits.TrailingZeros64(word)) + 1
	}
	return c.before, afterOnes(c.bits.data, start, 1) - start
}

// Counts returns the counts of the page that Seek found.
func (c *Cursor) Counts() Counts {
	_, total := c.own()
	if c.fields.flagsAt(uint(c.at), 1) == 0 {
		return CountsOf(Body, total)
	}
	return c.widths.unpack(c.fields.value(c.fields.flaggedBefore(uint(c.at))), total)
}

func (c *Cursor) openMentions() {
	if c.hasMentions {
		return
	}
	r := c.bits
	if c.skips != nil {
		r = bitReader{data: c.part(c.block, 1, c.mentions)}
	}
	c.positions.open(&r, c.total)
	c.forms.open(&r, c.total)
	c.hasMentions = true
}

// AllMentions is a limit that no page reaches.
const AllMentions = math.MaxInt32

// AppendPositions appends the positions of the first mentions in the page that Seek found: up to
// a number of them, and none after the first that has reached a goal.
func (c *Cursor) AppendPositions(positions []int32, limit int, goal int32) []int32 {
	c.openMentions()
	first, count := c.own()
	limit = min(limit, int(count))
	positions = slices.Grow(positions, limit)
	c.positions.turnTo(first)
	added := c.positions.addUp(positions[len(positions):][:limit], 0, 0, max(goal, 1))
	return positions[:len(positions)+added]
}

// AppendForms appends the numbers of the forms of that page's first mentions, up to a limit.
func (c *Cursor) AppendForms(forms []uint16, limit int) []uint16 {
	c.openMentions()
	first, count := c.own()
	count = min(count, uint(limit))
	forms = append(forms, make([]uint16, count)...)
	own := forms[len(forms)-int(count):]
	for done := uint(0); done < count; done += wordBits {
		flags := c.forms.flagsAt(first+done, count-done)
		if flags == 0 {
			continue
		}
		for n := c.forms.flaggedBefore(first + done); flags != 0; flags &= flags - 1 {
			own[done+uint(bits.TrailingZeros64(flags))] = uint16(c.forms.value(n) + 1)
			n++
		}
	}
	return forms
}
