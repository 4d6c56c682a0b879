// Package source is the contract between a place that pages come from and the index that it feeds.
// Each folder below it is one kind of place.
package source

import (
	"websearch/internal/doc"
)

// State is what became of a URL. Saved indexes hold these numbers.
type State uint8

// The states of a page.
const (
	Fetched    State = 0 // it was read; Text names what it says
	Redirected State = 1 // it leads to Target
	Skipped    State = 2 // it was left out, for Cause
	Failed     State = 3 // it could not be read, for Cause; Text is set if an earlier copy is kept
)

// A Cause is why a page was skipped or failed. Code goes by it, and never by the Reason's words.
// Saved indexes hold these numbers.
type Cause uint8

// The causes.
const (
	Other       Cause = 0
	ByOption    Cause = 1  // an option, such as --exclude, leaves it out
	HiddenName  Cause = 2  // its name begins with a dot
	UnknownType Cause = 3  // no reader takes it
	NoText      Cause = 4  // it is blank, or a scan
	TooLarge    Cause = 5  // it is over a limit of size
	Locked      Cause = 6  // it needs a password
	Damaged     Cause = 7  // its reader could not make sense of it, or ran out of time
	Forbidden   Cause = 8  // the file's permissions or the server refuse it
	Gone        Cause = 9  // the server says that there is no such page
	Unreachable Cause = 10 // it may come back: a time-out, a server's error, a disk's
	Notice      Cause = 11 // in format 2, it had turned into the same notice as other pages
	Robots      Cause = 12 // robots.txt forbids it
	NoIndex     Cause = 13 // it asks not to be indexed
	Limit       Cause = 14 // a limit of the crawl was met before it
	Trap        Cause = 15 // it is among URLs that have no end
	NotAFile    Cause = 16 // a device, or a link that is broken or leads out of the folder
	Generated   Cause = 20 // a program made it for its own use
	Ignored     Cause = 21 // a .gitignore file leaves it out
	InCloud     Cause = 22 // only a placeholder is on this machine
	PartlyRead  Cause = 23 // some of it could not be read; Text is the rest
	Index       Cause = 24 // it is the folder of an index
	LFSPointer  Cause = 25 // its contents have not been fetched from Git LFS
	Deleted     Cause = 30 // a mail program has marked it as deleted, or moved it to the trash
	SignIn      Cause = 31 // it redirects to a sign-in page
	Unlinked    Cause = 32 // no link leads to it any more, and only its earlier copy is left
)

// TitleOnly is the Reader of a page whose text is nothing but its bookmark's title.
const TitleOnly = "bookmark"

// A Page is what a source knows about one URL. Every page with a Text is searchable. A source may have
// millions, all in memory, so a field that most files have no use for belongs in Details.
type Page struct {
	URL    string // normalized, without credentials
	State  State
	Cause  Cause
	ByName bool   // it is a file, and is found by its name if it has no text
	Reason string // the cause in words, with its details
	Inside string // the URL of the file that holds it, if that holds several pages
	Target string // where a redirect leads, or the URL that a fetched page calls canonical
	Reader string // what read it, or refused to; see format.IsCurrent
	Links  Links
	Text   doc.ID
	Date   doc.Date // see doc.Entry

	// Of a file.
	Size  int64  // in bytes
	Stamp uint64 // a digest of its size and times; zero if it is to be read again
	Trail string // which folders, and on which disks, led to it; see folder/mounts.go

	details *Details // may be nil; copies of the page share it, so only Edit writes it
}

// Details are what only some kinds of page have.
type Details struct {
	// Of a web page.
	Referrer string   // a page that links here
	ETag     string   // the header of that name
	Modified string   // the Last-Modified header
	Label    string   // all that the bookmark said which it was read for
	Digest   Digest   // if it was parsed; saved, since a refresh finds traps by it
	Saved    int64    // in Session.Resumed alone: when it was passed to Save, in Unix seconds
	Answered doc.Date // when it last gave its Text, if it has failed since
	Via      string   // the page with an earlier copy through which alone it is known, as a sign-in form is

	// Of a file in a folder.
	Names   []string // of its links by name, such as [[Compost]]; its first Links are where they lead
	Covered []string // of a file that holds pages, the URLs of those that gave way to a better copy

	// Of a page that is Inside a file.
	Holder     string // the URL of the message or zip file around it, if that is itself inside the file
	AttachedTo string // the subject of the message around it
	Version    string // tells its bytes from others; see holder.Member's Stamp

	// Of a message, the names and addresses.
	From, To string

	// Earlier is the text that it had before it was gone or lost most of it, as seen on LastSeen.
	Earlier  doc.ID
	LastSeen doc.Date
}

// HasDetails reports whether any of a page's details may be set.
func (p *Page) HasDetails() bool { return p.details != nil }

// Details returns a page's details, for reading.
func (p *Page) Details() Details {
	if p.details == nil {
		return Details{}
	}
	return *p.details
}

// Edit returns a page's details, to be changed at once. Copies of the page keep the old ones.
func (p *Page) Edit() *Details {
	details := p.Details()
	p.details = &details
	return p.details
}

// A Session connects one run over a source to the index that it feeds.
type Session struct {
	// Previous holds the pages of the last finished run. They must not be changed; return
	// one as it is, or a copy with its Text and Links, to keep it in the index.
	Previous Pages

	// Resumed holds the pages that an interrupted run passed to Save, to be used likewise.
	Resumed map[string]*Page

	// PreviousOptions are those of the last finished run. What a new option leaves out is no loss.
	PreviousOptions Options

	// PreviousRun is when the last run finished.
	PreviousRun doc.Date

	// PreviousNotes are those of the last finished run.
	PreviousNotes []string

	// DropsEarlier is set if no page is to have an earlier copy after this run.
	DropsEarlier bool

	// AcceptLosses is the user's word that pages which seem lost to an accident are to go.
	AcceptLosses bool

	// Save records a page so that a later run finds it in Resumed. Given a document, it stores the
	// text and sets page.Text, which stays zero if there is no text. It may be called concurrently.
	// An error, such as a full disk, ends the run.
	Save func(page *Page, d *doc.Document) error

	// Progress is told how many URLs are done and how many are known. It is cheap, and may be
	// called concurrently.
	Progress func(done, known int)

	// MemberRead, unless it is nil, is told of each page that is found inside a file.
	MemberRead func()
}

// A Result is the whole of a source after a run. A page that is not in it leaves the index.
type Result struct {
	Pages []*Page  // one for each URL, in any order
	Notes []string // for the user: limits that were reached, traps, and the like
	Scope string   // for a site, the URL prefix that was crawled

	// Unlinked holds the answers of indexed pages that nothing leads to any more. They leave the
	// index, unless the pages that led to them have lost their text.
	Unlinked []*Page
}

// HasText reports whether a page is searchable. A nil page is not.
func (p *Page) HasText() bool { return p != nil && p.Text != doc.ID{} }

// HasEarlier reports whether a page has an earlier copy. A nil page has none.
func (p *Page) HasEarlier() bool {
	return p != nil && p.details != nil && p.details.Earlier != doc.ID{}
}

// SetEarlier sets a page's earlier copy.
func (p *Page) SetEarlier(text doc.ID, lastSeen doc.Date) {
	details := p.Edit()
	details.Earlier, details.LastSeen = text, lastSeen
}

// WithoutEarlier returns a copy of a page that has no earlier copy.
func (p *Page) WithoutEarlier() *Page {
	page := *p
	if p.HasEarlier() {
		page.SetEarlier(doc.ID{}, 0)
	}
	return &page
}
