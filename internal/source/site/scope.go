package site

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"websearch/internal/format"
	"websearch/internal/source"
	"websearch/internal/weburl"
)

// A scope is the part of a host that a crawl covers.
type scope struct {
	origin string // "https://example.org"
	prefix string // the origin and a path that ends in a slash
	start  string // the start page, which may be the prefix without its slash
	globs  source.Options
}

// newScope takes the folder of the page that ends the trail of redirects. "/guide" may be a page
// in "/", or a folder without its slash. It is taken for a folder if it links to something below
// itself, or if the server took the slash off.
func newScope(trail []*source.Page, options source.Options) scope {
	start := trail[len(trail)-1]
	address := withoutQuery(start.URL)
	sc := scope{origin: weburl.Origin(address), prefix: address[:strings.LastIndexByte(address, '/')+1], start: start.URL}
	folder := address + "/"
	isFolder := slices.ContainsFunc(trail, func(p *source.Page) bool { return p.URL == folder })
	for link := range start.Links.All() {
		isFolder = isFolder || bytes.HasPrefix(link, []byte(folder))
	}
	if isFolder && address != sc.prefix && !format.HasKnownName(address) && path.Ext(address) != ".php" {
		sc.prefix = folder
	}
	sc.globs = source.Options{Include: sc.rooted(options.Include), Exclude: sc.rooted(options.Exclude)}
	return sc
}

// rooted adds, for each glob that is written as a whole URL or path, the same glob from the scope's folder.
func (sc *scope) rooted(globs []string) []string {
	all := slices.Clone(globs)
	folder := weburl.Unescape(sc.prefix[len(sc.origin)+1:])
	for _, glob := range globs {
		whole := strings.TrimPrefix(strings.TrimPrefix(glob, sc.origin), "/")
		if rest, ok := strings.CutPrefix(whole, folder); ok && glob != rest {
			all = append(all, "/"+cmp.Or(rest, "**"))
		}
	}
	return all
}

func (sc *scope) holds(address string) bool {
	return strings.HasPrefix(address, sc.prefix) || withoutQuery(address) == withoutQuery(sc.start)
}

// below returns the part of an address that follows the scope's folder.
func (sc *scope) below(address string) string {
	return strings.TrimPrefix(address[len(sc.prefix)-1:], "/")
}

// excluded returns why --exclude rules out an address, or "". A glob may take in the query or not.
func (sc *scope) excluded(address string) string {
	if len(sc.globs.Exclude) == 0 {
		return ""
	}
	name := sc.below(address)
	return cmp.Or(sc.globs.Excluded(weburl.Unescape(withoutQuery(name))), sc.globs.Excluded(weburl.Unescape(name)))
}

// unwanted returns why the globs keep a page out of the index, or "".
func (sc *scope) unwanted(address string) string {
	if reason := sc.excluded(address); reason != "" || len(sc.globs.Include) == 0 {
		return reason
	}
	name := sc.below(address)
	if sc.globs.NotIncluded(weburl.Unescape(withoutQuery(name))) == "" {
		return ""
	}
	if name == "" && slices.ContainsFunc(sc.globs.Include, func(glob string) bool { return strings.Trim(glob, "/*") == "" }) {
		return "" // the folder's own page has no name for a glob to match
	}
	return sc.globs.NotIncluded(weburl.Unescape(name))
}

// Reasons for which a URL is never requested.
const (
	reasonRobots  = "robots.txt does not allow it"
	reasonNotText = "not HTML, Markdown or plain text"
	reasonLongURL = "its URL is longer than the limit of 2,048 bytes"
)

// refusal returns why an address in the scope is not to be requested, wherever it is linked from, or "".
func (s *site) refusal(address string) string {
	switch {
	case len(address) > maxURLLength:
		return reasonLongURL
	case !s.robots.Allows(address[len(s.scope.origin):]):
		return reasonRobots
	case namesOtherFile(withoutQuery(address)):
		return reasonNotText
	}
	return s.scope.excluded(address)
}

// namesOtherFile spots files that need no request to rule out. Endings such as .js, .json and .go
// are not here, since pages are named after them; for those the Content-Type decides.
func namesOtherFile(address string) bool {
	switch strings.ToLower(strings.TrimPrefix(path.Ext(address), ".")) {
	case "png", "jpg", "jpeg", "gif", "webp", "avif", "svg", "svgz", "ico", "bmp", "tif", "tiff", "heic", "psd", "eps",
		"mp3", "m4a", "ogg", "opus", "wav", "flac", "mp4", "m4v", "mov", "avi", "mkv", "webm", "mpg", "mpeg", "wmv", "swf",
		"zip", "tar", "gz", "tgz", "bz2", "xz", "zst", "7z", "rar", "jar", "whl", "deb", "rpm", "apk", "dmg", "iso", "exe", "msi", "dll", "wasm",
		"pdf", "epub", "mobi", "docx", "xls", "xlsx", "ppt", "pptx", "odt", "ods", "odp",
		"css", "woff", "woff2", "ttf", "otf", "eot":
		return true
	}
	return false
}

func withoutQuery(address string) string {
	address, _, _ = strings.Cut(address, "?")
	return address
}
