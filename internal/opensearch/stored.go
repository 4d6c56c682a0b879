package opensearch

import (
	"cmp"
	"slices"

	"websearch/internal/analyze"
	"websearch/internal/doc"
	"websearch/internal/index/codec"
	"websearch/internal/index/postings"
	"websearch/internal/index/store"
	"websearch/internal/query"
	"websearch/internal/rank"
	"websearch/internal/walk"
)

// stored is what the cluster keeps of a page: all that it takes to walk the page again.
type stored struct {
	Record    []byte // see store.Record
	Lang      string
	Entries   []doc.Entry
	LinkTexts []walk.LinkText
	Repeats   []walk.Repeat // the part of its source's boilerplate that it has
}

// open walks a stored page, and returns it with the title that it is listed under. Call it under index.Guard.
func (s *stored) open() (*doc.Document, *walked) {
	d := store.OpenRecord(codec.Of(s.Record), 0, len(s.Record), 0).Packed().Unpack()
	w := walkPage(&walk.Walker{Lang: s.Lang, Boilerplate: walk.NewBoilerplate(s.Repeats)},
		walk.Page{Document: d, Entries: s.Entries, LinkTexts: s.LinkTexts})
	d.Title = cmp.Or(w.Title, d.Title)
	return d, w
}

// A form is one spelling of a word.
type form struct{ spelling, word, stem string }

type mention struct {
	*form
	position int32
	field    postings.Field
	part     bool
}

// walked is the words of one page.
type walked struct {
	*walk.Walker
	forms    map[string]*form
	mentions []mention // by position
}

func walkPage(walker *walk.Walker, page walk.Page) *walked {
	w := &walked{Walker: walker, forms: map[string]*form{}}
	walker.Walk(page, w)
	slices.SortStableFunc(w.mentions, func(a, b mention) int { return cmp.Compare(a.position, b.position) })
	return w
}

// Add implements walk.Sink.
func (w *walked) Add(field postings.Field, spelling []byte, part bool, position int32) {
	f := w.forms[string(spelling)]
	if f == nil {
		f = &form{spelling: string(spelling)}
		f.word, f.stem = w.Stem(f.spelling)
		w.forms[f.spelling] = f
	}
	w.mentions = append(w.mentions, mention{f, position, field, part})
}

// find returns the mentions of a clause, as rank.Evidence has them.
func (w *walked) find(c *query.Clause) (found []rank.Mention) {
	for way := range c.Ways {
		stem := analyze.Stem(w.Lang, way.Term)
		for _, m := range w.mentions {
			if way.Term != "" && (way.Accepts(w.Lang, m.word) || way.Stemmed && m.stem == stem) && way.AcceptsSpelling(m.spelling) {
				found = append(found, rank.NewMention(m.position, m.spelling == way.Spelling, m.part))
			}
			if len(way.Sequence) > 0 && m.word == way.Sequence[0].Term && w.linesUp(way.Sequence[1:], m.position) {
				found = append(found, rank.SequenceMention(way).At(m.position))
			}
		}
	}
	return rank.InScope(rank.FirstMentions(found), &w.Outline, c)
}

func (w *walked) linesUp(slots []query.Slot, start int32) bool {
	from := func(position int32) int {
		i, _ := slices.BinarySearchFunc(w.mentions, position, func(m mention, p int32) int { return cmp.Compare(m.position, p) })
		return i
	}
	for _, slot := range slots {
		there := w.mentions[from(start+slot.Offset):from(start+slot.Offset+1)]
		if !slices.ContainsFunc(there, func(m mention) bool { return m.word == slot.Term }) {
			return false
		}
	}
	return true
}
