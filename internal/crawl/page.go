// Package crawl gathers the pages of a source: a folder on disk or a site on the web.
package crawl

import (
	"websearch/internal/extract"
)

// State is what became of a URL. Saved indexes hold these numbers.
type State uint8

// The states of a page.
const (
	Fetched    State = iota // it was read; Text names what it says
	Redirected              // it leads to Target
	Skipped                 // it was left out on purpose, for Reason
	Failed                  // it could not be read, for Reason; Text is set if an earlier copy is kept
)

// A TextID is a digest of a page's title and text, so identical pages share one. Zero means none.
type TextID [16]byte

// A Page is what a source knows about one URL. Every page with a Text is searchable.
type Page struct {
	URL      string // normalized, without credentials
	State    State
	Reason   string
	Referrer string // a page that links here
	Target   string // where a redirect leads, or the URL that a fetched page calls canonical
	ETag     string // for a file, its size and time
	Modified string // the Last-Modified header
	Links    Links
	Text     TextID
	Gist     uint64 // of a site's page, a digest of its wording; saved, since a refresh finds traps by it
}

// A Session connects one run over a source to the index that it feeds.
type Session struct {
	// Previous holds the pages of the last finished run, by URL. They must not be changed; return
	// one as it is, or a copy with its Text and Links, to keep it in the index.
	Previous map[string]*Page

	// Resumed holds the pages that an interrupted run passed to Save, to be used likewise.
	Resumed map[string]*Page

	// Save records a page so that a later run finds it in Resumed. Given a document, it stores the
	// text and sets page.Text, which stays zero if there is no text. It may be called concurrently.
	// An error, such as a full disk, ends the run.
	Save func(page *Page, doc *extract.Document) error

	// Progress is told how many URLs are done and how many are known. It is cheap, and may be
	// called concurrently.
	Progress func(done, known int)
}

// A Result is the whole of a source after a run. A page that is not in it leaves the index.
type Result struct {
	Pages []*Page  // one for each URL, in any order
	Notes []string // for the user: limits that were reached, traps, and the like
	Scope string   // for a site, the URL prefix that was crawled
}
