package opensearch

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"math"
	"strconv"

	"websearch/internal/analyze"
	"websearch/internal/index"
	"websearch/internal/index/codec"
	"websearch/internal/index/postings"
	"websearch/internal/index/store"
	"websearch/internal/rank"
	"websearch/internal/search/duplicate"
	"websearch/internal/walk"
)

// inverted is what a segment's lists say of one page.
type inverted struct {
	forms []form
	stems []counted
}

type counted struct {
	stem   string
	counts postings.Counts
	forms  []form
}

// invert reads all the lists of a segment, for its pages from one number up to another.
func invert(segment *index.Segment, from, to int) []inverted {
	pages := make([]inverted, to-from)
	for i := range pages {
		const bytesPerForm, mostReserved = 24, 4096
		room := min(segment.PackedSize(from+i)/bytesPerForm, mostReserved)
		pages[i] = inverted{make([]form, 0, room), make([]counted, 0, room)}
	}
	var cursor postings.Cursor
	var spelled []postings.Form
	var positions []int32
	var numbers []uint16
	for stem, list := range segment.Lists {
		cursor.Reset(list)
		spelled = spelled[:0]
		for block := 0; block < cursor.Blocks() && (block == 0 || cursor.LastPage(block-1) < to); block++ {
			if cursor.LastPage(block) < from {
				continue
			}
			for _, page := range cursor.Pages(block) {
				if int(page) < from || int(page) >= to || !cursor.Seek(int(page)) {
					continue
				}
				if len(spelled) == 0 {
					spelled = list.AppendForms(spelled, stem)
				}
				positions = cursor.AppendPositions(positions[:0], postings.AllMentions, math.MaxInt32)
				numbers = cursor.AppendForms(numbers[:0], len(positions))
				pages[int(page)-from].add(stem, cursor.Counts(), spelled, positions, numbers)
			}
		}
	}
	return pages
}

// add takes the positions of a stem and their forms' numbers, and overwrites them.
func (p *inverted) add(stem string, counts postings.Counts, spelled []postings.Form, positions []int32, numbers []uint16) {
	first := len(p.forms)
	for len(numbers) > 0 {
		number := numbers[0]
		own := spelled[min(int(number), len(spelled)-1)]
		f := form{stem: stem, word: analyze.Fold(own.Spelling), spelling: own.Spelling, part: own.Part}
		others, previous := 0, int32(0)
		for i, position := range positions {
			if numbers[i] != number {
				positions[others], numbers[others] = position, numbers[i]
				others++
				continue
			}
			f.gaps = codec.AppendNumber(f.gaps, position-previous)
			previous = position
		}
		p.forms = append(p.forms, f)
		positions, numbers = positions[:others], numbers[:others]
	}
	p.stems = append(p.stems, counted{stem, counts, p.forms[first:]})
}

// document returns a page as it is published; see definition. Call it under index.Guard.
func (w *window) document(number int, words *inverted) (*page, object) {
	segment, record := w.segment, w.segment.Record(number)
	p := &page{source: w.source.Location, lang: segment.Lang, title: string(segment.Title(number)), entries: segment.Entries(nil, number)}
	p.Profile = duplicate.Profile{URL: segment.URL(number), Type: segment.Type(number), Fingerprint: segment.Fingerprint(number)}
	p.ID, _ = segment.Identity(number)
	p.id = p.URL + " " + p.source + " " + digest(w.publisher, string(p.ID[:]))
	p.keys = index.DocumentKeys(record.Fields)
	p.untitled = record.Fields.Title == ""

	var keys, spellings []string
	var entries []object
	for key := range p.eachKey {
		keys = append(keys, digest(key))
	}
	for i := range p.entries {
		entries = append(entries, entryDocument(&p.entries[i]))
	}
	for _, f := range words.forms {
		if f.spelling != f.word {
			spellings = append(spellings, stemTerm(anyMark, p.lang, f.stem)+" "+f.word+" "+f.spelling)
		}
	}
	length := postings.Length(segment.Lengths()[number])
	d := object{
		"format": format, "analysis": p.lang + " " + segment.Analysis, "length": length.Words(),
		"id": p.id, "source": p.source, "base_url": w.source.BaseURL, "updated": w.source.Updated.UnixMilli(), "lang": p.lang,
		"keys": keys, "digests": p.Digests(), "entries": entries, "shared": len(entries) > 1, "untitled": p.untitled, "spellings": spellings,
		"page": p.encode(), "outline": segment.Outline(number), "forward": encodeForward(words.forms), "record": store.AppendRecord(nil, record.Packed()),
	}
	var outline index.Outline
	outline.Read(segment.Outline(number))
	isOwn := p.addWords(d, words.forms, &outline)
	d["stems"] = p.stemsField(words.stems, isOwn, w.weights, length)
	return p, d
}

