package web

import (
	"net/url"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"websearch/internal/weburl"
)

// An address is everything that decides what the search page shows.
type address struct {
	root          string // Options.Path
	query, source string
	page          int
	typing        bool // the last word may be unfinished
}

func (a address) String() string { return a.root + "/?" + a.encode() }

func (a address) encode() string {
	href := "q=" + url.QueryEscape(a.query)
	if a.source != "" {
		href += "&source=" + url.QueryEscape(a.source)
	}
	if a.typing {
		href += "&typing=1"
	}
	if a.page > 1 {
		href += "&page=" + strconv.Itoa(a.page)
	}
	return href
}

// in returns the same search in another source.
func (a address) in(source string) address {
	a.source, a.page = source, 1
	return a
}

// asking returns the first page of another query in the same source.
func (a address) asking(query string) address {
	a.query, a.page = query, 1
	return a
}

func (a address) onPage(page int) address {
	a.page = page
	return a
}

// storedAddress leads to one source's copy of a page, as two sources may have one URL.
func storedAddress(root, pageURL string, from source) string {
	return root + "/page?" + entryParameters(pageURL, from)
}

func entryParameters(pageURL string, from source) string {
	return "url=" + url.QueryEscape(pageURL) + "&from=" + url.QueryEscape(from.Name)
}

func isWebAddress(address string) bool {
	return strings.HasPrefix(address, "https://") || strings.HasPrefix(address, "http://")
}

// readable returns an address as a person would write it: a file as its path, and without escapes
// unless they hide something that could disguise it.
func readable(address string) string {
	address = strings.TrimPrefix(address, "file://")
	plain := weburl.Unescape(address)
	if isDisguised(plain) {
		return address
	}
	return plain
}

// readablePath escapes a file's path if it could pass for another.
func readablePath(path string) string {
	if isDisguised(path) {
		return weburl.EscapePath(path)
	}
	return path
}

func isDisguised(text string) bool {
	return !utf8.ValidString(text) || strings.ContainsFunc(text, isDisguise)
}

// isDisguise reports a character that is not seen, other than the joiners that spell Persian
// words and emoji.
func isDisguise(r rune) bool { return !unicode.IsGraphic(r) && !unicode.Is(unicode.Join_Control, r) }

// place says where a page is, leaving out what the name of its source says already.
func place(address string, from source) string {
	text := readable(address)
	if _, rest, ok := strings.Cut(text, "://"); ok && isWebAddress(address) {
		return strings.TrimPrefix(rest, from.Name+"/")
	}
	if _, below, ok := strings.Cut(text, strings.ReplaceAll(from.Location, `\`, "/")+"/"); ok {
		return below
	}
	return text
}
