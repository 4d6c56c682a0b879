package postings

import (
	"encoding/binary"
	"slices"

	"websearch/internal/index/codec"
)

// An encoder writes lists, reusing its memory from one to the next.
type encoder struct {
	lengths []Length

	out, blocks, mentions, skips, scratch []byte
	bits                                  bitWriter
	census                                Census
	bounds                                boundSet

	// For the current block.
	gaps, ends, positions []uint32 // ends has the number of each page's last mention
	fielded, formed       []uint32 // the pages that are not all body, and the mentions that are not of the first form
	others                []Counts
	forms, values         []uint64
	blockBounds           boundSet
}

func (e *encoder) encode(stem string, forms []Form, mentions []uint64) []byte {
	if !slices.IsSorted(mentions) { // an identifier comes after its parts, and stands before them
		slices.Sort(mentions)
	}
	e.blocks, e.mentions, e.skips = e.blocks[:0], e.mentions[:0], e.skips[:0]
	e.census, e.bounds = Census{}, boundSet{}
	for previous := -1; len(mentions) > 0; {
		page := int(mentions[0] >> pageShift)
		e.gaps = append(e.gaps, uint32(page-previous-1))
		previous = page
		mentions = e.addPage(page, mentions)
		if len(e.gaps) == BlockSize || len(mentions) == 0 {
			e.endBlock(page, e.census.Pages > BlockSize || len(mentions) > 0)
		}
	}

	e.out = e.appendHead(e.out[:0], stem, forms)
	if e.census.Pages > BlockSize {
		e.out = append(e.bounds.appendTo(e.out), e.skips...)
	}
	e.out = append(append(e.out, e.blocks...), e.mentions...)
	return e.out
}

func (e *encoder) appendHead(out []byte, stem string, forms []Form) []byte {
	head := e.census.Pages << flagBits
	if e.census.InFrame > 0 {
		head |= hasFrame
	}
	if len(forms) > 1 || forms[0] != (Form{Spelling: stem}) {
		head |= hasForms
	}
	if e.census.Repeating > 0 {
		head |= hasRepeats
	}
	out = codec.AppendNumber(out, head)
	for _, count := range [...]int{e.census.InFrame, e.census.Repeating} {
		if count > 0 && e.census.Pages > 1 {
			out = codec.AppendNumber(out, count)
		}
	}
	if head&hasForms == 0 {
		return out
	}
	e.scratch = e.scratch[:0]
	for _, form := range forms {
		e.scratch = appendForm(e.scratch, stem, form)
	}
	return codec.AppendString(out, e.scratch)
}

// addPage adds the first mentions, which are in a page, and returns the rest.
func (e *encoder) addPage(page int, mentions []uint64) []uint64 {
	var inField [1 << fieldBits]uint32
	var previous uint32
	positions, total := e.positions, 0
	for ; total < len(mentions) && int(mentions[total]>>pageShift) == page; total++ {
		m := mentions[total]
		inField[m&(1<<fieldBits-1)]++
		if form := m >> formShift & (1<<formBits - 1); form > 0 {
			e.formed, e.forms = append(e.formed, uint32(len(positions))), append(e.forms, form-1)
		}
		position := uint32(m >> positionShift & (1<<positionBits - 1))
		positions = append(positions, position-previous)
		previous = position
	}
	e.positions = positions
	counts := CountsOf(Body, uint(total))
	if int(inField[Body]) < total {
		e.fielded = append(e.fielded, uint32(len(e.ends)))
		counts = 0
		for field := range Field(fields) {
			counts |= CountsOf(field, uint(inField[field]))
		}
		e.others = append(e.others, counts.stored())
	}
	e.ends = append(e.ends, uint32(len(positions)-1))
	e.census.Add(counts, 1)
	e.blockBounds.add(counts, e.lengths[page].Words()/float32(counts.In(Body)))
	return mentions[total:]
}

func (e *encoder) endBlock(lastPage int, oneOfMany bool) {
	w, pages, mentions := &e.bits, len(e.gaps), len(e.positions)
	w.reset()
	w.column(e.gaps)
	w.number(uint(mentions - pages))
	counts := w.take(uint(mentions))
	for _, end := range e.ends {
		setOne(w.room, counts+uint(end))
	}
	e.writeFields(pages)
	if oneOfMany {
		e.blocks = append(e.blockBounds.appendTo(e.blocks), w.bytes()...)
		w.reset()
		for _, class := range e.blockBounds {
			if class.used {
				e.bounds.add(class.counts, class.wordsPerMention)
			}
		}
	}
	w.column(e.positions)
	w.sparse(mentions, e.formed, e.forms)
	e.mentions = append(e.mentions, w.bytes()...)

	e.skips = binary.LittleEndian.AppendUint16(e.skips, uint16(lastPage))
	e.skips = codec.AppendOffset(codec.AppendOffset(e.skips, len(e.blocks)), len(e.mentions))
	e.gaps, e.ends, e.positions, e.blockBounds = e.gaps[:0], e.ends[:0], e.positions[:0], boundSet{}
	e.fielded, e.others, e.formed, e.forms = e.fielded[:0], e.others[:0], e.formed[:0], e.forms[:0]
}

func (e *encoder) writeFields(pages int) {
	widths := widthsFor(e.others)
	e.values = e.values[:0]
	for _, others := range e.others {
		e.values = append(e.values, widths.pack(others))
	}
	e.bits.sparse(pages, e.fielded, e.values)
	for i := 0; i < len(widths)-1 && len(e.others) > 0; i++ {
		e.bits.number(uint(widths[i]))
	}
}

// A boundSet has a bound for each choice of title, heading and link. One bound for all pages would
// join one page's title to another's links, and promise more than any real page has.
type boundSet [8]struct {
	used            bool
	counts          Counts
	wordsPerMention float32
}

func (s *boundSet) add(counts Counts, wordsPerMention float32) {
	class := &s[min(counts.In(Title), 1)|min(counts.In(Heading), 1)<<1|min(counts.In(Link), 1)<<2]
	if !class.used || wordsPerMention < class.wordsPerMention {
		class.used, class.wordsPerMention = true, wordsPerMention
	}
	if counts == Counts(counts.In(Body)) { // as most are, and then so is their class
		class.counts = max(Counts(class.counts.In(Body)), counts)
	} else {
		class.counts = class.counts.Combine(counts, func(a, b uint) uint { return max(a, b) })
	}
}

func (s *boundSet) appendTo(out []byte) []byte {
	size := len(out)
	out = append(out, 0)
	for _, class := range s {
		if class.used {
			var length Length
			if class.counts.In(Body) > 0 {
				length = NewLength(class.wordsPerMention * float32(class.counts.In(Body)))
			}
			out = append(binary.LittleEndian.AppendUint32(out, uint32(class.counts)), byte(length))
			out[size] += boundSize
		}
	}
	return out
}
