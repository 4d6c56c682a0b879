package loss

import (
	"cmp"
	"fmt"
	"strings"

	"websearch/internal/doc"
	"websearch/internal/source"
)

const (
	fewestLosses = 3 // pages, below which a refresh is never refused
	lossShare    = 5 // more than one page in so many is refused
	lossesShown  = 3
)

// An Error is the refusal of a refresh that would lose too much of a source.
type Error struct {
	Location    string
	Lost, Pages int
	Examples    []string // URLs, each with what became of it
}

func (e *Error) Error() string {
	location := e.Location
	if strings.ContainsAny(location, " \t&?;|<>()[]*$`\"'#!") {
		location = "'" + strings.ReplaceAll(location, "'", `'\''`) + "'"
	}
	return fmt.Sprintf("this refresh would lose %d of its %d pages, such as %s; if that is no outage, go ahead with `webSearch index --accept-losses %s`",
		e.Lost, e.Pages, strings.Join(e.Examples, ", "), location)
}

// guard returns an *Error if some changes lose so much that they look like an outage. Identical pages count as one.
func (r *Refresh) guard(changes []*change) error {
	refusal := &Error{Location: r.Location}
	lost, all := map[doc.ID]bool{}, map[doc.ID]bool{}
	for _, c := range changes {
		if !r.isLoss(c) || lost[c.old.Text.Text()] {
			continue
		}
		lost[c.old.Text.Text()] = true
		if len(lost) <= lossesShown {
			refusal.Examples = append(refusal.Examples, fmt.Sprintf("%s (%s)", c.old.URL, c.fate()))
		}
	}
	for _, old := range r.Previous {
		if old.HasText() {
			all[old.Text.Text()] = true
		}
	}
	refusal.Lost, refusal.Pages = len(lost), len(all)
	return refusal.ifTooMany()
}

func (e *Error) ifTooMany() error {
	if e.Lost < fewestLosses || e.Lost*lossShare <= e.Pages {
		return nil
	}
	return e
}

func (r *Refresh) isLoss(c *change) bool {
	switch {
	case c.retained >= unrelatedBelow, c.isBack, c.isSlight, c.old.Details().Via != "" && c.now.Cause == source.Unlinked:
		return false
	case r.Bookmarks: // links die one by one, and long between refreshes
		return copyOf(c.now) != doc.ID{}
	}
	return c.now.Cause != source.SignIn
}

// fate says how a page is lost.
func (c *change) fate() string {
	switch {
	case c.now.State == source.Redirected:
		return "it redirects to " + c.now.Target
	case c.now.HasText():
		return "it now says something unrelated"
	}
	return cmp.Or(c.now.Reason, "it has no text")
}
