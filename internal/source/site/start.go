package site

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"websearch/internal/fetch"
	"websearch/internal/source"
	"websearch/internal/source/site/robots"
	"websearch/internal/weburl"
)

// land follows the start URL to where it leads, and takes the scope from there. It returns the
// redirects on the way, and then the start page.
func (s *site) land(ctx context.Context, start string) ([]*source.Page, error) {
	var trail []*source.Page
	for address := start; ; {
		if origin := weburl.Origin(address); origin != s.scope.origin {
			s.scope.origin = origin
			if err := s.loadRobots(ctx); err != nil {
				return nil, err
			}
		}
		if !s.robots.Allows(address[len(s.scope.origin):]) {
			return nil, fmt.Errorf("%s/robots.txt does not allow %s to be fetched", s.scope.origin, address)
		}
		got := s.fetchStart(ctx, address)
		trail = append(trail, got.page)
		if got.page.State != source.Redirected {
			return trail, s.settleOn(ctx, start, trail, got)
		}
		address = got.page.Target
		switch {
		case leadsToSignIn(start, address):
			return nil, s.needsCredentials(got.page.URL, "the start page redirects to a sign-in page, "+withoutQuery(address))
		case !related(weburl.Origin(got.page.URL), weburl.Origin(address)):
			return nil, fmt.Errorf("the start page redirects to another host; if that is the site you want, index %s", address)
		case slices.ContainsFunc(trail, func(p *source.Page) bool { return p.URL == address }):
			return nil, errors.New("the start page " + reasonLoop)
		case len(trail) > maxRedirects:
			return nil, errors.New("the start page " + reasonRedirects)
		}
	}
}

// fetchStart asks the server even when the page is in hand, to learn whether the site is there.
func (s *site) fetchStart(ctx context.Context, address string) reading {
	known := s.session.Resumed[address]
	if known == nil {
		known = s.session.Previous[address]
	}
	return s.fetch(ctx, address, known)
}

// settleOn checks the page at the end of the trail, and makes its folder the scope.
func (s *site) settleOn(ctx context.Context, start string, trail []*source.Page, got reading) error {
	page := got.page
	name := "the start page"
	if page.URL != start {
		name += ", which redirects to " + page.URL + ","
	}
	switch {
	case got.status == http.StatusUnauthorized || got.status == http.StatusForbidden:
		return s.needsCredentials(page.URL, name+" answered "+page.Reason)
	case page.State == source.Failed && got.status >= 300:
		return fmt.Errorf("%s answered %s", name, page.Reason)
	case page.State == source.Failed:
		return fmt.Errorf("%s could not be read: %s", name, page.Reason)
	case page.State == source.Skipped && page.Gist == 0:
		return fmt.Errorf("%s cannot be indexed: %s", name, page.Reason)
	}
	s.scope = newScope(trail, s.options)
	s.host.home = page.URL
	if !s.canStand(page) { // which could not be told before there was a scope
		got = s.fetch(ctx, page.URL, nil)
	}
	trail[len(trail)-1] = s.keep(got)
	return nil
}

func (s *site) needsCredentials(address, what string) error {
	switch {
	case len(s.host.header) == 0:
		return fmt.Errorf("%s: credentials are needed; give them in the URL or with --header", what)
	case !s.host.trusts(weburl.Origin(address)):
		return fmt.Errorf("%s: credentials are needed, and those given go to %s only; index %s instead", what, s.host.trusted, address)
	}
	return fmt.Errorf("%s: other credentials are needed, since those given were refused", what)
}

// loadRobots gets the rules of the scope's origin, and slows down to its Crawl-delay.
func (s *site) loadRobots(ctx context.Context) error {
	origin := s.scope.origin
	s.host.pace.setDelay(s.options.Delay)
	rules, err := robots.Load(origin, func(address *url.URL) (*fetch.Response, error) {
		return s.host.download(ctx, address.String())
	})
	if _, answered := errors.AsType[robots.StatusError](err); answered {
		return fmt.Errorf("%s/%w, so nothing may be fetched for now", origin, err)
	} else if err != nil {
		return fmt.Errorf("cannot get %s/robots.txt, so nothing was fetched: %s", origin, describe(err))
	}
	if rules.Delay > max(maxWait, s.options.Delay) {
		return fmt.Errorf("%s/robots.txt asks for %v between requests; give --delay %[2]v to crawl that slowly", origin, rules.Delay)
	}
	s.robots = rules
	s.host.pace.setDelay(max(rules.Delay, s.options.Delay))
	return nil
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

// leadsToSignIn spots the redirect that a private site gives strangers. Taken for a move, it would
// put the sign-in form in the place of the site. Manuals have pages about signing in too, so the
// sign must be one that the first address did not have.
func leadsToSignIn(from, to string) bool {
	if saysWhereToReturn(to) && !saysWhereToReturn(from) {
		return true
	}
	path := strings.ToLower(withoutQuery(to)[len(weburl.Origin(to)):])
	names := strings.Split(strings.Trim(path, "/"), "/")
	if last := len(names) - 1; weburl.Origin(from) == weburl.Origin(to) && !strings.Contains(to, "?") {
		if last > 0 && strings.HasPrefix(names[last], "index.") {
			last--
		}
		names = names[last:] // a folder of that name is only a subject
	}
	return slices.ContainsFunc(names, func(name string) bool {
		switch name, _, _ = strings.Cut(name, "."); name {
		case "login", "log-in", "logon", "signin", "sign-in", "sign_in", "sso", "authorize", "wp-login":
			return !strings.Contains(strings.ToLower(from[len(weburl.Origin(from)):]), "/"+name)
		}
		return false
	})
}

func saysWhereToReturn(address string) bool {
	_, query, _ := strings.Cut(strings.ToLower(address), "?")
	for parameter := range strings.SplitSeq(query, "&") {
		switch key, value, _ := strings.Cut(parameter, "="); key {
		case "next", "continue", "return", "return_to", "returnto", "returnurl", "redirect_uri", "redirect_to":
			return strings.Contains(weburl.Unescape(value), "/")
		}
	}
	return false
}
