package opensearch

import (
	"cmp"
	"slices"

	"websearch/internal/analyze"
	"websearch/internal/doc"
	"websearch/internal/index"
	"websearch/internal/index/codec"
	"websearch/internal/index/store"
	"websearch/internal/query"
	"websearch/internal/rank"
)

// stored is what the cluster gives back of a page. Read it under index.Guard.
type stored struct {
	ID, Lang string
	ListedAs []byte       `json:"listed_as"` // its title, if that is not the document's own
	Outline  []byte       // see index.Outline
	Mentions codec.Cursor // three strings for each form: its spelling, stem and mentions
	Record   []byte       // see store.Record
}

func (s *stored) open() store.Record {
	return store.OpenRecord(codec.Of(s.Record), 0, len(s.Record), 0)
}

// listed gives a document the title that the page is listed under.
func (s *stored) listed(d *doc.Document) *doc.Document {
	d.Title = cmp.Or(string(s.ListedAs), d.Title)
	return d
}

// evidence finds the mentions of a query's clauses.
func (s *stored) evidence(q *rank.Query) *rank.Evidence {
	e := &rank.Evidence{Outline: s.Outline, Mentions: make([][]rank.Mention, len(q.Clauses))}
	var forms []form
	for rest := s.Mentions; len(rest) > 0; {
		spelling := string(rest.Bytes())
		forms = append(forms, form{spelling, analyze.Fold(spelling), string(rest.Bytes()), rest.Bytes()})
	}
	var outline index.Outline
	outline.Read(s.Outline)
	for n, c := range q.Clauses {
		if c.Weight > 0 {
			found := append(termMentions(forms, &c.Clause, analyze.Stem(s.Lang, c.Term)), sequenceStarts(forms, &c.Clause)...)
			e.Mentions[n] = rank.InScope(rank.FirstMentions(found), &outline, &c.Clause)
		}
	}
	return e
}

func termMentions(forms []form, c *query.Clause, stem string) (found []rank.Mention) {
	for _, f := range forms {
		if c.Term == "" || !c.Accepts(f.word) && (!c.Stemmed || f.stem != stem) {
			continue
		}
		for rest := codec.Cursor(f.mentions); len(rest) > 0; {
			found = append(found, rank.Mention(rest.Number())|rank.NewMention(0, f.spelling == c.Spelling, false))
		}
	}
	return found
}

func sequenceStarts(forms []form, c *query.Clause) (starts []rank.Mention) {
	for n, slot := range c.Sequence {
		fitting := map[rank.Mention]bool{}
		for _, m := range termMentions(forms, &query.Clause{Term: slot.Term}, "") {
			start := rank.SequenceMention(c).At(m.Position() - slot.Offset)
			if fitting[start] = true; n == 0 {
				starts = append(starts, start)
			}
		}
		if starts = slices.DeleteFunc(starts, func(start rank.Mention) bool { return !fitting[start] }); len(starts) == 0 {
			break
		}
	}
	return starts
}
