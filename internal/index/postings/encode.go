package postings

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"websearch/internal/index/codec"
)

// An encoder writes lists, reusing its memory from one to the next.
type encoder struct {
	lengths []Length

	out, blocks, skips, scratch []byte
	positions                   bitWriter
	formWidth                   uint
	census                      Census
	bounds                      boundSet

	// For the current block.
	gaps          []uint16
	codes, counts []byte
	blockBounds   boundSet
}

func (e *encoder) encode(stem string, forms []Form, mentions []uint64) []byte {
	if !slices.IsSorted(mentions) { // an identifier comes after its parts, and stands before them
		slices.Sort(mentions)
	}
	e.blocks, e.skips, e.positions.out = e.blocks[:0], e.skips[:0], e.positions.out[:0]
	e.formWidth, e.census, e.bounds = uint(bits.Len(uint(len(forms)-1))), Census{}, boundSet{}
	for previous := -1; len(mentions) > 0; {
		page, n := int(mentions[0]>>pageShift), 1
		for n < len(mentions) && int(mentions[n]>>pageShift) == page {
			n++
		}
		e.gaps = append(e.gaps, uint16(page-previous-1))
		e.addPage(page, mentions[:n])
		if previous, mentions = page, mentions[n:]; len(e.gaps) == BlockSize || len(mentions) == 0 {
			e.endBlock(page, e.census.Pages > BlockSize || len(mentions) > 0)
		}
	}

	e.out = e.appendHead(e.out[:0], stem, forms)
	if e.census.Pages > BlockSize {
		e.out = append(e.bounds.appendTo(e.out), e.skips...)
	}
	e.out = append(append(e.out, e.blocks...), e.positions.out...)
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
		if count > 0 {
			out = codec.AppendNumber(out, count)
		}
	}
	if head&hasForms == 0 {
		return out
	}
	// A form is twice the bytes that it shares with the stem, plus one for a part, and the rest of it.
	e.scratch = codec.AppendNumber(e.scratch[:0], len(forms))
	for _, form := range forms {
		shared := codec.SharedPrefix(stem, form.Spelling)
		code := 2 * shared
		if form.Part {
			code++
		}
		e.scratch = codec.AppendString(codec.AppendNumber(e.scratch, code), form.Spelling[shared:])
	}
	return codec.AppendString(out, e.scratch)
}

func positionOf(mention uint64) uint64 { return mention >> positionShift & (1<<positionBits - 1) }

func (e *encoder) addPage(page int, mentions []uint64) {
	var inField [1 << fieldBits]int
	var allGaps, previous uint64
	for _, m := range mentions {
		inField[m&(1<<fieldBits-1)]++
		allGaps, previous = allGaps|(positionOf(m)-previous), positionOf(m)
	}
	widest, choice := bits.Len64(allGaps), 0
	for choice = min(max(widest-int(gapWidths[0]), 0), 12); int(gapWidths[choice]) < widest; {
		choice++
	}
	previous = 0
	for _, m := range mentions {
		e.positions.write((positionOf(m)-previous)<<e.formWidth|m>>formShift&(1<<formBits-1), uint(gapWidths[choice])+e.formWidth)
		previous = positionOf(m)
	}

	var counts Counts
	if total := len(mentions); total == inField[Body] && total <= mostInCode {
		e.codes, counts[Body] = append(e.codes, byte(choice<<4|total)), uint8(total)
	} else {
		e.codes, e.counts = append(e.codes, byte(choice<<4)), append(codec.AppendNumber(e.counts, total), 0)
		mask := len(e.counts) - 1
		for field, count := range inField[:fields] {
			if counts[field] = uint8(min(count, math.MaxUint8)); count > 0 && Field(field) != Body {
				e.counts[mask] |= 1 << field
				e.counts = codec.AppendNumber(e.counts, count)
			}
		}
	}
	e.census.Add(counts, 1)
	e.blockBounds.add(counts, e.lengths[page].Words()/float32(counts[Body]))
}

func (e *encoder) endBlock(lastPage int, oneOfMany bool) {
	if oneOfMany {
		e.blocks = e.blockBounds.appendTo(e.blocks)
		for _, class := range e.blockBounds {
			if class.used {
				e.bounds.add(class.counts, class.wordsPerMention)
			}
		}
	}
	width := uint(bits.Len16(slices.Max(e.gaps)))
	gaps := bitWriter{out: append(e.blocks, byte(width))}
	for _, gap := range e.gaps {
		gaps.write(uint64(gap), width)
	}
	gaps.flush()
	e.positions.flush()
	e.blocks = append(append(gaps.out, e.codes...), e.counts...)
	e.skips = binary.LittleEndian.AppendUint16(e.skips, uint16(lastPage))
	e.skips = codec.AppendOffset(codec.AppendOffset(e.skips, len(e.blocks)), len(e.positions.out))
	e.gaps, e.codes, e.counts, e.blockBounds = e.gaps[:0], e.codes[:0], e.counts[:0], boundSet{}
}

// A boundSet has a bound for each choice of title, heading and link. One bound for all pages would
// join one page's title to another's links, and promise more than any real page has.
type boundSet [8]struct {
	used            bool
	counts          Counts
	wordsPerMention float32
}

func (s *boundSet) add(counts Counts, wordsPerMention float32) {
	class := &s[min(counts[Title], 1)|min(counts[Heading], 1)<<1|min(counts[Link], 1)<<2]
	if !class.used || wordsPerMention < class.wordsPerMention {
		class.used, class.wordsPerMention = true, wordsPerMention
	}
	for field := range Frame {
		class.counts[field] = max(class.counts[field], counts[field])
	}
}

func (s *boundSet) appendTo(out []byte) []byte {
	size := len(out)
	out = append(out, 0)
	for _, class := range s {
		if class.used {
			var length Length
			if class.counts[Body] > 0 {
				length = NewLength(class.wordsPerMention * float32(class.counts[Body]))
			}
			out = append(append(out, class.counts[:Frame]...), byte(length))
			out[size] += boundSize
		}
	}
	return out
}

// A bitWriter packs numbers of up to 56 bits, the lowest bit first.
type bitWriter struct {
	out     []byte
	pending uint64
	count   uint // of pending bits, below 8
}

func (w *bitWriter) write(value uint64, width uint) {
	w.pending, w.count = w.pending|value<<w.count, w.count+width
	whole := w.count / 8
	w.out = binary.LittleEndian.AppendUint64(w.out, w.pending)[:len(w.out)+int(whole)]
	w.pending, w.count = w.pending>>(8*whole), w.count%8
}

func (w *bitWriter) flush() { w.write(0, -w.count%8) }
