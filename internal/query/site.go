package query

import (
	"slices"
	"strings"

	"websearch/internal/weburl"
)

// A Site is the operand of site:, in lower case.
type Site struct {
	Host string // may have a port; empty for site:/path
	Path string // empty, or begins with a slash; without escapes
}

func parseSite(operand string) Site {
	host, path := SplitURL(operand)
	return Site{host, strings.TrimSuffix(path, "*")}
}

// SplitURL returns the host and path that a Site is compared with. A file has no host.
func SplitURL(address string) (host, path string) {
	if _, rest, ok := strings.Cut(address, "://"); ok {
		address = rest
	}
	address = strings.ToLower(weburl.Unescape(address))
	if slash := strings.IndexByte(address, '/'); slash >= 0 {
		return address[:slash], address[slash:]
	}
	return address, ""
}

// Has reports whether a page is on the site's host or a subdomain of it, and below its path.
// A file has no host, so there the site may be any run of folders in its path.
func (s Site) Has(address string) bool {
	host, path := SplitURL(address)
	if host == "" {
		wanted := s.Path
		if s.Host != "" {
			wanted = "/" + s.Host + s.Path
		}
		for i := range len(path) {
			if isBelow(path[i:], wanted) {
				return true
			}
		}
		return false
	}
	if colon := strings.LastIndexByte(host, ':'); colon > strings.LastIndexByte(host, ']') && !strings.Contains(s.Host, host[colon:]) {
		host = host[:colon]
	}
	return (s.Host == "" || host == s.Host || strings.HasSuffix(host, "."+s.Host)) && isBelow(path, s.Path)
}

// isBelow puts /docs/a and /docs.html below /docs, but not /docs-old.
func isBelow(path, folder string) bool {
	rest, ok := strings.CutPrefix(path, folder)
	return ok && (rest == "" || folder == "" || strings.ContainsAny(rest[:1], "/.?") || strings.ContainsAny(folder[len(folder)-1:], "/-_."))
}

// Allows reports whether a page passes the query's site: filters.
func (q *Query) Allows(address string) bool {
	has := func(site Site) bool { return site.Has(address) }
	return (len(q.Sites) == 0 || slices.ContainsFunc(q.Sites, has)) && !slices.ContainsFunc(q.NotSites, has)
}
