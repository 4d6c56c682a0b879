package remote

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"websearch/internal/doc"
	"websearch/internal/fetch"
	"websearch/internal/format"
	"websearch/internal/source"
	"websearch/internal/source/site/robots"
	"websearch/internal/weburl"
)

// Reasons that every source which fetches pages gives.
const (
	ReasonRobots  = "robots.txt does not allow it"
	ReasonSignIn  = "redirects to a sign-in page; credentials are needed"
	reasonNoIndex = "it asks not to be indexed (noindex)"
)

// largestDownload keeps a server that never stops from filling the disk.
const largestDownload = 2 << 30

// freshFor is how long a page that an interrupted run saved is taken on trust.
const freshFor = time.Hour

// A Reading is what one request made of a URL.
type Reading struct {
	Page   *source.Page  // the caller's own, to change; if it has Failed, it holds nothing from before
	Doc    *doc.Document // set if the body was read; its Hints include what the headers asked
	Status int

	// Archive is the body, in place of Doc, of a File that holds pages of its own. It lasts until Close.
	Archive io.Reader
	File    format.File
	spool   *fetch.Spool
}

// Close frees the Archive, if there is one.
func (r Reading) Close() { r.spool.Close() }

// Known returns a copy of the latest that a session holds of an address, or nil if that is
// nothing or today's reader would make something else of it. A fresh page needs no request.
func Known(session *source.Session, address string) (known *source.Page, fresh bool) {
	resumed := session.Resumed[address]
	latest := cmp.Or(resumed, session.Previous.At(address))
	if latest == nil || latest.Inside != "" || !format.IsCurrent(latest.Reader) {
		return nil, false
	}
	page := *latest
	page.Edit().Saved = 0
	return &page, resumed != nil && time.Since(time.Unix(resumed.Details().Saved, 0)).Abs() < freshFor
}

// Save passes a page to a session with the time, and sets its Text.
func Save(session *source.Session, page *source.Page, d *doc.Document) error {
	stamped := *page
	stamped.Edit().Saved = time.Now().Unix()
	err := session.Save(&stamped, d)
	page.Text = stamped.Text
	// Many servers give every page a new time whenever the site is built.
	if previous := session.Previous.At(page.URL); previous.HasText() && previous.Text == page.Text {
		page.Date = cmp.Or(previous.Date, page.Date)
	}
	return err
}

// Read requests an address, on the condition that it differs from the known page, which may be
// nil. With anyText, text of any type is read.
func (h *Host) Read(ctx context.Context, address string, known *source.Page, anyText bool) Reading {
	condition := conditionOn(known)
	fileOf := func(r *fetch.Response) format.File {
		return format.File{Name: address, ContentType: r.Header.Get("Content-Type"), Served: true, Bulky: isBulky(r), AnyText: anyText}
	}
	wantBody := func(r *fetch.Response) bool {
		_, readable := format.ReaderOf(fileOf(r))
		return readable && r.Status < http.StatusMultipleChoices && !saysTooLarge(fileOf(r), r)
	}
	request := fetch.Request{Header: condition, WantBody: wantBody, Limit: func(r *fetch.Response) int64 { return limitOf(fileOf(r)) }}
	var got Reading
	again := false
	h.get(ctx, address, request, func(response *fetch.Response, err error) {
		switch {
		case errors.Is(err, fetch.ErrTooLarge):
			got.Page = tooLarge(fileOf(response))
		case err != nil:
			got.Page = Failure(address, source.Unreachable, Describe(err))
		case response.Status == http.StatusNotModified && condition != nil:
			page := *known
			if page.State == source.Failed {
				page.State, page.Cause, page.Reason = source.Fetched, source.Other, ""
			}
			got.Page = &page
			noIndex, noFollow := robots.Tags(response.Header)
			again = noIndex || noFollow // new on the server, though the file is the same
		default:
			got = interpret(ctx, fileOf(response), response)
			if got.Status = response.Status; got.Archive == nil {
				response.Spool.Close()
			}
		}
	})
	if again {
		return h.Read(ctx, address, nil, anyText)
	}
	return got
}

