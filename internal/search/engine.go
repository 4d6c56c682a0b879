// Package search answers queries: it ranks pages, and finds the passage to show from each.
package search

import (
	"context"
	"errors"
	"time"

	"websearch/internal/extract"
)

// An Engine is something to search: an index on this machine, or a cluster. It is safe for
// concurrent use. An index that does not exist yet gives errors that are index.ErrNoIndex.
type Engine interface {
	// Search fails with query.ErrTooLong for a query over the limit.
	Search(ctx context.Context, request Request) (*Response, error)
	// Page returns the stored text of a result, with the matches of a query marked, or ErrNoPage.
	Page(ctx context.Context, url, queryText string) (*Page, error)
	Sources(ctx context.Context) ([]Source, error)
	Close() error
}

// ErrNoPage means that no page is stored under a URL.
var ErrNoPage = errors.New("that page is not in the index")

// A Request asks for one page of results.
type Request struct {
	Query  string
	Top    int    // how many results
	Offset int    // how many to pass over first
	Source string // if set, the location of the one source to search
}

// A Response is what `search --json` prints.
type Response struct {
	Query      string   `json:"query"`
	Suggestion string   `json:"suggestion,omitempty"`
	Missing    []string `json:"missing,omitempty"` // words, as typed, that no page has
	Notes      []string `json:"notes,omitempty"`   // limits that the query reached
	Results    []Result `json:"results"`           // never nil
	More       bool     `json:"-"`                 // there are results after these
}

// A Result is a page and its best passage. All of its strings are plain text.
type Result struct {
	URL     string  `json:"url"`
	Link    string  `json:"link"` // URL with a fragment that leads to the passage
	Title   string  `json:"title"`
	Section string  `json:"section"`
	Snippet string  `json:"snippet"`
	Score   float64 `json:"score"`

	Marks  []Mark `json:"-"` // the matches in Snippet
	Source string `json:"-"`
	Block  int    `json:"-"` // where the passage is in Page.Blocks
}

// A Mark is a match, as byte offsets. Marks come in order and do not overlap.
type Mark struct{ Start, End int }

// A Page is a page's stored text.
type Page struct {
	URL, Title, Source string
	Blocks             []Block
}

// A Block is a block of a page with its matches.
type Block struct {
	extract.Block
	Marks []Mark
}

// A Source describes a folder or site that can be searched.
type Source struct {
	Location string
	Pages    int
	Updated  time.Time
}
