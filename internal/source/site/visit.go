package site

import (
	"context"
	"strings"
	"time"

	"websearch/internal/doc"
	"websearch/internal/source"
	"websearch/internal/source/remote"
	"websearch/internal/weburl"
)

const warningLinks = "some of its links were not followed: their base address is over the limit of 8,192 bytes or 256 folders, or together they are over 32 MB"

// visit learns what is at an address. It depends on nothing but the server and the session, so
// visits may run in any order.
func (s *site) visit(ctx context.Context, address string) *source.Page {
	known, fresh := remote.Known(&s.session, address)
	if known != nil && !s.canStand(known) {
		known = nil
	} else if fresh {
		return s.applyOptions(known)
	}
	got := s.host.Read(ctx, address, known, s.scope.included(address))
	if page := got.Page; page.State == source.Redirected {
		page.Target, _ = s.scope.own(page.Target)
		// On a public site, a plain redirect within the scope is a page that has moved.
		mayBeMove := !s.host.HasHeader() && s.scope.holds(page.Target) && !strings.Contains(page.Target, "?")
		if !mayBeMove && remote.LeadsToSignIn(address, page.Target) {
			got.Page = remote.Failure(address, source.SignIn, remote.ReasonSignIn)
			if s.host.HasHeader() { // the session has run out, and the page is still there
				got.Page.Cause = source.Forbidden
			}
		}
	}
	s.noteLinks(got)
	return s.keep(ctx, got)
}

// readAgain requests a page to learn about the site, and saves nothing.
func (s *site) readAgain(ctx context.Context, address string) remote.Reading {
	got := s.host.Read(ctx, address, nil, s.scope.included(address))
	got.Close()
	s.noteLinks(got)
	return got
}

// canStand reports whether a page from an earlier run will do, if it has not changed. One that
// was left out then, and that the globs ask for now, has no text in the index.
func (s *site) canStand(page *source.Page) bool {
	switch page.Cause {
	case source.ByOption:
		return s.scope.unwanted(page.URL) != ""
	case source.UnknownType:
		return !s.scope.included(page.URL)
	default:
		return true
	}
}

// noteLinks gives a page that has just been read its links and its canonical address.
func (s *site) noteLinks(got remote.Reading) {
	page, d := got.Page, got.Doc
	if d == nil || page.State == source.Redirected || page.State == source.Failed {
		return
	}
	base := weburl.NewBase(page.URL, d.Base)
	if !d.NoFollow {
		var whole bool
		if page.Links, whole = s.scope.linksOf(base, d); !whole && page.State == source.Fetched {
			page.Reason = warningLinks
		}
	}
	if d.Canonical != "" && page.State == source.Fetched {
		page.Target, _ = s.scope.resolve(base, d.Canonical)
	}
}

// keep saves a reading, and returns its page as the index will hold it.
func (s *site) keep(ctx context.Context, got remote.Reading) *source.Page {
	defer got.Close()
	page, d := got.Page, got.Doc
	wanted := s.scope.unwanted(page.URL) == ""
	switch {
	case page.State == source.Failed:
		return s.withCopy(page)
	case got.Archive != nil && wanted:
		return s.readArchive(ctx, got)
	case page.State == source.Fetched && !s.scope.holds(page.Target):
		page.Target = ""
	}
	if page.State != source.Fetched || !wanted {
		d = nil
	}
	if d == nil {
		s.applyOptions(page)
	}
	if got.Doc != nil || time.Since(s.began) >= s.tuning.quick {
		dropTracking(d)
		if err := remote.Save(&s.session, page, d); err != nil {
			s.stop(err)
		}
	}
	return s.applyOptions(page)
}

// withCopy gives a failed page what the index holds of it, if it merely failed to answer.
func (s *site) withCopy(failed *source.Page) *source.Page {
	previous := s.session.Previous.At(failed.URL)
	if reason := s.scope.unwanted(failed.URL); reason != "" && previous.HasText() {
		page := previous.Without(source.Skipped, source.ByOption, reason)
		page.Links = previous.Links
		return page
	}
	if !remote.IsPassing(failed) {
		return failed
	}
	return remote.KeepCopy(failed, previous)
}

// applyOptions marks a page that was read for its links alone.
func (s *site) applyOptions(page *source.Page) *source.Page {
	if page.State != source.Fetched {
		return page
	}
	if reason := s.scope.unwanted(page.URL); reason != "" {
		page.State, page.Cause, page.Reason, page.Text = source.Skipped, source.ByOption, reason, doc.ID{}
	} else if !page.HasText() && !page.Details().Digest.IsZero() { // an archive has neither
		page.State, page.Cause, page.Reason = source.Skipped, source.NoText, "it "+doc.ErrNoText.Error()
	}
	return page
}
