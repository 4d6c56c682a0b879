package rank

import (
	"math"
	"math/bits"
	"slices"

	"websearch/internal/analyze"
	"websearch/internal/index/postings"
	"websearch/internal/query"
)

// Stats describe a whole index.
type Stats struct {
	Pages     int
	Words     float64         // the sum of the pages' postings.Length
	Languages map[string]int  // the pages in each
	Sources   map[string]Size // by location
}

// A Size is that of one source.
type Size struct {
	Pages int
	Words float64
}

// A Query is the clauses that score, with their weights.
type Query struct {
	Clauses []Clause

	// Masks with a bit for each clause.
	asked   uint64 // the words that a page should have: not small, and not extra evidence
	typed   uint64 // those of them that some page has
	content uint64 // those of these that are not numbers
	inRow   uint64 // the typed and small words that have a weight, whose order is rewarded
	signed  uint64 // the flags and tags that some page has
	naming  uint64 // the words that name a source

	sourceNames sourceNames

	words   int // as typed, but for the names of sources
	weights [signalCount]float32

	usualLength float32
	rarest      float32 // the weight of a word that one page has
	norms       [256]float32
}

// A Clause is a clause and its weight.
type Clause struct {
	query.Clause
	Weight float32 // if it is 0, its mentions need not be looked for
	Small  bool    // a word such as "how" in a query that has others: no page is found for it alone
	Found  bool    // some page has it

	StemOnly bool // see Having
}

// Having says how common a clause is.
type Having struct {
	postings.Census      // of the whole index
	Found           bool // a page that may be a result has it anywhere
	StemOnly        bool // pages have only words that are far from it, though they share its stem

	BySource map[string]postings.Census // of each source that has it; needed only if there are several
}

// NewQuery weighs clauses, none of which is an exclusion.
func NewQuery(clauses []query.Clause, having []Having, stats Stats) *Query {
	small := smallWords(clauses, stats)
	names := findSourceNames(clauses, having, small, stats)
	size := names.size(stats)
	q := &Query{
		Clauses:     make([]Clause, len(clauses)),
		sourceNames: names,
		naming:      names.clauses(),
		words:       typedWords(clauses),
		usualLength: float32(max(size.Words, 1) / float64(max(size.Pages, 1))),
		rarest:      weigh(size.Pages, postings.Census{Pages: 1, Repeating: 1}),
	}
	for n, c := range clauses {
		h := &having[n]
		weight := names.weigh(h, stats)
		if q.naming>>n&1 != 0 {
			weight = sourceName * weigh(stats.Pages, h.Census)
		}
		q.add(n, Clause{Clause: c, Weight: weight, Small: small>>n&1 != 0, Found: h.Found, StemOnly: h.StemOnly})
	}
	q.words -= bits.OnesCount64(q.naming)
	shortness := min(1, shortQuery/float32(max(q.words, 1)))
	for i, w := range signalWeights {
		q.weights[i] = w.long + float32(shortness*(w.short-w.long))
	}
	for length := range q.norms {
		q.norms[length] = findCurve.norm(postings.Length(length).Words(), q.usualLength)
	}
	return q
}

// add puts a clause in its place and in the masks, with less weight if it is small or minor.
func (q *Query) add(n int, c Clause) {
	bit := uint64(1) << n
	switch {
	case c.Small && q.words > shortQuery:
		c.Weight = 0
	case c.Small:
		c.Weight *= smallWord
	case c.Minor && q.words == 1:
		c.Weight = minorAlone * min(c.Weight, q.weightAround(&c.Clause))
	case c.Minor:
		c.Weight = minorClause * min(c.Weight, q.weightAround(&c.Clause))
	case c.Role != query.Optional:
		q.asked |= bit
	}
	q.Clauses[n] = c
	if !c.Found || c.Weight == 0 {
		return
	}
	q.typed |= q.asked & bit
	if c.Term == "" || !analyze.IsNumber(c.Term) {
		q.content |= q.asked & bit
	}
	if c.IsTyped() {
		q.inRow |= bit
	}
	if c.Signed {
		q.signed |= bit
	}
}

