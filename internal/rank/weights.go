// Package rank holds every weight and formula.
// An index stores no weight, so any number in this file can change with no rebuild.
// docs/ranking.md says what each is for, and how they were chosen.
package rank

import "websearch/internal/index"

// Depth is how many of the best candidates are scored in full.
const Depth = 48

// MostMentions is how many of a word's mentions are read in a page. More would add nothing.
const MostMentions = 2048

// A signal is one kind of evidence. Each gives a word of the query from 0 to 1 times the word's weight.
type signal int

const (
	sectionSignal signal = iota // BM25 of the best section, with the page's names added
	textSignal                  // BM25 of the whole page
	topicSignal                 // BM25F that favours labels and the word as it was typed
	earlySignal                 // how soon the page's prose first has the word
	nearSignal                  // other words of the query stand within nearWords of it
	nextSignal                  // the query's next word follows it as closely as in the query
	titleSignal                 // a name of the page has it, and few words that the query lacks
	linkSignal                  // likewise, the text of a link to the page, or the name of a folder that it is in
	headingSignal               // likewise, a heading, as far as that has the whole query
	nameSignal                  // likewise, a name of the page
	definedSignal               // a defined term or a table's row begins with it, as far as it is rare
	signalCount
)

// signalWeights has each signal's weight for a short query, which names a thing, and for a very long
// one, which asks a question. A question's words are in a label mostly by chance.
var signalWeights = [signalCount]struct{ short, long float32 }{
	sectionSignal: {1.2, 1.2},
	textSignal:    {0.4, 0.4},
	topicSignal:   {0.5, 0.3},
	earlySignal:   {0.45, 0.75},
	nearSignal:    {1.1, 1.1},
	nextSignal:    {0.3, 0},
	titleSignal:   {0.5, 0.3},
	nameSignal:    {1.2, 0},
	linkSignal:    {0.7, 0.2},
	headingSignal: {0.25, 0},
	definedSignal: {1.1, 0},
}

// shortQuery is the most words of a short query, such as "group by". Its small words count, and a
// page is held to all of it.
const shortQuery = 3

// A curve is BM25's pair of constants: how slowly more mentions stop counting, and how much a
// long text is held to account for its length.
type curve struct{ k, b float32 }

var (
	// findCurve is for the one BM25F, over the counts in the postings, that finds the candidates.
	findCurve    = curve{k: 2, b: 0.75}
	sectionCurve = curve{k: 1.2, b: 0.7}
	textCurve    = curve{k: 2.5, b: 0.9}
	// Labels need room above the body's counts, and a long page of a manual is long for covering much.
	topicCurve = curve{k: 3, b: 0.35}
	// labelCurve lowers a mention in a long label.
	labelCurve = curve{b: 0.75}
	nearCurve  = curve{k: 1.2}
	nextCurve  = curve{k: 1}
)

// What a mention in each field is worth in finding candidates, against 1 in the body.
const findTitle, findHeading, findLink = 6, 3, 4

// A worth is what one mention counts for in the topic, text and section signals.
type worth struct{ topic, text, section float32 }

// worthIn goes by where a mention stands. A label's worth for the topic is that of one with usualLabel
// words. What comes before a page's blocks counts in each of its sections.
var worthIn = [index.Parts]worth{
	index.Title:       {12, 3, 1},
	index.Alias:       {12, 3, 1},
	index.FileName:    {8, 1, 0},
	index.Folder:      {12, 3, 3},
	index.Keyword:     {10, 2, 1},
	index.LinkText:    {24, 1, 1.5},
	index.MenuLink:    {1, 0, 0},
	index.Description: {3, 2, 2},
	index.Heading:     {7, 2, 1},
	index.Term:        {5, 1, 2},
	index.RowLabel:    {3, 1, 1},
	index.Prose:       {1, 1, 1},
	index.Code:        {0.3, 0.3, 0.3},                            // examples repeat names without explaining them
	index.LinkList:    {0.3, 0.3, 0.1},                            // a table of contents is about other pages
	index.Quoted:      {repeatedText, repeatedText, repeatedText}, // the message that said it comes first
}

