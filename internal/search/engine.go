// Package search answers queries: it ranks pages, and finds the passage to show from each.
package search

import (
	"context"
	"errors"
	"time"

	"websearch/internal/doc"
	"websearch/internal/index"
	"websearch/internal/rank"
	"websearch/internal/search/passage"
)

// An Engine is something to search: an index on this machine, or a cluster. It is safe for
// concurrent use. An index that does not exist yet gives errors that are index.ErrNoIndex.
type Engine interface {
	// Search fails with query.ErrTooLong for a query over the limit.
	Search(ctx context.Context, request Request) (*Response, error)
	// Page returns a stored copy, or ErrNoPage.
	Page(ctx context.Context, request PageRequest) (*Page, error)
	Sources(ctx context.Context) ([]Source, error)
	Close() error
}

// ErrNoPage means that no page is stored under a URL.
var ErrNoPage = errors.New("that page is not in the index")

// MaxCount is how far results are counted.
const MaxCount = 1000

// A Request asks for one page of results.
type Request struct {
	Query  string
	Top    int    // how many results
	Offset int    // how many to pass over first
	Source string // if set, the location of the one source to search
	Typing bool   // the last word is unfinished: if it ends in "*", its other forms match as well
	Count  bool   // count the results, which takes longer than finding the best
	// Fallback is for readers: an unquoted word that no page has is searched for as the start of a
	// word, or else as a part of one, or else as its correction. See Response.Searched.
	Fallback bool
}

// A Response is what `search --json` prints.
type Response struct {
	Query      string   `json:"query"`
	Suggestion string   `json:"suggestion,omitempty"`
	Missing    []string `json:"missing,omitempty"` // words, as typed, that no page has
	Notes      []string `json:"notes,omitempty"`   // limits that the query reached, and sources that could not answer
	Count      int      `json:"count"`             // of all results, up to MaxCount, if the request asked
	CountCut   bool     `json:"count_is_lower_bound,omitempty"`
	Results    []Result `json:"results"` // never nil
	More       bool     `json:"-"`       // there are results after these

	Searched  string   `json:"-"` // the query that the results are of, if a fallback made that differ from Query
	Elsewhere []string `json:"-"` // those of Missing that other sources have
	Found     bool     `json:"-"` // Query has results without any fallback, on whatever page of them
}

// A Result is a page and its best passage. All of its strings are plain text.
type Result struct {
	URL     string   `json:"url"`
	Link    string   `json:"link"` // URL with a fragment that leads to the passage
	Title   string   `json:"title"`
	Section string   `json:"section"`
	Snippet string   `json:"snippet"`
	Score   float64  `json:"score"`
	Source  string   `json:"source"` // its location
	Type    doc.Type `json:"type"`
	Page    int      `json:"page,omitempty"`    // the passage's page, slide or sheet
	Missing []string `json:"missing,omitempty"` // words of the query, as typed, that this page lacks

	Date       string   `json:"date,omitempty"`        // YYYY-MM-DD
	Copies     []string `json:"copies,omitempty"`      // the URLs of the other entries that are the same document
	Inside     string   `json:"inside,omitempty"`      // the URL of the file that holds it
	From       string   `json:"from,omitempty"`        // a message's sender
	AttachedTo string   `json:"attached_to,omitempty"` // the subject of the message around it
	Earlier    bool     `json:"earlier,omitempty"`     // it is what the page said until LastSeen
	LastSeen   string   `json:"last_seen,omitempty"`   // YYYY-MM-DD
	NameOnly   bool     `json:"name_only,omitempty"`   // it has no text, and Snippet gives its type, size and date
	Size       int64    `json:"size,omitempty"`        // in bytes, if it has no text

	Sections []Section `json:"sections,omitempty"` // others that answer nearly as well

	Folders      []string `json:"-"` // that it is in, below its source
	Aliases      []string `json:"-"` // that its text gives itself
	Marks        []Mark   `json:"-"` // the matches in Snippet
	TitleMarks   []Mark   `json:"-"`
	SectionMarks []Mark   `json:"-"`
	Passage      Locator  `json:"-"` // of the passage's block, or ""
}

// A Section is a further passage of a result. Its fields are like the Result's own.
type Section struct {
	Section string `json:"section"`
	Link    string `json:"link"`
	Snippet string `json:"snippet"`
	Page    int    `json:"page,omitempty"`

	Marks, SectionMarks []Mark  `json:"-"`
	Passage             Locator `json:"-"`
}

// A Mark is a match, as byte offsets. Marks come in order and do not overlap.
type Mark = passage.Mark

// A PageRequest asks for a stored copy.
type PageRequest struct {
	URL     string // without a fragment: an entry's own, or one that redirects to it
	Source  string // whose copy is preferred, if several sources have the URL
	Query   string // whose matches are marked
	Answers bool   // find the sections that answer it, too
	Typing  bool
}

// A Page is a stored copy.
type Page struct {
	URL, Source   string
	*doc.Document // with no blocks, if the entry is known only by name

	Entry   doc.Entry
	Tier    index.Tier
	Earlier *Page // of a current page, the earlier copy that is kept beside it, or nil

	TitleMarks []Mark          // in Heading()
	Marks      [][]Mark        // for each block
	Targets    map[Href]Target // where each link of the blocks leads, unless that is nowhere
	Answers    []rank.Stretch  // the blocks of each section that answers the query, the best first, if the request asked
}

// An Href is a link as a span has it.
type Href struct {
	Style doc.Style
	Text  string
}

// A Target is where a link leads. Its URL may have any scheme.
type Target struct {
	URL      string // absolute, without a fragment; the stored page's own if there is one
	Fragment string // unescaped
	Source   string // that stores the page, or "" if none does
	NameOnly bool   // it is a file that has no text there, such as a picture
}

// A Source describes a folder or site that can be searched.
type Source struct {
	Location    string
	BaseURL     string // of a folder, what its pages' URLs begin with in place of its path, if anything
	FollowLinks bool   // a folder includes what its symbolic links lead to
	RealPath    string // where Location led when it was read, if through a symbolic link
	Pages       int
	Updated     time.Time
	Damaged     bool // some of its pages cannot be searched until it is indexed again
}