// A wordField is a field of words that is being written.
type wordField struct {
	text []byte
	next int32 // the position that follows its last word
}

func (f *wordField) add(word string, position int32) {
	switch {
	case position < f.next:
		f.text = append(bytes.TrimSuffix(f.text, []byte(stacked)), stacked...)
		f.text = append(append(f.text, word...), stacked...)
	case position == f.next:
		f.text = append(append(f.text, ' '), word...)
	default:
		f.text = append(append(f.text, " "+gap+" "...), word...)
	}
	f.next = position + 1
}

// addWords adds the fields of words to a document, and returns which positions NOT looks at. Of a
// page with several entries those are not their names, since a name leaves out only its own entry.
func (p *page) addWords(d object, forms []form, outline *index.Outline) (isOwn []bool) {
	type link struct{ form, next int32 }
	end := outline.Runs[len(outline.Runs)-1].End
	first, links := make([]int32, end), make([]link, 1, end+end/4+1) // a list of forms for each position
	for i := range forms {
		for position := range forms[i].positions {
			links = append(links, link{int32(i), first[position]})
			first[position] = int32(len(links) - 1)
		}
	}
	var own, other, labels, title wordField
	own.text = make([]byte, 0, 6*len(links))
	isOwn = make([]bool, end)
	for _, run := range outline.Runs {
		field := &other
		if walk.IsOwn(outline, run.Start) && (len(p.entries) == 1 || !walk.IsName(outline, run.Start, p.untitled)) {
			field = &own
		}
		isLabel := run.Part.IsLabel() && !run.IsRepeated && run.Part != index.RowLabel
		for position := run.Start; position < run.End; position++ {
			isOwn[position] = field == &own
			for at := first[position]; at > 0; at = links[at].next {
				f := &forms[links[at].form]
				field.add(f.word, position)
				if isLabel {
					labels.add(f.word, position)
				}
				if position < outline.TitleEnd {
					title.add(f.word, position)
					title.add(stemTerm(anyMark, p.lang, f.stem), position)
				}
			}
		}
	}
	d["own"], d["other"], d["labels"], d["title"] = string(own.text), string(other.text), string(labels.text), string(title.text)
	return isOwn
}

// stemsField lists each stem once with its fit, and again for each mark that it has.
func (p *page) stemsField(stems []counted, isOwn []bool, weights *rank.Query, length postings.Length) string {
	var text []byte
	add := func(mark, stem string) {
		text = append(text, ' ')
		text = append(text, stemTerm(mark, p.lang, stem)...)
	}
	for _, s := range stems {
		add(anyMark, s.stem)
		fit := math.Ceil(fitScale * float64(weights.Fit(s.counts, length)))
		text = strconv.AppendInt(append(text, stacked...), int64(fit), 10)
		var census postings.Census
		census.Add(s.counts, 1)
		if census.InFrame > 0 {
			add(frameMark, s.stem)
		}
		if census.Repeating > 0 {
			add(repeatedMark, s.stem)
		}
		if !anyAt(s.forms, isOwn) {
			add(otherMark, s.stem)
		}
	}
	return string(text)
}

func anyAt(forms []form, wanted []bool) bool {
	for i := range forms {
		for position := range forms[i].positions {
			if wanted[position] {
				return true
			}
		}
	}
	return false
}

// digest names texts of any length, which need not be UTF-8, in a way that JSON and the server keep.
func digest(texts ...string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", texts))
	return hex.EncodeToString(sum[:16])
}