// worthIfRepeated takes the place of those in text that a source has on page after page.
var worthIfRepeated = worth{repeatedText, repeatedText, repeatedText}

// frameFrequency stands for any number of mentions in a header or footer: found, but after all others.
const frameFrequency = 1.0 / 256

// Factors for a word's weight.
const (
	// burstiness is how much it grows with the share of its pages that repeat it.
	burstiness = 0.8
	// usualBurst is that share for an ordinary word, which a word of fewer than burstPrior pages is taken for.
	usualBurst, burstPrior = 0.3, 3
	// smallWord is for "how" and "I", which are rare in a manual but say little.
	smallWord = 0.25
	// sourceName is for a word that says where to look, and so says little about what to look for.
	sourceName = 0.1
	// minorClause is for a compound noun that has the word, and for two characters of a Japanese one.
	minorClause = 0.3
	// minorAlone is for those in a query of one word, where every page with the word itself comes first.
	minorAlone = 0.02
)

// Factors for a mention.
const (
	// partOfName is for the "flush" in flush_all.
	partOfName = 0.3
	// otherFormInTopic is for "flushed" or "Flush", in the topic signal.
	otherFormInTopic = 0.3
	// repeatedText is for what a reply quotes, and what a source has on page after page.
	repeatedText = 0.05
	// inIndexPage is for the text of a page that is mostly links, as a back-of-book index is.
	inIndexPage = 0.3
)

// Factors for a page's whole score.
const (
	// NameOnly is for a file that has no text, whose name is all that it matches by.
	NameOnly = 0.8
	// JustBelow is for a page that must follow another: it has at most this much of the other's score.
	JustBelow = 0.99
	// indexPage is for a page that is mostly links, unless its title has a word of the query.
	indexPage = 0.5
	// sharedSection is for a page that is found for a passage which several include, likewise.
	sharedSection = 0.85
	// notCanonical is for a page that calls another of its name canonical.
	notCanonical = 0.5
	// lacksSign is for a page that has the words of a flag or a tag, and not the flag or tag itself.
	lacksSign = 0.2
	// lackingLoss is what a page loses for lacking one word of two; for one of three it loses half as much.
	lackingLoss = 0.6
	// OtherSource is for a page outside the source that the query names, unless it is about that name too.
	OtherSource = 0.5
)

// Lengths, in words.
const (
	usualSection = 80
	usualLabel   = 2
	// earlyWords is how far into a page a word earns half of earlySignal.
	earlyWords = 120
	nearWords  = 8
	// nearInQuery is how far apart in the query two words may be and still earn nearSignal.
	nearInQuery = 6
)

const (
	// nearFolder is the share of nearSignal that a folder's name earns with any word of a page in it.
	nearFolder = 0.8
	// ownHeading is what a section gains on the others of its page if its heading is the whole query.
	ownHeading = 1
	// sourceNameLift is how many times as common a word must be in a source as elsewhere to be its name.
	sourceNameLift = 4
	// languageShare is the share of the pages from which a language has a say in which words are small.
	// One German page among thousands does not make "die" an article.
	languageShare = 0.05
)

// MostOtherSections is how many sections a result may name beside its best.
const MostOtherSections = 3

const (
	// nearlyAsGood is the share of the best section's gain that another needs, to be named too.
	nearlyAsGood = 0.8
	// worthReading is the share that it needs to be given to a reader who asked for the page's answers.
	worthReading = 0.4
	// farSections is how far apart two sections under one heading are before they count as two places.
	farSections = 4
)

// The conversions in this package keep arm64 from fusing a multiply and an add, so every machine ranks alike.

// saturate makes each further mention count for less. The result is below 1.
func (c curve) saturate(frequency float32) float32 { return frequency / (frequency + c.k) }

// norm is what a mention is multiplied by in a text of some length.
func (c curve) norm(length, usual float32) float32 { return 1 / (1 - c.b + float32(c.b*length/usual)) }
