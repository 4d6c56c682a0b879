package source

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"websearch/internal/doc"
	"websearch/internal/format"
	"websearch/internal/weburl"
)

// Contents are what a file gave.
type Contents struct {
	Doc       *doc.Document   // its own, not yet saved; nil if it has an Err or only holds others
	Members   []*Page         // all the pages inside it, one for each URL
	Err       error           // why it could not be read, or not to its end
	Unreached map[string]bool // the URLs of the Members that are kept from before, since they lie beyond the damage
	TryAgain  bool            // a member failed in a way that may pass, though the file stays the same
}

// ByFile returns the pages that are inside files, by the URL of the file.
func ByFile(pages Pages) map[string][]*Page {
	held := map[string][]*Page{}
	for _, page := range pages {
		if page.Inside != "" {
			held[page.Inside] = append(held[page.Inside], page)
		}
	}
	return held
}

// ReadFile reads any file, and saves the pages inside it. Those that it held before are not read
// again if they have not changed, and are kept if they lie beyond some damage. If the file is a
// message, its page is told of the sender and recipients. Only an error of Save, or the end of ctx,
// is returned as an error.
func (s *Session) ReadFile(ctx context.Context, file *Page, f format.File, body io.Reader, before []*Page) (Contents, error) {
	m := &members{session: s, file: file, before: before}
	f.Known = m.known()
	d, readErr := format.Read(ctx, f, body, m.add)
	if err := cmp.Or(m.saveErr, ctx.Err()); err != nil {
		return Contents{}, err
	}
	if d != nil && d.Mail != nil {
		file.setMail(d.Mail)
	}
	if errors.Is(readErr, format.ErrBomb) {
		m.pages = nil
	}
	var unreached map[string]bool
	if state, _ := Outcome(readErr); readErr != nil && state == Failed {
		unreached = m.unreached()
		m.keepEarlier(file.URL)
	}
	if readErr != nil {
		d = nil
	}
	return Contents{Doc: d, Members: m.finish(), Err: readErr, Unreached: unreached, TryAgain: len(m.tryAgain) > 0}, nil
}

// members gathers the pages inside one file.
type members struct {
	session  *Session
	file     *Page
	before   []*Page
	byHolder map[string][]*Page // those of before that are inside another member

	mu       sync.Mutex
	pages    []*Page
	bombs    map[string]bool // the members that were given up, with all that is in them
	tryAgain []string        // the URLs of the members whose failure may pass
	saveErr  error
}

// known returns the stamps that the file's own members had, if they would be read the same way now.
func (m *members) known() map[string]string {
	if len(m.before) == 0 {
		return nil
	}
	stamps := make(map[string]string, len(m.before))
	m.byHolder = map[string][]*Page{}
	for _, page := range m.before {
		path, isBelow := strings.CutPrefix(page.URL, m.file.URL+"/")
		details := page.Details()
		if details.Holder != "" {
			m.byHolder[details.Holder] = append(m.byHolder[details.Holder], page)
		} else if isBelow && details.Version != "" && page.Reader == m.file.Reader {
			stamps[weburl.Unescape(path)] = details.Version
		}
	}
	return stamps
}

func (m *members) urlOf(path string) string { return m.file.URL + "/" + weburl.EscapePath(path) }

