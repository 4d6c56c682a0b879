package postings

import (
	"slices"
	"strings"
)

// A mention in memory is one number, which sorts by page and then by position.
const (
	fieldBits    = 3
	formBits     = 16
	positionBits = 29

	formShift     = fieldBits
	positionShift = formShift + formBits
	pageShift     = positionShift + positionBits
)

// An entry of the log is a form's id, a field, and how far the position has moved.
const (
	stepBits = 2
	farStep  = 1<<stepBits - 1 // the position itself is the next entry
	idShift  = stepBits + fieldBits
)

// A Builder turns pages into lists. It only logs each mention, in four bytes; when all pages are
// in, the size of every list is known, and one pass deals the log out into place. No stem has a
// growing buffer of its own.
type Builder struct {
	spellings spellingTable
	mentions  []uint32 // for each form's id: twice its spelling's, plus one for a part
	log       []uint32
	pageEnds  []int
	lengths   []Length
	position  int32
}

// NewBuilder makes room for about this many mentions, which saves copying as it grows.
func NewBuilder(mentions int) *Builder {
	const mentionsPerSpelling = 64 // or fewer, in real text
	b := &Builder{log: make([]uint32, 0, mentions)}
	b.spellings.reserve(mentions / mentionsPerSpelling)
	return b
}

// Add adds a mention to the current page. The spelling has 1 to 255 bytes.
func (b *Builder) Add(field Field, spelling []byte, part bool, position int32) {
	id := 2 * uint32(b.spellings.id(spelling))
	if int(id) == len(b.mentions) {
		b.mentions = append(b.mentions, 0, 0)
	}
	if part {
		id++
	}
	b.mentions[id]++
	entry := id<<idShift | uint32(field)<<stepBits
	if step := uint32(position - b.position); step < farStep {
		b.log = append(b.log, entry|step)
	} else {
		b.log = append(b.log, entry|farStep, uint32(position))
	}
	b.position = position
}

// EndPage ends the current page.
func (b *Builder) EndPage(length Length) {
	b.pageEnds, b.lengths = append(b.pageEnds, len(b.log)), append(b.lengths, length)
}

// Finish passes each stem to emit, in order, with its list, whose bytes are then reused.
func (b *Builder) Finish(stemOf func(spelling string) string, emit func(stem string, list []byte)) {
	b.spellings.slots = nil // what follows is the peak of a build's memory
	forms := b.formsByStem(stemOf)
	// Each form learns its stem's number and its own, and each stem where its mentions begin.
	type place struct{ stem, form uint32 }
	places := make([]place, len(b.mentions))
	var next, firstForm []uint32
	var total uint32
	for i, f := range forms {
		if i == 0 || f.stem != forms[i-1].stem {
			next, firstForm = append(next, total), append(firstForm, uint32(i))
		}
		stem := len(next) - 1
		places[f.id] = place{uint32(stem), min(uint32(i)-firstForm[stem], 1<<formBits-1)}
		total += b.mentions[f.id]
	}

	dealt := make([]uint64, total)
	at, position := 0, uint32(0)
	for page, end := range b.pageEnds {
		for ; at < end; at++ {
			entry := b.log[at]
			if step := entry & farStep; step == farStep {
				at++
				position = b.log[at]
			} else {
				position += step
			}
			p, field := places[entry>>idShift], entry>>stepBits&(1<<fieldBits-1)
			dealt[next[p.stem]] = uint64(page)<<pageShift | uint64(position)<<positionShift | uint64(p.form)<<formShift | uint64(field)
			next[p.stem]++
		}
	}
	b.log = nil

	firstForm = append(firstForm, uint32(len(forms)))
	e := encoder{lengths: b.lengths}
	var own []Form
	start := uint32(0)
	for n, end := range next {
		own = own[:0]
		for _, f := range forms[firstForm[n]:min(firstForm[n+1], firstForm[n]+1<<formBits)] {
			own = append(own, Form{b.spellings.keys[f.id/2], f.id%2 == 1})
		}
		stem := forms[firstForm[n]].stem
		emit(stem, e.encode(stem, own, dealt[start:end]))
		start = end
	}
}

type stemmedForm struct {
	head uint64 // the stem's first bytes, which settle most comparisons
	stem string
	id   uint32
}

func (b *Builder) formsByStem(stemOf func(string) string) []stemmedForm {
	forms := make([]stemmedForm, 0, len(b.spellings.keys)*5/4)
	for n, spelling := range b.spellings.keys {
		f := stemmedForm{stem: stemOf(spelling)}
		for i := range min(len(f.stem), 8) {
			f.head |= uint64(f.stem[i]) << (56 - 8*i)
		}
		for f.id = 2 * uint32(n); f.id < 2*uint32(n+1); f.id++ {
			if b.mentions[f.id] > 0 {
				forms = append(forms, f)
			}
		}
	}
	slices.SortFunc(forms, func(x, y stemmedForm) int {
		if x.head < y.head {
			return -1
		} else if x.head > y.head {
			return 1
		} else if order := strings.Compare(x.stem, y.stem); order != 0 {
			return order
		}
		return int(x.id) - int(y.id)
	})
	return forms
}