func conditionOn(known *source.Page) http.Header {
	if known == nil || known.Details().ETag == "" && known.Details().Modified == "" {
		return nil
	}
	condition := http.Header{}
	if tag := known.Details().ETag; tag != "" {
		if bare, ok := strings.CutSuffix(tag, `-gzip"`); ok {
			tag += ", " + bare + `"` // Apache adds the suffix, and then does not know the tag
		}
		condition["If-None-Match"] = []string{tag}
	}
	if known.Details().Modified != "" {
		condition["If-Modified-Since"] = []string{known.Details().Modified}
	}
	return condition
}

func isBulky(response *fetch.Response) bool {
	const largestGlance = 8 << 20
	size, err := strconv.ParseInt(response.Header.Get("Content-Length"), 10, 64)
	return err != nil || size > largestGlance
}

func limitOf(file format.File) int64 { return min(format.Limit(file), largestDownload) }

func tooLarge(file format.File) *source.Page {
	return Failure(file.Name, source.TooLarge, format.TooLarge(limitOf(file)).Error())
}

func saysTooLarge(file format.File, response *fetch.Response) bool {
	size, _ := strconv.ParseInt(response.Header.Get("Content-Length"), 10, 64)
	return size > limitOf(file)
}

func interpret(ctx context.Context, file format.File, response *fetch.Response) Reading {
	page := &source.Page{URL: file.Name}
	reader, readable := format.ReaderOf(file)
	page.Reader = reader
	noIndex, noFollow := robots.Tags(response.Header)
	if response.Status < http.StatusMultipleChoices && !noIndex && !noFollow { // a header can be lifted while the file stays "not modified"
		details := page.Edit()
		details.ETag, details.Modified = response.Header.Get("Etag"), response.Header.Get("Last-Modified")
	}
	switch status := response.Status; {
	case IsRedirect(status):
		return Reading{Page: redirect(page, response)}
	case status == http.StatusNoContent:
		return Reading{Page: unread(page, doc.ErrNoText)}
	case status != http.StatusOK && status != http.StatusNonAuthoritativeInfo:
		return Reading{Page: Failure(page.URL, causeOf(status), StatusText(status))}
	case !readable:
		return Reading{Page: unread(page, fmt.Errorf("%w (%s)", doc.ErrUnknownType, fetch.MediaType(file.ContentType)))}
	case saysTooLarge(file, response):
		return Reading{Page: tooLarge(file)}
	case format.IsArchive(file) && noIndex:
		return Reading{Page: page.Without(source.Skipped, source.NoIndex, reasonNoIndex)}
	case format.IsArchive(file) && response.Spool != nil:
		return Reading{Page: page, Archive: response.Spool, File: file, spool: response.Spool}
	case format.IsArchive(file):
		return Reading{Page: page, Archive: bytes.NewReader(bytes.Clone(response.Body)), File: file}
	}
	var body io.Reader = bytes.NewReader(response.Body)
	if response.Spool != nil {
		body = response.Spool
	}
	d, err := format.Read(ctx, file, body, nil)
	if err == nil && d == nil { // only its content shows that it is a mailbox
		err = doc.ErrUnknownType
	}
	if err != nil {
		return Reading{Page: unread(page, err)}
	}
	encodeQueries(d)
	d.NoIndex, d.NoFollow = d.NoIndex || noIndex, d.NoFollow || noFollow
	d.Refresh = cmp.Or(refreshTarget(response.Header), d.Refresh)
	describeDocument(page, d)
	modified, _ := http.ParseTime(response.Header.Get("Last-Modified"))
	path, _, _ := strings.Cut(page.URL, "?")
	page.Date = source.DateOf(weburl.Unescape(path), d, modified)
	return Reading{Page: page, Doc: d}
}

// unread returns a page whose body gave no document.
func unread(page *source.Page, err error) *source.Page {
	state, cause := source.Outcome(err)
	if state == source.Failed {
		return Failure(page.URL, cause, err.Error())
	}
	return page.Without(state, cause, err.Error())
}

func describeDocument(page *source.Page, d *doc.Document) {
	if target, ok := forwardsTo(page.URL, d); ok {
		page.State, page.Target = source.Redirected, target
		return
	}
	page.Edit().Digest, page.Reason = source.DigestOf(page.URL, d), d.Warning
	if d.NoIndex {
		page.State, page.Cause, page.Reason = source.Skipped, source.NoIndex, reasonNoIndex
	}
}
