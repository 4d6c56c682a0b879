// Package weburl resolves links as browsers do, and gives each address one spelling.
package weburl

import (
	"strings"
	"sync"

	whatwg "github.com/nlnwa/whatwg-url/url"
)

var parser = sync.OnceValue(func() whatwg.Parser {
	return whatwg.NewParser(whatwg.WithPercentEncodeSinglePercentSign())
})

// MaxLength is the longest URL that servers commonly take, in bytes.
const MaxLength = 8192

// maxFolders bounds a path, since the parser's time grows as the square of their number.
const maxFolders = 256

// A Base is the address that a page's links are relative to. It belongs to one goroutine.
type Base struct {
	url    string
	origin string // "http://host:port" or "file://"
	folder string // the path up to and including its last slash
	parsed *whatwg.Url

	// tooLong is set if the address was too long or too deep. Only its origin is kept, or each
	// link would cost as much as the whole of it.
	tooLong bool
}

// Normalize returns the one spelling of an absolute http, https or file URL: without its
// fragment or credentials, and with the same escapes however they were typed.
func Normalize(address string) (string, bool) {
	if isTooDeep(address) {
		return "", false
	}
	parsed, err := parser().Parse(address)
	if err != nil {
		return "", false
	}
	return spell(parsed)
}

// Credentials returns the "user:password" in a URL, unescaped, or "" if it has none.
func Credentials(address string) string {
	parsed, err := parser().Parse(address)
	if err != nil || parsed.Username()+parsed.Password() == "" {
		return ""
	}
	return Unescape(normalizeEscapes(parsed.Username() + ":" + parsed.Password()))
}

// NewBase takes a page's normalized URL and the href of its <base> element, which may be empty.
func NewBase(page, baseHref string) *Base {
	base := &Base{url: page}
	scheme, rest, _ := strings.Cut(page, "://")
	if slash := strings.IndexByte(rest, '/'); slash >= 0 {
		base.origin = page[:len(scheme)+len("://")+slash]
		if max(len(page), len(baseHref)) > MaxLength || isTooDeep(page) || isTooDeep(baseHref) {
			base.origin = base.origin[:min(len(base.origin), MaxLength)]
			base.tooLong, base.url, base.folder = true, base.origin+"/", "/"
			return base
		}
		path, _, _ := strings.Cut(rest[slash:], "?")
		base.folder = path[:strings.LastIndexByte(path, '/')+1]
	}
	if baseHref != "" {
		if moved, ok := base.Resolve(baseHref); ok {
			return NewBase(moved, "")
		}
	}
	return base
}

// Len returns the length of the address, which resolving a link may have to copy.
func (b *Base) Len() int { return len(b.url) }

// TooLong reports whether the address is longer than MaxLength or 256 folders, so that the links
// which depend on its path do not resolve.
func (b *Base) TooLong() bool { return b.tooLong }

// Resolve returns the normalized URL that href leads to. It fails for malformed links and for
// schemes other than http, https and file.
func (b *Base) Resolve(href string) (string, bool) {
	if isTooDeep(href) || b.tooLong && !strings.HasPrefix(href, "/") && !strings.Contains(href, "://") {
		return "", false
	}
	if address, ok := b.resolvePlain(href); ok {
		return address, true
	}
	return b.resolveAny(href)
}

func (b *Base) resolveAny(href string) (string, bool) {
	if b.parsed == nil {
		parsed, err := parser().Parse(b.url)
		if err != nil {
			return "", false
		}
		b.parsed = parsed
	}
	target, err := b.parsed.Parse(href)
	if err != nil {
		return "", false
	}
	return spell(target)
}

// resolvePlain handles the likes of "../api/intro.html#top", which are nearly all links, fifty
// times faster than the full parser. It declines anything else.
func (b *Base) resolvePlain(href string) (string, bool) {
	path, _, _ := strings.Cut(href, "#")
	if rest, ok := strings.CutPrefix(path, b.origin); ok && strings.HasPrefix(rest, "/") {
		path = rest
	}
	folder := b.folder
	if path == "" || folder == "" || strings.ContainsAny(folder, ":|") { // a Windows drive is never left by ".."
		return "", false
	}
	if path[0] == '/' {
		folder, path = "/", path[1:]
	} else {
		path = strings.TrimPrefix(path, "./")
	}
	for strings.HasPrefix(path, "../") {
		path = path[len("../"):]
		if folder != "/" {
			folder = folder[:strings.LastIndexByte(folder[:len(folder)-1], '/')+1]
		}
	}
	previous := byte('/')
	for i := range len(path) {
		c := path[i]
		if previous == '/' && (c == '.' || c == '/') || c != '/' && !unreserved(c) {
			return "", false
		}
		previous = c
	}
	return b.origin + folder + path, true
}

func isTooDeep(address string) bool {
	if len(address) <= maxFolders {
		return false
	}
	if end := strings.IndexAny(address, "?#"); end >= 0 {
		address = address[:end]
	}
	return strings.Count(address, "/")+strings.Count(address, `\`) > maxFolders
}

func spell(u *whatwg.Url) (string, bool) {
	if scheme := u.Scheme(); scheme != "http" && scheme != "https" && scheme != "file" {
		return "", false
	}
	u.SetUsername("")
	u.SetPassword("")
	return normalizeEscapes(u.Href(true)), true
}

// normalizeEscapes applies RFC 3986's equivalences: %7e is ~, and %c3 is %C3.
func normalizeEscapes(address string) string {
	if !strings.Contains(address, "%") {
		return address
	}
	const digits = "0123456789ABCDEF"
	var out strings.Builder
	for i := 0; i < len(address); i++ {
		if address[i] != '%' {
			out.WriteByte(address[i])
			continue
		}
		c := byte('%') // a lone % stands for itself
		if i+2 < len(address) {
			high, low := strings.IndexByte(digits, upper(address[i+1])), strings.IndexByte(digits, upper(address[i+2]))
			if high >= 0 && low >= 0 {
				c, i = byte(high<<4|low), i+2
			}
		}
		if unreserved(c) {
			out.WriteByte(c)
		} else {
			out.Write([]byte{'%', digits[c>>4], digits[c&15]})
		}
	}
	return out.String()
}

func upper(c byte) byte {
	if 'a' <= c && c <= 'z' {
		return c - 'a' + 'A'
	}
	return c
}

func unreserved(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' ||
		c == '-' || c == '.' || c == '_' || c == '~'
}
