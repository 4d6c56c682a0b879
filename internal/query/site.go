package query

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"websearch/internal/doc"
	"websearch/internal/weburl"
)

// A Site is the operand of site:, in lower case.
type Site struct {
	Host string // may have a port; empty for site:/path
	Path string // empty, or begins with a slash; without escapes
}

// parseSite also takes a result's link, which ends in a fragment. A folder such as C# has none.
func parseSite(operand string) Site {
	if page, fragment, _ := strings.Cut(operand, "#"); fragment != "" && strings.ContainsAny(page, ".:") {
		operand = page
	}
	host, path := SplitURL(strings.TrimPrefix(strings.ReplaceAll(operand, `\`, "/"), "~"))
	return Site{host, strings.TrimSuffix(path, "*")}
}

// Folders returns the site as a run of folders, and whether a web page's path may have that run
// anywhere. A result shows its address without its source, as in "guide/start.html", so whatever
// does not begin with a domain name may be such an address.
func (s Site) Folders() (run string, inWebPages bool) {
	if s.Host == "" {
		return s.Path, false
	}
	dot := strings.LastIndexByte(s.Host, '.')
	ending := s.Host[dot+1:]
	_, isFile := doc.TypeNamed(ending)
	isDomain := dot >= 0 && !isFile && !slices.Contains([]string{"php", "asp", "aspx", "jsp", "xhtml", "rst"}, ending) &&
		!strings.ContainsFunc(ending, func(r rune) bool { return !unicode.IsLetter(r) })
	return "/" + s.Host + s.Path, !isDomain
}

// SplitURL returns the host and path that a Site is compared with. A file has no host.
func SplitURL(address string) (host, path string) {
	if _, rest, ok := strings.Cut(address, "://"); ok {
		address = rest
	}
	address = norm.NFC.String(strings.ToLower(weburl.Unescape(address)))
	if slash := strings.IndexByte(address, '/'); slash >= 0 {
		return address[:slash], address[slash:]
	}
	return address, ""
}

// Has reports whether a page is on the site's host or a subdomain of it, and below its path.
// A file has no host, so there the site may be any run of folders in its path.
func (s Site) Has(address string) bool {
	host, path := SplitURL(address)
	if run, inWebPages := s.Folders(); host == "" || inWebPages {
		for i := range len(path) {
			if isBelow(path[i:], run) {
				return true
			}
		}
	}
	if host == "" {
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
