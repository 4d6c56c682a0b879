package bookmarks

import (
	"cmp"
	"context"
	"encoding/base64"
	"net/http"
	"slices"
	"strings"
	"sync"

	"websearch/internal/doc"
	"websearch/internal/format"
	"websearch/internal/source"
	"websearch/internal/source/remote"
	"websearch/internal/source/site/robots"
	"websearch/internal/weburl"
)

// A server is one origin that bookmarks lead to.
type server struct {
	host  *remote.Host
	rules func() (*robots.Rules, error)
	ctx   context.Context // ends if the server asks to be left alone
}

// visit returns the best that can be had of a bookmark: its page, else a copy, else its label.
func (r *run) visit(ctx context.Context, e *entry) *source.Page {
	_, name, _ := strings.Cut(weburl.Unescape(e.url), "://")
	if reason := cmp.Or(r.globs.Excluded(name), r.globs.NotIncluded(name)); reason != "" {
		return &source.Page{URL: e.url, State: source.Skipped, Cause: source.ByOption, Reason: reason}
	}
	known, fresh := remote.Known(&r.session, e.url)
	if !known.HasText() || known.Details().Label != e.String() {
		known = nil
	} else if fresh {
		return known
	}
	got := r.follow(ctx, e, known)
	page, d := got.Page, got.Doc
	if page.State == source.Fetched && !page.HasText() {
		r.saveDocument(e, page, d)
	}
	previous := r.session.Previous.At(e.url)
	hasCopy := previous.HasText() && previous.Reader != source.TitleOnly
	switch {
	case page.HasText():
		return page
	case hasCopy && remote.IsPassing(page):
		return remote.KeepCopy(page, previous)
	}
	page = &source.Page{URL: e.url, State: page.State, Cause: page.Cause, Reason: page.Reason, Reader: source.TitleOnly,
		Date: doc.DateOf(e.added)}
	page.Edit().Label = e.String()
	// An earlier copy is found by the label that it was saved with.
	hasCopy = hasCopy || previous.HasEarlier() && !previous.HasText()
	if !hasCopy || previous.Details().Label != page.Details().Label || r.session.DropsEarlier {
		d := &doc.Document{Title: e.title}
		e.applyTo(d)
		r.save(page, d)
	}
	return page
}

// saveDocument files a page that has been read under its bookmark.
func (r *run) saveDocument(e *entry, page *source.Page, d *doc.Document) {
	if d == nil || !slices.ContainsFunc(d.Blocks, func(b doc.Block) bool { return b.Text != "" }) {
		*page = *page.Without(source.Skipped, source.NoText, "it "+doc.ErrNoText.Error())
		return
	}
	if page.URL != e.url {
		d.Base, _ = weburl.NewBase(page.URL, "").Resolve(cmp.Or(d.Base, page.URL))
		page.URL, page.Target = e.url, page.URL
	}
	page.Edit().Label = e.String()
	if !e.added.IsZero() { // which says more than the time that a server gives
		page.Date = source.DateOf(weburl.Unescape(weburl.WithoutQuery(e.url)), d, e.added)
	}
	e.applyTo(d)
	r.save(page, d)
}

func (r *run) save(page *source.Page, d *doc.Document) {
	if err := remote.Save(&r.session, page, d); err != nil {
		r.stop(err)
	}
}

// follow reads the page at the end of a bookmark's redirects.
func (r *run) follow(ctx context.Context, e *entry, known *source.Page) remote.Reading {
	failure := func(cause source.Cause, reason string) remote.Reading {
		return remote.Reading{Page: remote.Failure(e.url, cause, reason)}
	}
	for trail := []string{e.url}; ; {
		address := trail[len(trail)-1]
		got := r.request(ctx, e, address, known)
		if got.Page.State != source.Redirected {
			return got
		}
		switch target := got.Page.Target; {
		case remote.LeadsToSignIn(e.url, target):
			return failure(source.SignIn, remote.ReasonSignIn)
		case !weburl.MayLead(address, target):
			return failure(source.Forbidden, "redirects from the web to an address on this machine or network")
		case slices.Contains(trail, target):
			return failure(source.Unreachable, remote.ReasonLoop)
		case len(trail) > remote.MaxRedirects:
			return failure(source.Unreachable, remote.ReasonRedirects)
		default:
			trail = append(trail, target)
		}
	}
}

// request asks for one address on the way to a bookmark's page, if its robots.txt allows.
func (r *run) request(ctx context.Context, e *entry, address string, known *source.Page) remote.Reading {
	skipped := func(cause source.Cause, reason string) remote.Reading {
		return remote.Reading{Page: &source.Page{URL: address, State: source.Skipped, Cause: cause, Reason: reason}}
	}
	if format.IsMedia(address) {
		return skipped(source.UnknownType, "it "+doc.ErrUnknownType.Error())
	}
	origin := weburl.Origin(address)
	s := r.server(ctx, origin)
	rules, err := s.rules()
	if err = cmp.Or(context.Cause(s.ctx), err); err != nil {
		return remote.Reading{Page: remote.Failure(address, source.Unreachable, err.Error())}
	}
	if !rules.Allows(address[len(origin):]) {
		return skipped(source.Robots, remote.ReasonRobots)
	}
	host := s.host
	if e.credentials != "" {
		authorization := "Basic " + base64.StdEncoding.EncodeToString([]byte(e.credentials))
		host = host.WithHeader(weburl.Origin(e.url), http.Header{"Authorization": {authorization}})
	}
	if known != nil && address != cmp.Or(known.Target, known.URL) {
		known = nil // its validators are another address's
	}
	got := host.Read(s.ctx, address, known, true)
	got.Close() // an archive's pages are not the bookmark's
	if got.Page.State == source.Failed && s.ctx.Err() != nil {
		got.Page.Reason = context.Cause(s.ctx).Error()
	}
	return got
}

func (r *run) server(ctx context.Context, origin string) *server {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.servers[origin] == nil {
		ctx, stop := context.WithCancelCause(ctx)
		host := r.client.NewHost(r.options.Concurrency, stop)
		rules := sync.OnceValues(func() (*robots.Rules, error) { return host.LoadRobots(ctx, origin, r.options.Delay) })
		r.servers[origin] = &server{host: host, rules: rules, ctx: ctx}
	}
	return r.servers[origin]
}
