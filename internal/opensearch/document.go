package opensearch

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"

	"websearch/internal/build"
	"websearch/internal/index"
	"websearch/internal/index/codec"
	"websearch/internal/index/postings"
	"websearch/internal/index/store"
	"websearch/internal/query"
	"websearch/internal/rank"
)

// A form is one spelling in a page, with its places there.
type form struct {
	spelling, word, stem string
	mentions             []byte // each rank.Mention, as a number
}

type mention struct {
	*form
	field    postings.Field
	position int32
}

// A pageWords is a rank.Sink for one page.
type pageWords struct {
	walker   *rank.Walker
	forms    map[string]*form
	mentions []mention
}

// Add implements rank.Sink.
func (p *pageWords) Add(field postings.Field, spelling []byte, part bool, position int32) {
	f := p.forms[string(spelling)]
	if f == nil {
		f = &form{spelling: string(spelling)}
		f.word, f.stem = p.walker.Stem(f.spelling)
		p.forms[f.spelling] = f
	}
	f.mentions = codec.AppendNumber(f.mentions, int(rank.NewMention(position, true, part)))
	p.mentions = append(p.mentions, mention{f, field, position})
}

// field writes some of the mentions, which must be in order, as a field of words.
func (p *pageWords) field(has func(mention) bool) string {
	var text []byte
	previous := int32(-1)
	for _, m := range p.mentions {
		switch {
		case !has(m):
			continue
		case m.position == previous:
			text = append(text, stacked...)
		case m.position == previous+1:
			text = append(text, ' ')
		default:
			text = append(text, " "+gap+" "...)
		}
		text, previous = append(text, m.word+stacked+stemMark+m.stem...), m.position
	}
	return string(text)
}

func (p *pageWords) repeated() (terms []string) {
	counts := map[string]int{}
	for _, m := range p.mentions {
		for _, term := range []string{m.word, stemMark + m.stem} {
			if m.field != postings.Link && m.field != postings.Frame {
				if counts[term]++; counts[term] == 2 {
					terms = append(terms, term)
				}
			}
		}
	}
	return terms
}

// document returns a page as it is published; see definition.
func document(id string, source *index.OpenSource, page build.Indexed) object {
	w := page.Walker
	words := &pageWords{walker: w, forms: map[string]*form{}}
	w.Walk(page.Page, words)
	slices.SortStableFunc(words.mentions, func(a, b mention) int { return cmp.Compare(a.position, b.position) })

	var mentions []byte
	var spellings, keys []string
	for f := range maps.Values(words.forms) {
		mentions = codec.AppendString(codec.AppendString(codec.AppendString(mentions, f.spelling), f.stem), f.mentions)
		spellings = append(spellings, f.word+" "+f.spelling)
	}
	for _, key := range append(page.Keys, index.AddressKey(page.URL)) {
		keys = append(keys, digest(key))
	}
	host, path := query.SplitURL(page.URL)
	d := object{
		"format": format, "length": postings.NewLength(float32(w.Outline.Words)).Words(), "updated": source.Updated.UnixMilli(),
		"id": id, "url": page.URL, "source": source.Location, "base_url": source.BaseURL, "lang": w.Lang, "type": page.Type,
		"face": hex.EncodeToString(w.Card.Append(page.ID[:])), "keys": keys, "address": host + " " + path,
		"titled": words.field(func(m mention) bool { return m.position < w.Outline.TitleEnd }), "repeated": words.repeated(), "spellings": spellings,
		"listed_as": []byte(w.Title), "outline": w.Outline.Append(nil), "mentions": mentions, "record": store.AppendRecord(nil, page.Packed),
	}
	for field, name := range fieldNames {
		d[name] = words.field(func(m mention) bool { return m.field == postings.Field(field) })
	}
	return d
}

// digest names texts of any length, which need not be UTF-8, in a way that JSON and the server keep.
func digest(texts ...string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", texts))
	return hex.EncodeToString(sum[:16])
}
