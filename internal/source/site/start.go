package site

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"websearch/internal/source"
	"websearch/internal/source/remote"
	"websearch/internal/weburl"
)

// land follows the start URL to where it leads, and takes the scope from there. It returns the
// redirects on the way, and then the start page.
func (s *site) land(ctx context.Context, start string) ([]*source.Page, error) {
	var trail []*source.Page
	for address := start; ; {
		if origin := weburl.Origin(address); origin != s.scope.origin {
			rules, err := s.host.LoadRobots(ctx, origin, s.options.Delay)
			if err != nil {
				return nil, err
			}
			s.scope.origin, s.robots = origin, rules
		}
		if !s.robots.Allows(address[len(s.scope.origin):]) {
			return nil, fmt.Errorf("%s/robots.txt does not allow %s to be fetched", s.scope.origin, address)
		}
		got := s.fetchStart(ctx, address)
		trail = append(trail, got.Page)
		if got.Page.State != source.Redirected {
			return trail, s.settleOn(ctx, start, trail, got)
		}
		address = got.Page.Target
		switch {
		case remote.LeadsToSignIn(start, address):
			return nil, s.needsCredentials(got.Page.URL, "the start page redirects to a sign-in page, "+weburl.WithoutQuery(address))
		case !related(weburl.Origin(got.Page.URL), weburl.Origin(address)):
			return nil, fmt.Errorf("the start page redirects to another host; if that is the site you want, index %s", address)
		case slices.ContainsFunc(trail, func(p *source.Page) bool { return p.URL == address }):
			return nil, errors.New("the start page " + remote.ReasonLoop)
		case len(trail) > remote.MaxRedirects:
			return nil, errors.New("the start page " + remote.ReasonRedirects)
		}
	}
}

// fetchStart asks the server even when the page is in hand, to learn whether the site is there.
func (s *site) fetchStart(ctx context.Context, address string) remote.Reading {
	known, _ := remote.Known(&s.session, address)
	got := s.host.Read(ctx, address, known, false)
	s.noteLinks(got)
	return got
}

// settleOn checks the page at the end of the trail, and makes its folder the scope.
func (s *site) settleOn(ctx context.Context, start string, trail []*source.Page, got remote.Reading) error {
	page := got.Page
	name := "the start page"
	if page.URL != start {
		name += ", which redirects to " + page.URL + ","
	}
	switch {
	case page.Cause == source.Forbidden:
		return s.needsCredentials(page.URL, name+" answered "+page.Reason)
	case page.State == source.Failed && got.Status >= http.StatusMultipleChoices:
		return fmt.Errorf("%s answered %s", name, page.Reason)
	case page.State == source.Failed:
		return fmt.Errorf("%s could not be read: %s", name, page.Reason)
	case page.State == source.Skipped && page.Details().Digest.IsZero():
		return fmt.Errorf("%s cannot be indexed: %s", name, page.Reason)
	}
	s.scope = newScope(trail, s.options)
	s.host.Home = page.URL
	if !s.canStand(page) { // which could not be told before there was a scope
		got = s.host.Read(ctx, page.URL, nil, s.scope.included(page.URL))
		s.noteLinks(got)
	}
	trail[len(trail)-1] = s.keep(ctx, got)
	return nil
}

func (s *site) needsCredentials(address, what string) error {
	switch {
	case !s.host.HasHeader():
		return fmt.Errorf("%s: credentials are needed; give them in the URL or with --header", what)
	case !s.host.Trusts(weburl.Origin(address)):
		return fmt.Errorf("%s: credentials are needed, and those given go to %s only; index %s instead", what, s.host.Trusted, address)
	}
	return fmt.Errorf("%s: other credentials are needed, since those given were refused", what)
}

// related reports whether one origin may hand its start page to another: the same host by the
// other scheme, its www. twin, or one of its subdomains. Another port is another server.
func related(from, to string) bool {
	a, errA := url.Parse(from)
	b, errB := url.Parse(to)
	if errA != nil || errB != nil || a.Scheme == b.Scheme && a.Port() != b.Port() {
		return false
	}
	return strings.HasSuffix("."+b.Hostname(), "."+strings.TrimPrefix(a.Hostname(), "www."))
}
