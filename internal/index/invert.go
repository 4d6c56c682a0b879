package index

import (
	"encoding/binary"
	"slices"
	"strings"

	"websearch/internal/analyze"
	"websearch/internal/extract"
)

// An inverter turns pages into postings. Each page's postings are appended to one log; when all
// pages are in, the size of every term's list is known, and one pass deals the log out into
// place. No term has a growing buffer of its own.
type inverter struct {
	lang     string
	splitter analyze.Splitter
	table    termTable
	terms    []termState
	stems    []string // filled in when first needed
	log      []byte   // for each posting: term id (4 bytes), page (2), body, boost, positions

	// For the current page.
	reader      BlockReader
	blocks      []extract.Block
	seen        []int32
	occurrences []occurrence
	gaps        []byte
}

type termState struct {
	pages, faint, positionBytes int32

	// For the current page.
	first, last int32 // occurrences; first is 0 until the term is seen
	body, boost float32
}

type occurrence struct{ position, next int32 }

// newInverter makes room for about size bytes of text, which saves copying as it grows.
func newInverter(lang string, size int) *inverter {
	terms := size/200 + 16
	return &inverter{lang: lang, terms: make([]termState, 0, terms), stems: make([]string, 0, terms), log: make([]byte, 0, size)}
}

func (v *inverter) id(key []byte) int32 {
	id := v.table.id(key)
	if int(id) == len(v.terms) {
		v.terms, v.stems = append(v.terms, termState{}), append(v.stems, "")
	}
	return id
}

func (v *inverter) stem(id int32) string {
	if v.stems[id] == "" {
		v.stems[id] = analyze.Stem(v.lang, v.table.keys[id])
	}
	return v.stems[id]
}

func (v *inverter) occur(id, position int32, body, boost float32) {
	term, at := &v.terms[id], int32(len(v.occurrences))
	v.occurrences = append(v.occurrences, occurrence{position: position})
	if term.first == 0 {
		term.first, v.seen = at, append(v.seen, id)
	} else {
		v.occurrences[term.last].next = at
	}
	term.last = at
	term.body += body
	term.boost += boost
}

// addField adds a field's words from position start on, and returns the positions that they take.
func (v *inverter) addField(field Field, start int) int {
	tokens, words := v.splitter.Split(field.Text)
	wholeBody, wholeBoost := field.Weigh(analyze.Word, words)
	isName := field.IsName(words)
	var digest uint64
	for _, token := range tokens {
		id, body, boost := v.id(v.splitter.Term(token)), wholeBody, wholeBoost
		if token.Kind != analyze.Word {
			body, boost = field.Weigh(token.Kind, words)
		}
		v.occur(id, int32(start)+token.Position, body, boost)
		if isName && token.TakesPosition() {
			digest += NameDigest(v.table.keys[id], v.stem(id))
		}
	}
	if digest != 0 {
		v.occur(v.id([]byte(NameKey(digest))), 0, 0, field.Boost) // nothing reads a name's position
	}
	return words
}

// addPage logs a page's postings, and returns its layout and its number of words.
func (v *inverter) addPage(number int, page Page, boilerplate Boilerplate) (layout Layout, length int) {
	v.seen, v.occurrences = v.seen[:0], append(v.occurrences[:0], occurrence{})
	title, _, _ := page.Text.Head()
	position := 0
	for _, field := range TitleFields(Title(title, page.URL), boilerplate) {
		position += v.addField(field, position)
	}
	position = max(position+1, TitleEnd)

	layout = NewLayout(position)
	blocks := v.reader.appendAll(v.blocks[:0], page.Text)
	v.blocks = blocks
	for i, block := range blocks {
		field := BlockField(block, boilerplate)
		words := v.addField(field, position)
		if field.Body > 0 {
			length += words
		}
		if i+1 == len(blocks) || !blocks[i+1].Continued {
			words++ // a gap, so that no phrase runs from one block into the next
		}
		layout, position = layout.Append(block.Kind, field.Body == 0, words), position+words
	}
	for _, link := range page.LinkTexts {
		position += v.addField(link.Field(), position) + 1
	}
	v.logPage(number)
	return layout, length
}

func (v *inverter) logPage(number int) {
	for _, id := range v.seen {
		term := &v.terms[id]
		v.log = binary.LittleEndian.AppendUint16(appendOffset(v.log, int(id)), uint16(number))
		v.log = append(v.log, byte(NewWeight(term.body)), byte(NewWeight(term.boost)))
		before := len(v.log)
		v.logPositions(v.occurrences[term.first])
		term.positionBytes += int32(len(v.log) - before)
		term.pages++
		if term.body == 0 && term.boost == 0 {
			term.faint++
		}
		term.first, term.body, term.boost = 0, 0, 0
	}
}

// logPositions writes a chain of occurrences as Postings describes.
func (v *inverter) logPositions(o occurrence) {
	if o.next == 0 {
		v.log = appendNumber(v.log, int(o.position)<<1|1)
		return
	}
	v.gaps = appendNumber(v.gaps[:0], int(o.position))
	for o.next != 0 {
		next := v.occurrences[o.next]
		v.gaps, o = appendNumber(v.gaps, int(next.position-o.position)), next
	}
	v.log = append(appendNumber(v.log, len(v.gaps)<<1), v.gaps...)
}

// finish returns the postings section, which will start at offset, and its dictionary.
func (v *inverter) finish(offset int) ([]byte, *termWriter) {
	type entry struct {
		key string
		id  int32 // -1 for a form
	}
	entries := make([]entry, 0, len(v.table.keys)*5/4)
	for id, key := range v.table.keys {
		entries = append(entries, entry{key, int32(id)})
		if stem := v.stem(int32(id)); stem != key {
			entries = append(entries, entry{formMark + stem + "\x00" + key, -1})
		}
	}
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.key, b.key) })

	type place struct{ start, pages, filled, positions int32 }
	places := make([]place, len(v.terms))
	dictionary, size := &termWriter{}, 0
	for _, e := range entries {
		term := Term{offset: offset + size}
		if e.id >= 0 {
			state := v.terms[e.id]
			term.pages, term.faint = int(state.pages), int(state.faint)
			columns := 4*term.pages + marksSize(term.pages)
			term.size = columns + int(state.positionBytes)
			places[e.id] = place{start: int32(size), pages: state.pages, positions: int32(size + columns)}
		}
		dictionary.add(e.key, term)
		size += term.size
	}

	postings := make([]byte, size)
	for at := 0; at < len(v.log); {
		end := skipPositions(v.log, at+8)
		head, positions := v.log[at:at+8], v.log[at+8:end]
		at = end
		p := &places[offsetAt(head, 0)]
		list, n, i := postings[p.start:], int(p.pages), int(p.filled)
		list[2*i], list[2*i+1], list[2*n+i], list[3*n+i] = head[4], head[5], head[6], head[7]
		if i > 0 && i%pagesPerMark == 0 {
			mark := int(p.positions-p.start) - 4*n - marksSize(n)
			binary.LittleEndian.PutUint32(list[4*n+4*(i/pagesPerMark-1):], uint32(mark))
		}
		p.positions += int32(copy(postings[p.positions:], positions))
		p.filled++
	}
	return postings, dictionary
}
