package postings

import (
	"cmp"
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
	stepBits      = 2
	farStep       = 1<<stepBits - 1 // the position itself is the next entry
	idShift       = stepBits + fieldBits
	spellingShift = idShift + 1
)

// A Builder turns pages into lists. It only logs each mention, in four bytes; when all pages are
// in, the size of every list is known, and one pass deals the log out into place. No stem has a
// growing buffer of its own.
type Builder struct {
	spellings spellingTable
	mentions  []uint32 // for each form's id: twice its spelling's, plus one for a part
	log       []uint32
	waiting   []lookup // mentions whose entries lack their ids
	pageEnds  []int
	lengths   []Length
	position  int32
}

// NewBuilder makes room for about this many mentions, which saves copying as it grows.
func NewBuilder(mentions int) *Builder {
	const mentionsPerSpelling = 64 // or fewer, in real text
	b := &Builder{log: make([]uint32, 0, mentions), waiting: make([]lookup, 0, lookupsAtOnce)}
	b.spellings.reserve(mentions / mentionsPerSpelling)
	return b
}

// Add adds a mention to the current page. The spelling has 1 to 255 bytes.
func (b *Builder) Add(field Field, spelling []byte, part bool, position int32) {
	entry := uint32(field) << stepBits
	if part {
		entry |= 1 << idShift
	}
	if len(spelling) > headBytes {
		entry |= uint32(b.spellings.id(spelling)) << spellingShift
	} else {
		b.waiting = append(b.waiting, lookup{})
		b.waiting[len(b.waiting)-1].set(spelling, len(b.log))
	}
	if step := uint32(position - b.position); step < farStep {
		b.log = append(b.log, entry|step)
	} else {
		b.log = append(b.log, entry|farStep, uint32(position))
	}
	b.position = position
	if len(b.waiting) == cap(b.waiting) {
		b.lookUp()
	}
}

// lookUp writes the ids of the waiting spellings into the log.
func (b *Builder) lookUp() {
	b.spellings.numberAll(b.waiting)
	for i := range b.waiting {
		b.log[b.waiting[i].place] |= uint32(b.waiting[i].id) << spellingShift
	}
	b.waiting = b.waiting[:0]
}

// count counts the mentions of each form.
func (b *Builder) count() {
	mentions, log := make([]uint32, 2*len(b.spellings.keys)), b.log
	for at := 0; at < len(log); at++ {
		mentions[log[at]>>idShift]++
		if log[at]&farStep == farStep {
			at++
		}
	}
	b.mentions = mentions
}

// EndPage ends the current page.
func (b *Builder) EndPage(length Length) {
	b.pageEnds, b.lengths = append(b.pageEnds, len(b.log)), append(b.lengths, length)
}

// Finish passes each stem to emit, in order, with its list, whose bytes are then reused.
func (b *Builder) Finish(stemOf func(spelling string) string, emit func(stem string, list []byte)) {
	b.lookUp()
	b.count()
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

// formsByStem puts the commonest form of each stem first.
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
		return cmp.Or(cmp.Compare(b.mentions[y.id], b.mentions[x.id]), cmp.Compare(x.id, y.id))
	})
	return forms
}
