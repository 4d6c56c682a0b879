package crawl

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"websearch/internal/extract"
	"websearch/internal/fetch"
	"websearch/internal/robots"
	"websearch/internal/weburl"
)

// Reasons that a server's answer gives for leaving a page out.
const (
	reasonNoIndex  = "it asks not to be indexed (noindex)"
	reasonNoText   = "it has no text"
	reasonTooLarge = "larger than the limit of 64 MB"
	reasonSignIn   = "redirects to a sign-in page; credentials are needed"
)

// A reading is what one request made of a URL, before the options have their say.
type reading struct {
	page   *Page             // the caller's own, to change
	doc    *extract.Document // set if the body was read
	status int
}

// visit learns what is at an address. It depends on nothing but the server and the session, so
// visits may run in any order.
func (s *site) visit(ctx context.Context, address string) *Page {
	if resumed := s.session.Resumed[address]; resumed != nil && s.canStand(resumed) {
		page := *resumed
		return s.applyOptions(&page)
	}
	known := s.session.Previous[address]
	if known != nil && !s.canStand(known) {
		known = nil
	}
	got := s.fetch(ctx, address, known)
	if page := got.page; page.State == Redirected {
		page.Target, _ = s.scope.own(page.Target)
		// On a public site, a plain redirect within the scope is a page that has moved.
		mayBeMove := len(s.host.header) == 0 && s.scope.holds(page.Target) && !strings.Contains(page.Target, "?")
		if !mayBeMove && leadsToSignIn(address, page.Target) {
			got.page = s.failure(address, reasonSignIn)
		}
	}
	return s.keep(got)
}

// canStand reports whether a page from an earlier run will do, if it has not changed. One that
// the globs left out then, and take now, has no text in the index.
func (s *site) canStand(page *Page) bool {
	return !strings.HasPrefix(page.Reason, "matches ") || s.scope.unwanted(page.URL) != ""
}

// keep saves a reading, and returns its page as the index will hold it.
func (s *site) keep(got reading) *Page {
	page, doc := got.page, got.doc
	if page.State == Failed {
		return page
	}
	if page.State == Fetched && !s.scope.holds(page.Target) {
		page.Target = ""
	}
	if page.State != Fetched || s.scope.unwanted(page.URL) != "" {
		doc = nil
	}
	if doc == nil {
		s.applyOptions(page)
	}
	if got.doc != nil || time.Since(s.began) >= s.timing.quick {
		if err := s.session.Save(page, doc); err != nil {
			s.host.stop(err)
		}
	}
	saved := *page // the session may still hold the first
	return s.applyOptions(&saved)
}

// applyOptions marks a page that was read for its links alone.
func (s *site) applyOptions(page *Page) *Page {
	if page.State != Fetched {
		return page
	}
	if reason := s.scope.unwanted(page.URL); reason != "" {
		page.State, page.Reason, page.Text = Skipped, reason, TextID{}
	} else if page.Text == (TextID{}) {
		page.State, page.Reason = Skipped, reasonNoText
	}
	return page
}

// fetch requests an address, on the condition that it differs from the known page, which may be nil.
func (s *site) fetch(ctx context.Context, address string, known *Page) reading {
	condition := conditionOn(known)
	var got reading
	again := false
	s.host.get(ctx, address, condition, func(r *fetch.Response) bool { return refuseBody(address, r) == "" },
		func(response *fetch.Response, err error) {
			switch {
			case errors.Is(err, fetch.ErrTooLarge):
				got.page = &Page{URL: address, State: Skipped, Reason: reasonTooLarge}
			case err != nil:
				got.page = s.failure(address, describe(err))
			case response.Status == http.StatusNotModified && condition != nil:
				page := *known
				if page.State == Failed {
					page.State, page.Reason = Fetched, ""
				}
				got.page = &page
				noIndex, noFollow := robots.Tags(response.Header)
				again = noIndex || noFollow // new on the server, though the file is the same
			default:
				got = s.interpret(address, response)
				got.status = response.Status
			}
		})
	if again {
		return s.fetch(ctx, address, nil)
	}
	return got
}

func conditionOn(known *Page) http.Header {
	if known == nil || known.ETag == "" && known.Modified == "" {
		return nil
	}
	condition := http.Header{}
	if tag := known.ETag; tag != "" {
		if bare, ok := strings.CutSuffix(tag, `-gzip"`); ok {
			tag += ", " + bare + `"` // Apache adds the suffix, and then does not know the tag
		}
		condition["If-None-Match"] = []string{tag}
	}
	if known.Modified != "" {
		condition["If-Modified-Since"] = []string{known.Modified}
	}
	return condition
}

