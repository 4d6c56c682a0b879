package loss

import (
	"cmp"
	"context"
	"math/bits"
	"slices"

	"websearch/internal/doc"
	"websearch/internal/source"
	"websearch/internal/weburl"
)

const reasonNotice = "it has turned into a notice (--accept-losses takes it as it is)"

const (
	mostStrayWords = 3   // in which two showings of a notice differ, beyond numbers and addresses
	mostStrayBits  = 4   // likewise of their fingerprints
	mostWordings   = 256 // that each further page is compared with
)

// A notice is one and the same thing that some pages have turned into.
type notice struct {
	words   []source.Word // the set of what it says, if it has a text
	changes []*change

	askedAgain, steady bool // its first page was requested once more; and gave the same text
}

// A noticeKey is equal for pages that are plainly the same notice.
type noticeKey struct {
	text   doc.ID
	gist   uint64
	cause  source.Cause
	target string
}

// keepFromNotices makes failures of the pages that have turned into a notice, and keeps their
// copies and the pages that those lead to.
func (g *Guard) keepFromNotices(ctx context.Context, changes []*change) error {
	notices, err := g.findNotices(ctx, changes)
	if err != nil {
		return err
	}
	var kept []*source.Page
	gists, targets := map[uint64]bool{}, map[string]bool{}
	for _, n := range notices {
		if !g.isNotice(n) {
			continue
		}
		for _, c := range n.changes {
			c.likeness = unrelated
			if c.end == c.now {
				gists[c.end.Digest.Wording] = c.end.HasText()
			} else {
				targets[c.end.URL] = true
			}
			page := *c.old
			page.State, page.Cause, page.Reason, page.Referrer = source.Failed, source.Notice, reasonNotice, c.now.Referrer
			// The notice is known again by its fingerprint, even when this page is the last to show it.
			page.Digest.Wording, page.ETag, page.Modified = n.fingerprint(), "", ""
			if g.answers[page.URL] = &page; g.staying[page.URL] {
				kept = append(kept, c.old)
			}
		}
	}
	g.dropNewNotices(gists, targets)
	g.keepLinked(kept)
	return nil
}

// findNotices groups the changes by what their pages have turned into.
func (g *Guard) findNotices(ctx context.Context, changes []*change) (notices []*notice, err error) {
	byKey := map[noticeKey]*notice{}
	var worded []*notice
	for _, c := range changes {
		key, possible := c.noticeKey()
		if !possible {
			continue
		}
		n := byKey[key]
		if n == nil {
			n = &notice{}
			if c.end.HasText() {
				if n.words, err = g.texts.noticeWords(c); err != nil || ctx.Err() != nil {
					return nil, cmp.Or(err, ctx.Err())
				}
				if at := slices.IndexFunc(worded, func(other *notice) bool { return g.showsNotice(ctx, c, n.words, other) }); at >= 0 {
					n = worded[at]
				} else if len(worded) < mostWordings {
					worded = append(worded, n)
				}
			}
			byKey[key] = n
		}
		if n.changes = append(n.changes, c); len(n.changes) == 1 {
			notices = append(notices, n)
		}
	}
	return notices, nil
}

// noticeKey reports false for a page that is no notice: it is intact, or the server has said
// plainly that it is gone or not to be indexed.
func (c *change) noticeKey() (key noticeKey, possible bool) {
	switch end := c.end; {
	case end == nil || c.likeness == related:
		return key, false
	case end.HasText():
		return noticeKey{text: end.Text.Text()}, true
	case end.State == source.Redirected:
		return noticeKey{target: weburl.WithoutQuery(end.Target)}, true
	case end != c.now:
		return noticeKey{target: weburl.WithoutQuery(end.URL)}, true
	case end.Cause == source.NoIndex:
		return noticeKey{gist: end.Digest.Wording}, end.Digest.Wording != c.old.Digest.Wording
	default:
		return noticeKey{cause: end.Cause}, end.Cause == source.NoText || end.Cause == source.UnknownType
	}
}

