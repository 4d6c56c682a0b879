package web

import (
	"net/url"
	"path/filepath"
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

func (a address) onPage(page int) address {
	a.page = page
	return a
}

// storedAddress leads to one source's copy of a page, as two sources may have one URL.
func storedAddress(root, pageURL string, from source) string {
	return root + "/page?url=" + url.QueryEscape(pageURL) + "&from=" + url.QueryEscape(from.Name)
}

func isWebAddress(address string) bool {
	return strings.HasPrefix(address, "https://") || strings.HasPrefix(address, "http://")
}

// readable returns an address as a person would write it: a file as its path, and without escapes
// unless they hide something that could disguise it.
func readable(address string) string {
	address = strings.TrimPrefix(address, "file://")
	plain := weburl.Unescape(address)
	if !utf8.ValidString(plain) || strings.ContainsFunc(plain, isDisguise) {
		return address
	}
	return plain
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

// filePath returns the file that a page was read from, or "" if it came from the web.
func filePath(address string, from source) string {
	if below, ok := strings.CutPrefix(address, strings.TrimSuffix(from.BaseURL, "/")+"/"); ok && from.BaseURL != "" {
		if readable(below) == filepath.Base(from.Location) { // the source is that one file
			return from.Location
		}
		return filepath.Join(from.Location, readable(below))
	}
	if !strings.HasPrefix(address, "file://") {
		return ""
	}
	path := filepath.FromSlash(readable(address))
	if _, onDrive, _ := strings.Cut(path, `\`); filepath.VolumeName(onDrive) != "" { // \C:\notes
		return onDrive
	}
	return path
}
