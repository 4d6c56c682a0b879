package classic

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"strings"
	"time"

	"websearch/internal/classroom/browse"
	"websearch/internal/fetch"
	"websearch/internal/source/site/robots"
	"websearch/internal/weburl"
)

const (
	maxRedirects = 10
	maxDelay     = time.Minute // the longest Crawl-delay that the user is kept waiting for
)

// A browser reads pages for the Browser dialect.
type browser struct {
	client  *fetch.Client
	origins map[string]*origin
	read    map[string]bool // the URLs of the pages that it has returned
}

// An origin is a scheme, host and port, and what is known of it.
type origin struct {
	user    *url.Userinfo // from a start URL; sent nowhere else
	rules   *robots.Rules
	refusal error // why nothing may be fetched from it
	last    time.Time
}

func newBrowser(client *fetch.Client) *browser {
	return &browser{client: client, origins: map[string]*origin{}, read: map[string]bool{}}
}

// visit is a ReadFunc. It reports a failure as a page that is left out, and never as an error.
func (b *browser) visit(ctx context.Context, address string) (Page, error) {
	var page Page
	var err error
	if name, ok := fetch.FilePath(address); ok {
		page, err = b.readFile(name)
	} else {
		page, err = b.follow(ctx, address)
	}
	if err != nil {
		page.LeftOut, page.Warnings = true, []string{"left out: " + err.Error()}
	}
	b.read[page.URL] = true
	return page, nil
}

// follow reads the page at the end of any redirects. With an error, the page has only its URL.
func (b *browser) follow(ctx context.Context, typed string) (Page, error) {
	scheme, rest := cutScheme(typed)
	address := browse.Normalize(scheme + "://" + rest)
	if address == "" {
		return Page{}, errors.New("it is not a valid http, https or file URL")
	}
	first := Page{URL: address}
	if end := strings.IndexAny(rest, "/?#"); end >= 0 {
		rest = rest[:end]
	}
	if parsed, err := parseAuthority(scheme, rest); err == nil && parsed.User != nil {
		b.origin(address).user = parsed.User
	}
	for hops := 0; !b.read[address]; hops++ {
		response, err := b.get(ctx, address)
		if err != nil {
			return Page{URL: address}, err
		}
		location := response.Header.Get("Location")
		switch {
		case response.Status < 300 && response.Declined:
			return Page{URL: address}, errNotText
		case response.Status < 300:
			return browserPage(address, response.Body, response.Header.Get("Content-Type")), nil
		case response.Status >= 400 || location == "":
			return Page{URL: address}, fmt.Errorf("failed with status %d", response.Status)
		case hops == maxRedirects:
			return first, fmt.Errorf("it redirects more than %d times", maxRedirects)
		}
		if address = browse.Resolver(address)(location); !strings.HasPrefix(address, "http") {
			return first, errors.New("it redirects to an address that is not http or https")
		}
	}
	return Page{URL: address}, nil // the walk has it already
}

var errNotText = errors.New("it is not HTML or plain text")

func (b *browser) origin(address string) *origin {
	name := weburl.Origin(address)
	if b.origins[name] == nil {
		b.origins[name] = &origin{}
	}
	return b.origins[name]
}

// get requests a normalized URL, if and when robots.txt allows.
func (b *browser) get(ctx context.Context, address string) (*fetch.Response, error) {
	site, name := b.origin(address), weburl.Origin(address)
	if site.rules == nil && site.refusal == nil {
		site.rules, site.refusal = robots.Load(name, robots.ParseDelayAsRule, func(file *url.URL) (*fetch.Response, error) {
			return b.send(ctx, fetch.Request{URL: file})
		})
		if site.refusal == nil && site.rules.Delay > maxDelay {
			site.refusal = fmt.Errorf("robots.txt asks for %v between requests, and the limit is %v", site.rules.Delay, maxDelay)
		}
	}
	if site.refusal != nil {
		return nil, site.refusal
	}
	if !site.rules.Allows(strings.TrimPrefix(address, name)) {
		return nil, errors.New("robots.txt does not allow it")
	}
	select {
	case <-time.After(site.rules.Delay - time.Since(site.last)):
	case <-ctx.Done():
	}
	site.last = time.Now()
	target, err := url.Parse(address)
	if err != nil {
		return nil, errors.New("the URL is malformed")
	}
	return b.send(ctx, fetch.Request{URL: target, WantBody: func(r *fetch.Response) bool {
		kind := fetch.MediaType(r.Header.Get("Content-Type"))
		return r.Status < 300 && (kind == "" || kind == "text/html" || kind == "application/xhtml+xml" || kind == "text/plain")
	}})
}

func (b *browser) send(ctx context.Context, request fetch.Request) (*fetch.Response, error) {
	if site := b.origins[request.URL.Scheme+"://"+request.URL.Host]; site != nil {
		request.URL = new(*request.URL)
		request.URL.User = site.user
	}
	return b.client.Get(ctx, request)
}

func (b *browser) readFile(name string) (Page, error) {
	address, err := fileURL(name)
	if err != nil {
		return Page{}, err
	}
	body, err := b.client.File(name)
	if err != nil {
		return Page{URL: address}, err
	}
	return browserPage(address, body, ""), nil
}

func fileURL(name string) (string, error) {
	absolute, err := filepath.Abs(name)
	return browse.Normalize(weburl.FileURL(absolute)), err
}

// browserPage reads the text that a browser would show, and the links that it would follow.
func browserPage(address string, body []byte, contentType string) Page {
	text := browse.UTF8(body, contentType)
	if fetch.MediaType(contentType) == "text/plain" {
		return Page{URL: address, Body: body, contentType: contentType, Terms: terms(bytes.Clone(text))}
	}
	shown := browse.HTML(text)
	base := address
	if shown.Base != "" {
		base = cmp.Or(browse.Resolver(address)(shown.Base), address)
	}
	page := Page{URL: address, Body: body, contentType: contentType, Terms: terms(shown.Text), Resolve: browse.Resolver(base)}

	// Resolving every link in full would cost the base's length for each of them.
	resolveRoughly := browse.Resolver(shortBase(base))
	for _, href := range shown.Links {
		target := base
		if strings.HasPrefix(base, "file:") || mayNameHost(href) { // nearly no link needs the parser
			target = resolveRoughly(href)
		}
		// Only a local page leads to local files, and only to other pages.
		if strings.HasPrefix(target, "http") || strings.HasPrefix(address, "file:") && isLocalPage(target) {
			page.Links = append(page.Links, href)
		}
	}
	return page
}

func mayNameHost(href string) bool {
	return strings.ContainsAny(href, ":\\\t\n\r") || strings.Contains(href, "//")
}

func isLocalPage(address string) bool {
	name, _ := fetch.FilePath(address)
	extension := strings.ToLower(path.Ext(name))
	return strings.HasPrefix(address, "file:///") && (extension == ".html" || extension == ".htm")
}

// shortBase returns a short URL from which the same links can be followed as from base.
func shortBase(base string) string {
	switch scheme, _, _ := strings.Cut(base, ":"); {
	case isLocalPage(base):
		return "file:///page.html"
	case strings.HasPrefix(base, "file:///"):
		return "file:///"
	default:
		return scheme + "://host/"
	}
}