// failure returns a page that could not be read this time, with all that the last run knew of it.
func (s *site) failure(address, reason string) *Page {
	page := Page{URL: address}
	if previous := s.session.Previous[address]; previous != nil {
		page = *previous
	}
	if page.Text == (TextID{}) || s.scope.prefix != "" && s.scope.unwanted(address) != "" {
		page.Text, page.ETag, page.Modified = TextID{}, "", "" // "not modified" would not say what it was
	}
	page.State, page.Reason = Failed, reason
	return &page
}

func (s *site) interpret(address string, response *fetch.Response) reading {
	switch status := response.Status; status {
	case http.StatusOK, http.StatusNonAuthoritativeInfo:
		return s.readBody(address, response)
	case http.StatusNoContent:
		return reading{page: &Page{URL: address, State: Skipped, Reason: reasonNoText}}
	case http.StatusNotFound, http.StatusGone:
		return reading{page: &Page{URL: address, State: Failed, Reason: statusText(status)}}
	}
	if !isRedirect(response.Status) {
		return reading{page: s.failure(address, statusText(response.Status))}
	}
	target, ok := redirectTarget(address, response.Header.Get("Location"))
	if !ok {
		return reading{page: s.failure(address, statusText(response.Status)+", to no http or https address")}
	}
	return reading{page: &Page{URL: address, State: Redirected, Target: target}}
}

func isRedirect(status int) bool {
	return 301 <= status && status <= 303 || status == 307 || status == 308
}

func redirectTarget(address, location string) (string, bool) {
	target, ok := weburl.NewBase(address, "").Resolve(location)
	return target, ok && location != "" && strings.HasPrefix(target, "http")
}

func statusText(status int) string {
	return strings.TrimSpace(fmt.Sprintf("%d %s", status, http.StatusText(status)))
}

// refuseBody returns why a response's body is not worth its download, or "".
func refuseBody(address string, response *fetch.Response) string {
	if response.Status >= 300 {
		return statusText(response.Status)
	}
	if formatOf(address, response.Header) == formatNone {
		return reasonNotText
	}
	if size, _ := strconv.ParseInt(response.Header.Get("Content-Length"), 10, 64); size > MaxPageSize {
		return reasonTooLarge
	}
	return ""
}

// formatOf goes by the Content-Type, and by the name where servers are known not to tell.
func formatOf(address string, header http.Header) format {
	byName := formatOfName(withoutQuery(address))
	switch fetch.MediaType(header.Get("Content-Type")) {
	case "text/html", "application/xhtml+xml":
		return formatHTML
	case "text/markdown", "text/x-markdown":
		return formatMarkdown
	case "text/plain", "text/x-rst":
		if byName == formatMarkdown {
			return byName
		}
		return formatPlain
	case "application/octet-stream":
		return byName
	case "":
		return max(byName, formatHTML)
	}
	return formatNone
}

func (s *site) readBody(address string, response *fetch.Response) reading {
	header := response.Header
	page := &Page{URL: address}
	noIndex, noFollow := robots.Tags(header)
	if !noIndex && !noFollow { // a header can be lifted while the file stays "not modified"
		page.ETag, page.Modified = header.Get("Etag"), header.Get("Last-Modified")
	}
	if reason := refuseBody(address, response); reason != "" {
		page.State, page.Reason = Skipped, reason
		return reading{page: page}
	}
	if coding := strings.ToLower(header.Get("Content-Encoding")); coding == "br" || coding == "zstd" || coding == "deflate" {
		return reading{page: s.failure(address, "sent in the "+coding+" encoding, which was not asked for")}
	}
	doc, err := formatOf(address, header).read(response.Body, header.Get("Content-Type"))
	if err != nil {
		page.State, page.Reason = Skipped, err.Error()
		return reading{page: page}
	}
	if target, ok := forwardsTo(address, doc); ok {
		page.State, page.Target = Redirected, target
		return reading{page: page, doc: doc}
	}
	base := weburl.NewBase(address, doc.Base)
	if !noFollow && !doc.NoFollow {
		page.Links = s.scope.linksOf(base, doc)
	}
	if noIndex || doc.NoIndex {
		page.State, page.Reason = Skipped, reasonNoIndex
	} else if doc.Canonical != "" {
		page.Target, _ = s.scope.resolve(base, doc.Canonical)
	}
	page.Gist = gist(address, doc)
	return reading{page: page, doc: doc}
}

// forwardsTo spots the stub that a static site leaves in place of a redirect: a meta refresh, a
// line of text, and no link to anywhere else.
func forwardsTo(address string, doc *extract.Document) (string, bool) {
	if doc.Refresh == "" || len(doc.VisibleText()) > 400 {
		return "", false
	}
	base := weburl.NewBase(address, doc.Base)
	target, ok := base.Resolve(doc.Refresh)
	for _, link := range doc.Links {
		if other, _ := base.Resolve(link.Href); other != target {
			return "", false
		}
	}
	return target, ok && target != address && strings.HasPrefix(target, "http")
}