func (m *members) add(item format.Item) error {
	page, err := m.pageOf(item)
	if m.session.MemberRead != nil {
		m.session.MemberRead()
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if err != nil {
		m.saveErr = err
		return err
	}
	m.pages = append(m.pages, page)
	if item.Unchanged {
		m.keepEarlier(page.URL)
	}
	if errors.Is(item.Err, format.ErrBomb) {
		if m.bombs == nil {
			m.bombs = map[string]bool{}
		}
		m.bombs[page.URL] = true
	}
	if errors.Is(item.Err, doc.ErrTryAgain) {
		m.tryAgain = append(m.tryAgain, page.URL)
	}
	return nil
}

func (m *members) unreached() map[string]bool {
	addresses := make(map[string]bool, len(m.before))
	for _, page := range m.before {
		addresses[page.URL] = true
	}
	for _, page := range m.pages {
		if page.State != Failed {
			delete(addresses, page.URL)
		}
	}
	return addresses
}

// keepEarlier adds what the file, or one of its members, held before.
func (m *members) keepEarlier(holder string) {
	if holder == m.file.URL {
		m.pages = append(m.pages, m.before...)
		return
	}
	for _, page := range m.byHolder[holder] {
		m.pages = append(m.pages, page)
		m.keepEarlier(page.URL)
	}
}

func (m *members) pageOf(item format.Item) (*Page, error) {
	address := item.URL
	if address == "" {
		address = m.urlOf(item.Path)
	}
	previous := m.session.Previous.At(address)
	if item.Unchanged && previous != nil {
		if previous.Details().Version == item.Stamp {
			return previous, nil
		}
		moved := *previous
		moved.Edit().Version = item.Stamp
		return &moved, nil
	}
	page := m.describe(address, item)
	switch {
	case item.Err != nil:
		page.State, page.Cause = Outcome(item.Err)
		page.Reason = item.Err.Error()
		page.ByName = page.ByName && page.Cause != Deleted
		if page.State == Failed && item.URL == "" && previous != nil {
			page.Text, page.Links = previous.Text, previous.Links
		}
	case item.Repeats:
		page.State, page.Cause, page.Reason = Skipped, NoText, reasonRepeats
		if item.Target != "" && item.Target != page.URL {
			page.State, page.Cause, page.Target = Redirected, Other, item.Target
		}
	case item.Target != "":
		page.State, page.Target = Redirected, item.Target
	case item.Doc != nil:
		return m.save(page, item.Doc)
	}
	return page, nil
}

// longestSharedTo bounds the recipients that each attachment of a message repeats, in bytes.
const longestSharedTo = 4 << 10

// describe returns a member's page, with all that is known of it but its text.
func (m *members) describe(address string, item format.Item) *Page {
	page := &Page{URL: address, Inside: m.file.URL, Reader: m.file.Reader, Size: item.Size}
	details := page.Edit()
	details.Version, details.AttachedTo = item.Stamp, item.AttachedTo
	if item.URL != "" {
		details.Modified = item.Date.UTC().Format(time.RFC3339)
	} else {
		page.ByName = true
	}
	if item.Holder != "" {
		details.Holder = m.urlOf(item.Holder)
	}
	page.Date = DateOf(cmp.Or(item.Path, weburl.Unescape(item.URL)), item.Doc, item.Date)
	if item.Mail != nil {
		page.setMail(item.Mail)
		if isAttachment := item.Doc == nil || item.Doc.Mail == nil; isAttachment && len(page.Details().To) > longestSharedTo {
			page.Edit().To = strings.Clone(strings.ToValidUTF8(page.Details().To[:longestSharedTo], ""))
		}
	}
	return page
}

func (p *Page) setMail(mail *doc.Mail) {
	details := p.Edit()
	details.From, details.To = mail.From, strings.Join(slices.Concat(mail.To, mail.Cc), ", ")
	p.Date = cmp.Or(doc.DateOf(mail.Sent), p.Date)
}

func (m *members) save(page *Page, d *doc.Document) (*Page, error) {
	page.Reason = cmp.Or(d.Partial, d.Warning)
	if d.Partial != "" {
		page.Cause = PartlyRead
	}
	if page.Details().Modified != "" {
		page.NoteLinks(d, weburl.Origin(page.URL)+"/")
	} else {
		d.Canonical = "" // a member speaks only for its fellows
		page.NoteLinks(d, cmp.Or(page.Details().Holder, page.Inside)+"/")
	}
	if err := m.session.Save(page, d); err != nil {
		return nil, err
	}
	if !page.HasText() {
		page = page.Without(Skipped, NoText, doc.ErrNoText.Error())
	}
	return page, nil
}

// finish returns the best page for each URL.
func (m *members) finish() []*Page {
	if len(m.pages) == 0 {
		return nil
	}
	ResolveRepeats(m.pages)
	place := make(map[string]int, len(m.pages))
	kept := m.pages[:0]
	for _, page := range m.pages {
		i, seen := place[page.URL]
		switch {
		case m.isInBomb(page):
		case !seen:
			place[page.URL] = len(kept)
			kept = append(kept, page)
		case page.Details().Modified != "" && !kept[i].Outranks(page): // of two captures at one time, the later in the file
			kept[i] = page
		}
	}
	for _, address := range m.tryAgain { // without a stamp, it and what holds it are read again
		for i, ok := place[address]; ok; i, ok = place[kept[i].Details().Holder] {
			kept[i].Edit().Version = ""
		}
	}
	return kept
}

func (m *members) isInBomb(page *Page) bool {
	if len(m.bombs) == 0 {
		return false
	}
	holder := page.Details().Holder
	for end := len(holder); end > len(page.Inside); end = strings.LastIndexByte(holder[:end], '/') {
		if m.bombs[holder[:end]] {
			return true
		}
	}
	return false
}

const reasonRepeats = "repeats an earlier capture, which is not at hand"

// RepeatsUnknown reports whether a page of a web archive only says that it gave the same bytes as
// a capture that has not been found.
func (p *Page) RepeatsUnknown() bool { return p.Inside != "" && p.Reason == reasonRepeats }

// ResolveRepeats gives each such page the text of that capture, if it is among the others. It
// replaces pages in the slice, and changes none.
func ResolveRepeats(pages []*Page) {
	if !slices.ContainsFunc(pages, (*Page).RepeatsUnknown) {
		return
	}
	byDigest := map[string]*Page{}
	for _, page := range pages {
		if page.Inside != "" && page.HasText() {
			byDigest[page.Details().Version] = page
		}
	}
	for i, page := range pages {
		if original := byDigest[page.Details().Version]; original != nil && page.RepeatsUnknown() {
			same := *page
			same.State, same.Cause, same.Reason, same.Target = Fetched, Other, original.Reason, ""
			same.Text = original.Text
			if same.URL == original.URL {
				same.Links, same.Target = original.Links, original.Target
			}
			pages[i] = &same
		}
	}
}
