package export

import (
	"websearch/internal/index"
	"websearch/internal/search"
)

// withEarlier is Section for a page that may have an earlier copy beside it, which then follows
// the page's own text. A section comes from whichever of the two have it.
func withEarlier(page *search.Page, fragment string) Excerpt {
	current := Section(page, fragment)
	if page.Earlier == nil {
		return current
	}
	earlier := Section(page.Earlier, fragment)
	switch {
	case current.Lost && !earlier.Lost:
		return earlier
	case current.Lost == earlier.Lost:
		current.next = &earlier
	}
	return current
}

// EarlierFollows reports whether an excerpt ends with an earlier copy of its page.
func (e Excerpt) EarlierFollows() bool { return e.next != nil }

// Markdown returns an excerpt as CommonMark, with GitHub's tables and struck text.
func (e Excerpt) Markdown() string {
	text := e.ownMarkdown()
	if e.Tier == index.Earlier {
		text = "> This is an " + search.EarlierCopy(e.Entry.LastSeen.String()) + ". The original no longer says this.\n\n" + text
	}
	if e.next != nil {
		text += "\n---\n\n" + e.next.Markdown()
	}
	return text
}

// Parts cuts an excerpt into parts of about size bytes at most, each of which is whole Markdown.
// It also says which of them has the place that the fragment leads to.
func (e Excerpt) Parts(size int) (parts []Excerpt, focus int) {
	earlier := e.next
	e.next = nil
	parts, focus = e.ownParts(size)
	if earlier == nil {
		return parts, focus
	}
	// What has taken a text's place is often a few words, which are not worth a part.
	last := &parts[len(parts)-1]
	if used := len(last.Markdown()); used < size/4 {
		more, _ := earlier.ownParts(size - used)
		last.next = &more[0]
		return append(parts, more[1:]...), focus
	}
	more, _ := earlier.ownParts(size)
	return append(parts, more...), focus
}