// noticeWords returns what a page now says, apart from its site's template, its address and its old title.
func (c *comparer) noticeWords(changed *change) ([]source.Word, error) {
	common, err := c.common()
	if err != nil {
		return nil, err
	}
	was, err := c.load(changed.old.Text)
	if err != nil {
		return nil, err
	}
	is, err := c.load(changed.end.Text)
	if err != nil {
		return nil, err
	}
	title := source.AppendWords(nil, was.Title)
	words := without(source.Wording(changed.old.URL, contentWords(is)), common)
	return asSet(slices.DeleteFunc(words, func(word source.Word) bool { return slices.Contains(title, word) })), nil
}

// showsNotice reports whether a page that now has these words says the same as n. It allows for a
// few stray ones among many more that agree, if the server makes them up for each request. If it
// does not, they are what sets apart pages that were written from one template.
func (g *Guard) showsNotice(ctx context.Context, c *change, words []source.Word, n *notice) bool {
	longer := max(len(words), len(n.words))
	if longer-min(len(words), len(n.words)) > mostStrayWords {
		return false
	}
	same := shared(words, n.words)
	stray := longer - same
	if stray == 0 || c.likeness != unrelated || stray > mostStrayWords || same < 2*stray {
		return stray == 0
	}
	if g.readAgain != nil && !n.askedAgain {
		first, err := g.texts.load(n.changes[0].end.Text)
		again := g.readAgain(ctx, n.changes[0].end.URL)
		n.askedAgain, n.steady = true, err == nil && again != nil && slices.Equal(allWords(first), allWords(again))
	}
	return !n.steady
}

// fingerprint has each word flip one bit, so that a stray word changes little. It is never zero.
func (n *notice) fingerprint() uint64 {
	const toBitNumber = 64 - 6
	var flipped uint64
	for _, word := range n.words {
		flipped ^= 1 << (word >> toBitNumber)
	}
	return flipped | 1
}

// isNotice reports whether several different pages have turned into n, and would be lost by it.
func (g *Guard) isNotice(n *notice) bool {
	several, costly, fingerprint := false, false, n.fingerprint()
	for _, c := range n.changes {
		shownBefore := c.old.State == source.Failed && bits.OnesCount64(c.old.Digest.Wording^fingerprint) <= mostStrayBits
		// A bookmark that has begun to lead to an unrelated page is a dead link, even on its own.
		deadLink := g.bookmarks && c.likeness == unrelated && c.now.Target != c.old.Target
		several = several || shownBefore || deadLink || c.old.Text.Text() != n.changes[0].old.Text.Text()
		costly = costly || !c.moved
	}
	return several && costly
}

// dropNewNotices keeps a notice from being indexed at a URL that had no text: a new page's, or
// one that only the redirects of other pages lead to.
func (g *Guard) dropNewNotices(gists map[uint64]bool, targets map[string]bool) {
	if len(targets) > 0 {
		for _, page := range g.answers {
			for link := range page.Links.All() {
				if string(link) != page.URL {
					delete(targets, string(link))
				}
			}
		}
	}
	for address, page := range g.answers {
		if page.HasText() && !g.previous[address].HasText() && (gists[page.Digest.Wording] || targets[address]) {
			failed := page.Without(source.Failed, source.Notice, reasonNotice)
			failed.ETag, failed.Modified, failed.Digest = "", "", source.Digest{}
			g.answers[address] = failed
		}
	}
}

// keepLinked lets the unlinked pages stay that some kept copies lead to, in any number of steps.
func (g *Guard) keepLinked(kept []*source.Page) {
	if slices.ContainsFunc(kept, func(page *source.Page) bool { return page.Digest.Wording == 0 }) {
		for address := range g.answers { // their links went with a lost catalog, and may have led to any
			g.staying[address] = true
		}
	}
	keep := func(address string) {
		if page := cmp.Or(g.answers[address], g.previous[address]); page != nil && !g.staying[address] {
			g.answers[address], g.staying[address], kept = page, true, append(kept, page)
		}
	}
	for len(kept) > 0 {
		page := kept[0]
		kept = kept[1:]
		if page.State == source.Redirected {
			keep(page.Target)
		}
		for link := range page.Links.All() {
			keep(string(link))
		}
	}
}
