// Package rank holds every weight and formula, and the one walk from a document to its terms.
// An index stores no weight, so any number in this file can change with no rebuild.
// docs/ranking.md says what each is for, and how they were chosen.
package rank

import "websearch/internal/index"

// Depth is how many of the best candidates are scored in full.
var Depth = 60

// MostMentions is how many of a word's mentions are read in a page. More would add nothing.
const MostMentions = 2048

// A curve is BM25's pair of constants: how slowly more mentions stop counting, and how much a
// long text is held to account for its length.
type curve struct{ k, b float32 }

// Candidates are found by one BM25F over the counts in the postings.
var (
	findCurve = curve{k: 1.6, b: 0.6}

	findTitle, findHeading, findLink float32 = 6, 3, 4
)

// The full score looks at a page in three ways.
var (
	// What the page is about. Its labels need room above the body's counts, and a long page of a
	// manual is long for covering much, not for padding.
	topicCurve = curve{k: 3, b: 0.35}
	// How well its text as a whole answers.
	textCurve = curve{k: 1.2, b: 0.75}
	// How well its best section does, with the title added.
	sectionCurve = curve{k: 1.2, b: 0.5}
)

// What one mention is worth in each of those three, by where it stands. A label's worth for the
// topic is that of one with two words, and falls as it grows.
var worth = [index.Parts]struct{ topic, text, section float32 }{
	index.Title:       {12, 3, 1},
	index.Alias:       {12, 3, 1},
	index.FileName:    {4, 1, 0},
	index.Keyword:     {10, 2, 0},
	index.LinkText:    {24, 1, 0},
	index.MenuLink:    {1, 0, 0},
	index.Description: {1, 1, 0},
	index.Heading:     {10, 2, 2},
	index.Term:        {5, 1, 2},
	index.RowLabel:    {3, 1, 1},
	index.Prose:       {1, 1, 1},
	index.Code:        {0.5, 0.5, 0.5}, // examples repeat names without explaining them
	index.LinkList:    {0.3, 0.3, 0.1}, // a table of contents is about other pages
}

// The signals of the full score. Each lies between 0 and the weight of the query's words.
const (
	topic      = iota
	text       // see the curves above
	section    //
	exact      // the topic, counting only the words as they were typed
	named      // a label has the query's words and no others
	titled     // the title has the query's words, and few others
	inTitle    // the title has them
	inLead     // the title or the first words of prose have them
	neighbours // neighbours in the query are neighbours in the page
	near
	second
	cited
	signals
)

var signalWeights = [signals]float32{topic: 1, text: 0.8, section: 1.2, exact: 0.45, named: 0.6, titled: 0.3, inTitle: 0.3, inLead: 0.4, neighbours: 0.7}

var (
	// smallWord is for "how" and "I", which are rare in a manual but say nothing.
	smallWord float32 = 0.25
	// unsigned is for a page that has the words of a flag or a tag, and not the flag or tag itself.
	unsigned float32 = 0.2
	citedK   float32 = 10
	// partOfName is for the "flush" in flush_all.
	partOfName float32 = 0.4
	// indexPage is for the text of a page that is mostly links, as a back-of-book index is.
	indexPage float32 = 0.3
	// secondary is for a page that calls another of its name canonical.
	secondary float32 = 0.7
	// lacking is what a page loses for lacking one word of two. It fades as the query grows.
	lacking float32 = 0.6

	// labelB is BM25's b for a label.
	labelB float32 = 0.75
	// leadWords is how many words of prose introduce a page.
	leadWords int32 = 30
	// usualSection is the length, in words, that a section is measured against.
	usualSection float32 = 80
)

// shortQuery is the most words of a query that names a thing, as "group by" does, and does not
// ask a question. Its small words count, and a page is held to all of it.
const shortQuery = 3

// faint stands for any number of mentions in a page's frame: found, but after all others.
const faint = 1.0 / 256

// The conversions below keep arm64 from fusing a multiply and an add, so every machine ranks alike.

// saturate makes each further mention count for less. The result is below 1.
func (c curve) saturate(frequency float32) float32 { return frequency / (frequency + c.k) }

// norm is what a mention is multiplied by in a text of some length.
func (c curve) norm(length, usual float32) float32 { return 1 / (1 - c.b + float32(c.b*length/usual)) }
