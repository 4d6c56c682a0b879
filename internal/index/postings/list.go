package postings

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"websearch/internal/index/codec"
)

// longestHead has room for the numbers that a list begins with.
const longestHead = 4 * binary.MaxVarintLen32

// A List is an open list. It includes deleted pages.
type List struct {
	Census

	read       codec.Section
	forms      []byte
	start, end int // of what follows the head
}

// Open reads the head of the list that has this place in a section.
func Open(read codec.Section, offset, size int) List {
	l := List{read: read, end: offset + size}
	c := codec.Cursor(read(offset, min(size, longestHead)))
	whole, head, formsSize := len(c), c.Number(), 0
	if l.Pages = head >> flagBits; head&hasFrame != 0 {
		l.InFrame = c.Number()
	}
	if head&hasRepeats != 0 {
		l.Repeating = c.Number()
	}
	if head&hasForms != 0 {
		formsSize = c.Number()
	}
	offset += whole - len(c)
	l.forms, l.start = read(offset, formsSize), offset+formsSize
	return l
}

// AppendForms appends the forms of the list's stem, in the order of their numbers.
func (l *List) AppendForms(forms []Form, stem string) []Form {
	if len(l.forms) == 0 {
		return append(forms, Form{Spelling: stem})
	}
	c := codec.Cursor(l.forms)
	for range c.Number() {
		code := c.Number()
		form := Form{stem[:min(code/2, len(stem))], code%2 == 1}
		if rest := c.Bytes(); len(rest) > 0 {
			form.Spelling += string(rest)
		}
		forms = append(forms, form)
	}
	return forms
}

// Bounds are the bounds of a block or a list. One that has a single block has none.
type Bounds []byte

// Len returns their number.
func (b Bounds) Len() int { return len(b) / boundSize }

// At returns one of them.
func (b Bounds) At(i int) Bound {
	b = b[i*boundSize:][:boundSize]
	return Bound{Counts{b[Body], b[Title], b[Heading], b[Link]}, Length(b[Frame])}
}

// Bounds returns the bounds of the whole list.
func (l *List) Bounds() Bounds {
	if l.Pages <= BlockSize {
		return nil
	}
	return l.read(l.start+1, int(l.read(l.start, 1)[0]))
}

// A Cursor reads a list a block at a time. It is large, so keep it and Reset it.
type Cursor struct {
	// For the block that was loaded.
	Pages  []uint16
	Counts [BlockSize]Counts

	list      *List
	formWidth uint
	skips     []byte
	blocks    int // where they begin
	positions int

	loaded, at         int // a block, and a place in it
	pages              [BlockSize]uint16
	codes              []byte
	totals             [BlockSize]uint32
	passed, passedBits int // the first pages of the block, and the bits that their positions take
	mentions           int // where the block's positions begin
}

// Reset turns the cursor to the start of a list.
func (c *Cursor) Reset(l *List) {
	c.list, c.Pages, c.loaded, c.skips, c.blocks, c.formWidth = l, nil, -1, nil, l.start, 0
	if len(l.forms) > 0 {
		count, _ := codec.NumberAt(l.forms, 0)
		c.formWidth = uint(bits.Len32(uint32(count - 1)))
	}
	if l.Pages > BlockSize {
		skips := l.start + 1 + len(l.Bounds())
		c.skips = l.read(skips, skipSize*c.Blocks())
		c.blocks = skips + len(c.skips)
		c.positions = c.blocks + c.endsBefore(c.Blocks(), 0)
	}
}

// Blocks returns the number of blocks.
func (c *Cursor) Blocks() int { return (c.list.Pages + BlockSize - 1) / BlockSize }

// LastPage returns a page that none in a block is above, and that all in later blocks are.
func (c *Cursor) LastPage(block int) int {
	if c.skips == nil {
		return MaxPages
	}
	return int(binary.LittleEndian.Uint16(c.skips[skipSize*block:]))
}

// endsBefore returns where the pages (0) or the positions (1) of the blocks before this one end.
func (c *Cursor) endsBefore(block, which int) int {
	if block == 0 {
		return 0
	}
	return codec.OffsetAt(c.skips[skipSize*(block-1)+2:], which)
}

// Bounds returns the bounds of a block.
func (c *Cursor) Bounds(block int) Bounds {
	if c.skips == nil {
		return nil
	}
	start := c.endsBefore(block, 0)
	data := codec.Cursor(c.list.read(c.blocks+start, c.endsBefore(block+1, 0)-start))
	return data.Bytes()
}

