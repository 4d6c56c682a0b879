package site

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"websearch/internal/doc"
	"websearch/internal/format"
	"websearch/internal/source"
	"websearch/internal/source/remote"
	"websearch/internal/weburl"
)

// A scope is the part of a host that a crawl covers.
type scope struct {
	origin string // "https://example.org"
	prefix string // the origin and a path that ends in a slash
	start  string // the start page, which may be the prefix without its slash

	globs       source.Globs
	hasGlobs    bool
	includesAll bool // an --include such as "**" takes the folder's own page, which has no name to match
}

// newScope takes the folder of the page that ends the trail of redirects. "/guide" may be a page
// in "/", or a folder without its slash. It is taken for a folder if it links to something below
// itself, or if the server took the slash off.
func newScope(trail []*source.Page, options source.Options) scope {
	start := trail[len(trail)-1]
	address := weburl.WithoutQuery(start.URL)
	sc := scope{origin: weburl.Origin(address), prefix: address[:strings.LastIndexByte(address, '/')+1], start: start.URL}
	folder := address + "/"
	isFolder := slices.ContainsFunc(trail, func(p *source.Page) bool { return p.URL == folder })
	for link := range start.Links.All() {
		isFolder = isFolder || bytes.HasPrefix(link, []byte(folder))
	}
	if isFolder && address != sc.prefix && !format.HasKnownName(address) && path.Ext(address) != ".php" {
		sc.prefix = folder
	}
	rooted := source.Options{Include: sc.rooted(options.Include), Exclude: sc.rooted(options.Exclude)}
	sc.globs, sc.hasGlobs = rooted.Globs(), len(options.Include)+len(options.Exclude) > 0
	sc.includesAll = slices.ContainsFunc(rooted.Include, func(glob string) bool { return strings.Trim(glob, "/*") == "" })
	return sc
}

// rooted adds, for each glob that is written as a whole URL or path, the same glob from the scope's folder.
func (sc *scope) rooted(globs []string) []string {
	var all []string
	folder := weburl.Unescape(sc.prefix[len(sc.origin)+1:])
	for _, glob := range globs {
		all = append(all, glob)
		pattern := strings.TrimPrefix(glob, "!")
		negation := strings.TrimSuffix(glob, pattern)
		whole := strings.TrimPrefix(strings.TrimPrefix(pattern, sc.origin), "/")
		if rest, ok := strings.CutPrefix(whole, folder); ok && pattern != rest {
			all = append(all, negation+"/"+cmp.Or(rest, "**"))
		}
	}
	return all
}

func (sc *scope) holds(address string) bool {
	return strings.HasPrefix(address, sc.prefix) || weburl.WithoutQuery(address) == weburl.WithoutQuery(sc.start)
}

// below returns the part of an address that follows the scope's folder.
func (sc *scope) below(address string) string {
	return strings.TrimPrefix(address[len(sc.prefix)-1:], "/")
}

// excluded returns why --exclude rules out an address, or "". A glob may take in the query or not.
func (sc *scope) excluded(address string) string {
	if !sc.hasGlobs {
		return ""
	}
	name := sc.below(address)
	return cmp.Or(sc.globs.Excluded(weburl.Unescape(weburl.WithoutQuery(name))), sc.globs.Excluded(weburl.Unescape(name)))
}

// unwanted returns why the globs keep a page out of the index, or "".
func (sc *scope) unwanted(address string) string {
	if reason := sc.excluded(address); reason != "" || !sc.hasGlobs {
		return reason
	}
	name := sc.below(address)
	if sc.included(address) || name == "" && sc.includesAll {
		return ""
	}
	return sc.globs.NotIncluded(weburl.Unescape(name))
}

// included reports whether an --include asks for an address.
func (sc *scope) included(address string) bool {
	return sc.hasGlobs && sc.globs.Included(weburl.Unescape(weburl.WithoutQuery(sc.below(address))))
}

// An omission is why a URL in the scope is not requested.
type omission struct {
	cause  source.Cause
	reason string
}

// refusal returns why an address in the scope is not to be requested, wherever it is linked from, or nil.
func (s *site) refusal(address string) *omission {
	if reason := s.scope.excluded(address); reason != "" {
		return &omission{source.ByOption, reason}
	}
	switch {
	case len(address) > weburl.MaxLength:
		return &omission{source.Limit, "its URL is longer than the limit of 8,192 bytes"}
	case !s.robots.Allows(address[len(s.scope.origin):]):
		return &omission{source.Robots, remote.ReasonRobots}
	case format.IsMedia(address):
		return &omission{source.UnknownType, doc.ErrUnknownType.Error()}
	}
	return nil
}
