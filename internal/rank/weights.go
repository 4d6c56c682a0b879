// Package rank holds every weight and formula.
// An index stores no weight, so any number in this file can change with no rebuild.
// docs/ranking.md says what each is for, and how they were chosen.
package rank

import "websearch/internal/index"

// Depth is how many of the best candidates are scored in full.
const Depth = 48

// NameOnly is for the score of a file that has no text, whose name is all that it matches by.
const NameOnly = 0.7

// MostMentions is how many of a word's mentions are read in a page. More would add nothing.
const MostMentions = 2048

// A curve is BM25's pair of constants: how slowly more mentions stop counting, and how much a
// long text is held to account for its length.
type curve struct{ k, b float32 }

// Candidates are found by one BM25F over the counts in the postings.
var findCurve = curve{k: 1.6, b: 0.6}

// What a mention in each field is worth for that, against 1 in the body.
const findTitle, findHeading, findLink = 6, 3, 4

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
// topic is that of one with two words, and falls as it grows. What a page is called, by itself or by
// others, counts in each of its sections.
var worth = [index.Parts]struct{ topic, text, section float32 }{
	index.Title:       {12, 3, 1},
	index.Alias:       {12, 3, 1},
	index.FileName:    {8, 1, 0},
	index.Folder:      {4, 1, 1},
	index.Keyword:     {10, 2, 1},
	index.LinkText:    {24, 1, 1.5},
	index.MenuLink:    {1, 0, 0},
	index.Description: {1, 1, 0},
	index.Heading:     {7, 2, 1},
	index.Term:        {5, 1, 2},
	index.RowLabel:    {3, 1, 1},
	index.Prose:       {1, 1, 1},
	index.Code:        {0.3, 0.3, 0.3},    // examples repeat names without explaining them
	index.LinkList:    {0.3, 0.3, 0.1},    // a table of contents is about other pages
	index.Quoted:      {0.05, 0.05, 0.05}, // the message that said it comes first
}

// The full score is a sum of signals, each of which gives a word up to its weight times this.
const (
	topicSignal   = 0.4
	textSignal    = 0.8
	sectionSignal = 1.2
	// The topic again, counting only the word as it was typed.
	exactSignal = 0.4
	// The topic again, as far as other pages link to this one.
	citedSignal = 0.25
	// The title has the word, and few that the query lacks.
	titleSignal = 0.9
	// The title or the first words of prose have it.
	leadSignal = 0.4
	// A defined term or a table's row begins with it, as far as it is rare enough to be a name.
	definedSignal = 0.8
	// The query's next word follows it as closely as in the query.
	nextSignal = 0.2
	// The query's next word is within nearWords of it, in either order.
	nearSignal = 0.5
)

const (
	// repeated is how much a word's weight grows with the share of its pages that repeat it.
	repeated = 0.6
	// smallWord is for "how" and "I", which are rare in a manual but say little.
	smallWord = 0.25
	// minorClause is for a compound noun that has the word, and for two characters of a Japanese one.
	minorClause = 0.3
	// partOfName is for the "flush" in flush_all.
	partOfName = 0.3
	// repeatedText is for a mention in text that a source has on page after page.
	repeatedText = 0.1
	// indexPage is for the text of a page that is mostly links, as a back-of-book index is.
	indexPage = 0.3
	// pointing is for the whole score of such a page, unless its title has a word of the query.
	pointing = 0.5
	// shared is for a page that is found for a passage which several include, likewise.
	shared = 0.85
	// secondary is for a page that calls another of its name canonical.
	secondary = 0.5
	// unsigned is for a page that has the words of a flag or a tag, and not the flag or tag itself.
	unsigned = 0.2
	// lacking is what a page loses for lacking one word of two; for one of three it loses half as much.
	lacking = 0.6

	// labelB is BM25's b for a label.
	labelB = 0.75
	// usualSection is the length, in words, that a section is measured against.
	usualSection = 80
	// wellCited is the number of links that earns half of citedSignal.
	wellCited = 15
)

const (
	// leadWords is how many words of prose introduce a page.
	leadWords = 30
	// leadSections is how far into a page they are looked for.
	leadSections = 16
	nearWords    = 8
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
