package site

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"websearch/internal/doc"
	"websearch/internal/extract"
	"websearch/internal/fetch"
	"websearch/internal/format"
	"websearch/internal/source"
	"websearch/internal/source/site/robots"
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
	page   *source.Page  // the caller's own, to change
	d      *doc.Document // set if the body was read
	status int
}

// visit learns what is at an address. It depends on nothing but the server and the session, so
// visits may run in any order.
func (s *site) visit(ctx context.Context, address string) *source.Page {
	if resumed := s.session.Resumed[address]; resumed != nil && s.canStand(resumed) {
		page := *resumed
		return s.applyOptions(&page)
	}
	known := s.session.Previous[address]
	if known != nil && !s.canStand(known) {
		known = nil
	}
	got := s.fetch(ctx, address, known)
	if page := got.page; page.State == source.Redirected {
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
func (s *site) canStand(page *source.Page) bool {
	return !strings.HasPrefix(page.Reason, "matches ") || s.scope.unwanted(page.URL) != ""
}

// keep saves a reading, and returns its page as the index will hold it.
func (s *site) keep(got reading) *source.Page {
	page, d := got.page, got.d
	if page.State == source.Failed {
		return page
	}
	if page.State == source.Fetched && !s.scope.holds(page.Target) {
		page.Target = ""
	}
	if page.State != source.Fetched || s.scope.unwanted(page.URL) != "" {
		d = nil
	}
	if d == nil {
		s.applyOptions(page)
	}
	if got.d != nil || time.Since(s.began) >= s.timing.quick {
		if err := s.session.Save(page, d); err != nil {
			s.host.stop(err)
		}
	}
	saved := *page // the session may still hold the first
	return s.applyOptions(&saved)
}

// applyOptions marks a page that was read for its links alone.
func (s *site) applyOptions(page *source.Page) *source.Page {
	if page.State != source.Fetched {
		return page
	}
	if reason := s.scope.unwanted(page.URL); reason != "" {
		page.State, page.Reason, page.Text = source.Skipped, reason, doc.ID{}
	} else if page.Text == (doc.ID{}) {
		page.State, page.Reason = source.Skipped, reasonNoText
	}
	return page
}

// fetch requests an address, on the condition that it differs from the known page, which may be nil.
func (s *site) fetch(ctx context.Context, address string, known *source.Page) reading {
	condition := conditionOn(known)
	var got reading
	again := false
	s.host.get(ctx, address, condition, func(r *fetch.Response) bool { return refuseBody(address, r) == "" },
		func(response *fetch.Response, err error) {
			switch {
			case errors.Is(err, fetch.ErrTooLarge):
				got.page = &source.Page{URL: address, State: source.Skipped, Reason: reasonTooLarge}
			case err != nil:
				got.page = s.failure(address, describe(err))
			case response.Status == http.StatusNotModified && condition != nil:
				page := *known
				if page.State == source.Failed {
					page.State, page.Reason = source.Fetched, ""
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

func conditionOn(known *source.Page) http.Header {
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
func (s *site) failure(address, reason string) *source.Page {
	page := source.Page{URL: address}
	if previous := s.session.Previous[address]; previous != nil {
		page = *previous
	}
	if page.Text == (doc.ID{}) || s.scope.prefix != "" && s.scope.unwanted(address) != "" {
		page.Text, page.ETag, page.Modified = doc.ID{}, "", "" // "not modified" would not say what it was
	}
	page.State, page.Reason = source.Failed, reason
	return &page
}

func (s *site) interpret(address string, response *fetch.Response) reading {
	switch status := response.Status; status {
	case http.StatusOK, http.StatusNonAuthoritativeInfo:
		return s.readBody(address, response)
	case http.StatusNoContent:
		return reading{page: &source.Page{URL: address, State: source.Skipped, Reason: reasonNoText}}
	case http.StatusNotFound, http.StatusGone:
		return reading{page: &source.Page{URL: address, State: source.Failed, Reason: statusText(status)}}
	}
	if !isRedirect(response.Status) {
		return reading{page: s.failure(address, statusText(response.Status))}
	}
	target, ok := redirectTarget(address, response.Header.Get("Location"))
	if !ok {
		return reading{page: s.failure(address, statusText(response.Status)+", to no http or https address")}
	}
	return reading{page: &source.Page{URL: address, State: source.Redirected, Target: target}}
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
	if _, ok := format.ReaderOf(fileOf(address, response.Header)); !ok {
		return reasonNotText
	}
	if size, _ := strconv.ParseInt(response.Header.Get("Content-Length"), 10, 64); size > format.MaxSize {
		return reasonTooLarge
	}
	return ""
}

func fileOf(address string, header http.Header) format.File {
	return format.File{Name: address, ContentType: header.Get("Content-Type"), Served: true}
}

func (s *site) readBody(address string, response *fetch.Response) reading {
	header := response.Header
	page := &source.Page{URL: address}
	noIndex, noFollow := robots.Tags(header)
	if !noIndex && !noFollow { // a header can be lifted while the file stays "not modified"
		page.ETag, page.Modified = header.Get("Etag"), header.Get("Last-Modified")
	}
	if reason := refuseBody(address, response); reason != "" {
		page.State, page.Reason = source.Skipped, reason
		return reading{page: page}
	}
	if coding := strings.ToLower(header.Get("Content-Encoding")); coding == "br" || coding == "zstd" || coding == "deflate" {
		return reading{page: s.failure(address, "sent in the "+coding+" encoding, which was not asked for")}
	}
	var d *doc.Document
	err := format.Read(context.TODO(), fileOf(address, header), bytes.NewReader(response.Body), func(item format.Item) error {
		d = item.Doc
		return nil
	})
	if err != nil {
		page.State, page.Reason = source.Skipped, err.Error()
		return reading{page: page}
	}
	if target, ok := forwardsTo(address, d); ok {
		page.State, page.Target = source.Redirected, target
		return reading{page: page, d: d}
	}
	base := weburl.NewBase(address, d.Base)
	if !noFollow && !d.NoFollow {
		page.Links = s.scope.linksOf(base, d)
	}
	if noIndex || d.NoIndex {
		page.State, page.Reason = source.Skipped, reasonNoIndex
	} else if d.Canonical != "" {
		page.Target, _ = s.scope.resolve(base, d.Canonical)
	}
	page.Gist = gist(address, d)
	return reading{page: page, d: d}
}

// forwardsTo spots the stub that a static site leaves in place of a redirect: a meta refresh, a
// line of text, and no link to anywhere else.
func forwardsTo(address string, d *doc.Document) (string, bool) {
	if d.Refresh == "" || len(extract.FromDoc(d).VisibleText()) > 400 {
		return "", false
	}
	base := weburl.NewBase(address, d.Base)
	target, ok := base.Resolve(d.Refresh)
	for _, link := range d.Links {
		if other, _ := base.Resolve(link.Href); other != target {
			return "", false
		}
	}
	return target, ok && target != address && strings.HasPrefix(target, "http")
}
