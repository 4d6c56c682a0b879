package search

import (
	"context"

	"websearch/internal/doc"
	"websearch/internal/index"
	"websearch/internal/index/store"
	"websearch/internal/query"
	"websearch/internal/rank"
	"websearch/internal/search/duplicate"
)

// A Backend stores pages and finds candidates among them. All the rest of an answer is made here,
// so it is the same whatever the back end. It is safe for concurrent use.
type Backend interface {
	// Match passes use the pages that may be results of a query, which are valid during the call.
	// With a source, they are all of that source. It may call use again if the index changes under it.
	Match(ctx context.Context, q *query.Query, source string, use func(Matches) error) error
	// Find returns the entries that have each key; see index.EntryKeys and index.DocumentKeys.
	Find(ctx context.Context, keys []string) ([][]Place, error)
	// Load returns a page that Find gave, or ErrNoPage if it has gone since.
	Load(ctx context.Context, place Place) (*Stored, error)
	Sources(ctx context.Context) ([]Source, error)
	Close() error
}

// Matches are the pages that pass a query's filters, have its required clauses, have none of its
// exclusions, and have some clause that is neither small nor optional, if the query has any.
type Matches interface {
	// Query returns the clauses that score. Evidence follows their order.
	Query() *rank.Query
	// Notes tells of limits that were reached, and of sources that could not answer.
	Notes() []string
	// Names returns the matches that are known only by name, which are not among these, or nil if there can be none.
	Names() Matches
	// Best returns the n that are likeliest to rank first, or the newest if the query is by date, in
	// that order and ties by URL.
	Best(n int) ([]*Candidate, error)
	// Each passes yield every match, in any order, until it returns false.
	Each(yield func(*duplicate.Profile) bool) error
	// Duplicates returns, the likeliest first, the other matches that share one of their Digests with
	// any of some candidates, and are wanted, which may be asked concurrently.
	Duplicates(of []*Candidate, wanted func(*duplicate.Profile) bool) ([]*Candidate, error)
	// Entries returns those of a candidate's entries that are results. There is at least one.
	Entries(c *Candidate) []doc.Entry
	// Examine fills in the Evidence of candidates.
	Examine(candidates []*Candidate) error
	// Fetch gets ready to Open some candidates.
	Fetch(candidates []*Candidate) error
	// Open returns the record of a candidate that has been fetched, with the title that it is listed
	// under. Unlike the other methods it may be called concurrently.
	Open(c *Candidate) store.Record
	// Starts returns where a candidate has some words at their offsets, if that can be told without
	// reading its text. It too may be called concurrently.
	Starts(c *Candidate, words []query.Slot) (positions []int32, known bool)
	// Near returns the words of the source, or of the index, that a terms.Levenshtein accepts for a
	// folded word. With more than one edit, they begin with its first letter. If the word itself is
	// one, it need return no other, and of a large index it may return those of a sample that has some.
	Near(term string, edits int) ([]Word, error)
	// HasWord reports whether a page of the source, or of the index, has a word that a wildcard accepts.
	HasWord(wildcard *query.Clause) (bool, error)
}

// A Place is where an entry is stored.
type Place struct {
	URL, Source string
	Tier        index.Tier
}

// A Candidate is a page that may be a result. It goes by the URL of its first entry.
type Candidate struct {
	duplicate.Profile
	Source   string
	Lang     string
	Fit      float32  // the back end's rough score
	Date     doc.Date // if the query is by date, the newest of its entries that are results
	Evidence *rank.Evidence
	Ref      int // the back end's own
}

// Place returns where the candidate is stored.
func (c *Candidate) Place() Place { return Place{c.URL, c.Source, c.Tier} }

// Stored is a whole stored page.
type Stored struct {
	*doc.Document // with the title that it is listed under
	Entry         doc.Entry
	Lang          string
	Outline       []byte
}

// A Word is a word of the index, as it is spelled there.
type Word struct {
	Spelling string
	Pages    int // that have it, which need be counted only up to CommonWord
}

// CommonWord is the number of pages from which all words are equally likely to be what was meant.
const CommonWord = 1000

type engine struct{ Backend }

// New returns the engine that answers from a back end.
func New(backend Backend) Engine { return engine{backend} }

func parse(text string, typing bool) (*query.Query, error) {
	if typing {
		return query.ParseTyping(text)
	}
	return query.Parse(text)
}