// Load reads a block's Pages and Counts.
func (c *Cursor) Load(block int) {
	count, page := min(c.list.Pages-block*BlockSize, BlockSize), -1
	var data codec.Cursor
	if c.skips == nil {
		const mostPerPage = 2 + 2 + fields*binary.MaxVarintLen32
		data = c.list.read(c.blocks, min(c.list.end-c.blocks, 1+count*mostPerPage))
	} else {
		start := c.endsBefore(block, 0)
		data = c.list.read(c.blocks+start, c.endsBefore(block+1, 0)-start)
		if data.Bytes(); block > 0 {
			page = c.LastPage(block - 1)
		}
	}
	whole, width := len(data), uint(data.Byte())
	c.Pages, c.loaded, c.at, c.passed, c.passedBits = c.pages[:count], block, 0, 0, 0
	gaps := data.Take((count*int(width) + 7) / 8)
	c.codes = data.Take(count)
	unpackPages(c.Pages, gaps, page, width)
	used := c.readCounts(data)
	if c.skips == nil {
		c.mentions = c.blocks + whole - len(data) + used
	} else {
		c.mentions = c.positions + c.endsBefore(block, 1)
	}
}

// unpackPages adds up gaps of some width, from a page on.
func unpackPages(pages []uint16, gaps []byte, page int, width uint) {
	var pending uint64
	have, mask := uint(0), uint64(1)<<(width&31)-1
	for i := range pages {
		if have < width {
			if len(gaps) >= 4 {
				pending, have, gaps = pending|uint64(binary.LittleEndian.Uint32(gaps))<<(have&31), have+32, gaps[4:]
			} else {
				for ; len(gaps) > 0; gaps = gaps[1:] {
					pending, have = pending|uint64(gaps[0])<<(have&63), have+8
				}
			}
		}
		page += int(pending&mask) + 1
		pages[i], pending, have = uint16(page), pending>>(width&31), have-width
	}
}

// readCounts fills in the loaded block's Counts, and returns how much of data they took.
func (c *Cursor) readCounts(data []byte) (at int) {
	// Listing the exceptions first, with no branch, spares the processor a wrong guess for each.
	var exceptions [BlockSize + 1]uint8
	found := 0
	for i, code := range c.codes {
		total := code & mostInCode
		c.Counts[i%BlockSize], c.totals[i%BlockSize] = Counts{total}, uint32(total)
		exceptions[found] = uint8(i)
		found += int(total-1) >> 7
	}
	for _, i := range exceptions[:found] {
		var body, mask, count int32
		body, at = codec.NumberAt(data, at)
		mask, at = codec.NumberAt(data, at)
		counts := &c.Counts[i%BlockSize]
		for c.totals[i%BlockSize] = uint32(body); mask != 0; mask &= mask - 1 {
			count, at = codec.NumberAt(data, at)
			counts[bits.TrailingZeros32(uint32(mask))%len(counts)], body = uint8(min(count, math.MaxUint8)), body-count
		}
		counts[Body] = uint8(min(body, math.MaxUint8))
	}
	return at
}

// Seek returns a page's place in Pages, after loading its block, and whether the list has it.
// Pages must be sought in ascending order.
func (c *Cursor) Seek(page int) (i int, found bool) {
	if c.loaded < 0 || page > c.LastPage(c.loaded) {
		block := c.loaded + 1
		for block < c.Blocks() && page > c.LastPage(block) {
			block++
		}
		if block == c.Blocks() {
			return 0, false
		}
		c.Load(block)
	}
	for i = c.at; i < len(c.Pages) && int(c.Pages[i]) < page; {
		i++
	}
	c.at = i
	return i, i < len(c.Pages) && int(c.Pages[i]) == page
}

// AllMentions is a limit that no page reaches.
const AllMentions = math.MaxInt32

// bitsBefore returns where the positions of Pages[i] begin among the block's.
func (c *Cursor) bitsBefore(i int) int {
	if i < c.passed {
		c.passed, c.passedBits = 0, 0
	}
	sum := c.passedBits
	for n, code := range c.codes[c.passed:i] {
		sum += int(c.totals[(c.passed+n)%BlockSize]) * (int(gapWidths[code>>4]) + int(c.formWidth))
	}
	c.passed, c.passedBits = i, sum
	return sum
}

// AppendMentions appends the first mentions in Pages[i], up to a limit.
func (c *Cursor) AppendMentions(mentions []Mention, i, limit int) []Mention {
	count, width := min(int(c.totals[i]), limit), uint(gapWidths[c.codes[i]>>4])+c.formWidth
	start := c.bitsBefore(i)
	bit := uint(start % 8)
	data := c.list.read(c.mentions+start/8, int(bit+uint(count)*width)/8+Padding)
	mentions = slices.Grow(mentions, count)
	added := mentions[len(mentions) : len(mentions)+count]
	mask, formWidth, position := uint64(1)<<(width&63)-1, c.formWidth&31, int32(0)
	for n := range added {
		value := binary.LittleEndian.Uint64(data[bit/8:]) >> (bit % 8) & mask
		position += int32(value >> formWidth)
		added[n], bit = Mention{position, int32(value & (1<<formWidth - 1))}, bit+width
	}
	return mentions[:len(mentions)+count]
}