// weightAround returns the weight of the typed word that a minor clause lies in, which comes before it.
func (q *Query) weightAround(minor *query.Clause) float32 {
	for i := range q.Clauses {
		if c := &q.Clauses[i]; c.Found && c.IsTyped() && c.Start <= minor.Start && minor.End <= c.End {
			return c.Weight
		}
	}
	return q.rarest
}

// Met adds, to a mask of the clauses that a page has, the words that it has in compound nouns.
func (q *Query) Met(has uint64) uint64 {
	for n := range q.Clauses {
		if compound := &q.Clauses[n]; compound.Compound && has>>n&1 != 0 {
			has |= 1 << slices.IndexFunc(q.Clauses, func(c Clause) bool { return c.Start == compound.Start && c.Stemmed && c.IsTyped() })
		}
	}
	return has
}

// RequireAll returns the clauses with each typed word that is not small as one that a page must have.
func RequireAll(clauses []query.Clause, stats Stats) []query.Clause {
	small := smallWords(clauses, stats)
	clauses = slices.Clone(clauses)
	for n := range clauses {
		if c := &clauses[n]; c.Role == query.Wanted && !c.Minor && small>>n&1 == 0 {
			c.Role = query.Required
		}
	}
	return clauses
}

func typedWords(clauses []query.Clause) (words int) {
	for _, c := range clauses {
		if c.IsTyped() {
			words++
		}
	}
	return words
}

// Weightless marks the clauses that NewQuery gives no weight, however common they are.
func Weightless(clauses []query.Clause, stats Stats) uint64 {
	if typedWords(clauses) <= shortQuery {
		return 0
	}
	return smallWords(clauses, stats)
}

// weigh returns a word's weight: BM25's rarity, and more for a word that pages tend to repeat.
// They repeat what they are about, and use "available" or "various" once.
func weigh(pages int, census postings.Census) float32 {
	having := float64(census.Pages - census.InFrame)
	if having == 0 {
		having = float64(pages) // it is only in frames
	}
	rarity := math.Log(1 + (float64(pages)-having+0.5)/(having+0.5))
	burst := (float64(census.Repeating) + burstPrior*usualBurst) / (having + burstPrior)
	return float32(rarity * (1 + float64(burstiness*(burst-usualBurst))))
}

// smallWords marks the small words of whichever language of the index has most in the query.
// A query of nothing but small words, such as "to be", is about those words.
func smallWords(clauses []query.Clause, stats Stats) (small uint64) {
	most, mostLang := 0, ""
	for lang, pages := range stats.Languages {
		var marked uint64
		count, others := 0, 0
		for n, c := range clauses {
			if c.Role == query.Wanted && c.Stemmed && !c.Prefix && !c.Minor && analyze.IsSmallWord(lang, c.Term) {
				marked |= 1 << n
				count++
			} else if c.IsTyped() {
				others++
			}
		}
		if others > 0 && float64(pages) >= languageShare*float64(stats.Pages) && (count > most || count == most && lang < mostLang) {
			small, most, mostLang = marked, count, lang
		}
	}
	return small
}

// FindWeight returns a clause's weight in finding candidates.
func (c *Clause) FindWeight() float32 { return c.Weight * float32(c.Count) }

// Fit returns the share of a clause's FindWeight that a page earns. It grows with every count,
// and with the body's count for the page's length, as a postings.Bound needs.
func (q *Query) Fit(counts postings.Counts, length postings.Length) float32 {
	labels := float32(findTitle*float32(counts.In(postings.Title))) + float32(findHeading*float32(counts.In(postings.Heading))) +
		float32(findLink*float32(counts.In(postings.Link)))
	return findCurve.saturate(float32(float32(counts.In(postings.Body))*q.norms[length]) + labels + frameFrequency)
}

// BestFit returns a Fit that no page under some bounds is above.
func (q *Query) BestFit(bounds postings.Bounds) float32 {
	if bounds.Len() == 0 {
		return 1
	}
	var best float32
	for i := range bounds.Len() {
		bound := bounds.At(i)
		best = max(best, q.Fit(bound.Counts, bound.Length))
	}
	const rounding = 1.0001
	return best * rounding
}
