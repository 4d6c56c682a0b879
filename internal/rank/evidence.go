package rank

import (
	"slices"

	"websearch/internal/index"
	"websearch/internal/query"
	"websearch/internal/walk"
)

// A Mention is a place where a page has a clause. Mentions sort by position, and there the best first.
type Mention uint32

const (
	otherForm = 1 << iota
	inName
	mentionShift = iota
)

// NewMention returns a mention that is, or is not, spelled as typed and a part of a longer name.
func NewMention(position int32, asTyped, part bool) Mention {
	m := Mention(position) << mentionShift
	if !asTyped {
		m |= otherForm
	}
	if part {
		m |= inName
	}
	return m
}

// At returns a mention of the same kind at another position.
func (m Mention) At(position int32) Mention {
	return Mention(position)<<mentionShift | m&(otherForm|inName)
}

// Position returns where the mention begins.
func (m Mention) Position() int32 { return int32(m >> mentionShift) }

// isExactlyAt reports whether a mention is a whole word, spelled as typed, at a position.
func (m Mention) isExactlyAt(position int32) bool { return m == Mention(0).At(position) }

// SequenceMention returns the kind of mention that a clause's words in a row are. Beside an
// identifier they are weaker evidence.
func SequenceMention(c *query.Clause) Mention { return NewMention(0, c.Term == "", c.Term != "") }

// FirstMentions puts mentions in order, keeps the best at each position, and cuts them to MostMentions.
func FirstMentions(mentions []Mention) []Mention {
	for i := 1; i < len(mentions); i++ {
		if mentions[i].Position() <= mentions[i-1].Position() { // seldom, for one list
			slices.Sort(mentions)
			mentions = slices.CompactFunc(mentions, func(a, b Mention) bool { return a.Position() == b.Position() })
			break
		}
	}
	return mentions[:min(len(mentions), MostMentions)]
}

// InScope returns the mentions that count for a clause. A menu, or another page's link, is no
// reason to leave a page out.
func InScope(mentions []Mention, outline *index.Outline, c *query.Clause) []Mention {
	return slices.DeleteFunc(mentions, func(m Mention) bool {
		if c.Title {
			return m.Position() >= outline.TitleEnd
		}
		return c.Role == query.Excluded && !walk.IsOwn(outline, m.Position())
	})
}

// Evidence is all that a page is scored by.
type Evidence struct {
	Outline   []byte      // see index.Outline
	Mentions  [][]Mention // for each clause, in order, one for a position, up to MostMentions
	Secondary bool
	Lang      string
	Source    string // its location
}

// A Verdict is what a Scorer makes of a page.
type Verdict struct {
	Score float32
	Has   uint64 // a bit for each clause
	// Section is a digest of its best section, which another page that repeats it shares. It is 0
	// if there is none, or if the query is the page's name.
	Section       uint32
	InDescription bool // some clause is
	TitleHasAll   bool // of the typed words

	hasRival     bool // another section is nearly as good as the best
	bestSection  int  // or -1, if only the page's names or frame match
	askedHeading int  // the block of the heading there that is the query, or -1
	titleHasAny  bool // of the typed words
}

// Shared returns the score of a page whose best section other pages have too, word for word.
func (v Verdict) Shared() float32 {
	if v.titleHasAny {
		return v.Score
	}
	return v.Score * sharedSection
}

// Lacks marks the typed clauses that a page does not have, those that no page has among them.
func (q *Query) Lacks(v Verdict) uint64 { return q.asked &^ q.Met(v.Has) }
