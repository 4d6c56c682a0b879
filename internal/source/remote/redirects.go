package remote

import (
	"fmt"
	"net/http"
	"strings"
	"unicode/utf8"

	"websearch/internal/doc"
	"websearch/internal/fetch"
	"websearch/internal/format/html"
	"websearch/internal/source"
	"websearch/internal/weburl"
)

// MaxRedirects is how many redirects in a row are followed.
const MaxRedirects = 10

// Reasons for giving up on redirects.
const (
	ReasonLoop      = "redirects in a loop"
	ReasonRedirects = "redirects more than the limit of 10 times"
)

// longestStub is the bytes of text that a page has, if it is only there to lead to another.
const longestStub = 400

// IsRedirect reports whether a status leads to the response's Location.
func IsRedirect(status int) bool {
	return http.StatusMovedPermanently <= status && status <= http.StatusSeeOther ||
		status == http.StatusTemporaryRedirect || status == http.StatusPermanentRedirect
}

// Location returns where a redirect leads.
func Location(header http.Header) string { return escapeBytes(header.Get("Location")) }

// escapeBytes keeps the bytes of an address in a header as they are, whatever their encoding.
func escapeBytes(address string) string {
	var escaped strings.Builder
	for _, c := range []byte(address) {
		if c < utf8.RuneSelf {
			escaped.WriteByte(c)
		} else {
			fmt.Fprintf(&escaped, "%%%02X", c)
		}
	}
	return escaped.String()
}

func redirect(page *source.Page, response *fetch.Response) *source.Page {
	location := Location(response.Header)
	target, ok := weburl.NewBase(page.URL, "").Resolve(location)
	if !ok || location == "" || !strings.HasPrefix(target, "http") {
		return Failure(page.URL, source.Unreachable, StatusText(response.Status)+", to no http or https address")
	}
	page.State, page.Target = source.Redirected, target
	return page
}

// refreshTarget returns where a header such as "Refresh: 0; url=/new" soon leads, or "".
func refreshTarget(header http.Header) string {
	if target, atOnce := html.ParseRefresh(escapeBytes(header.Get("Refresh"))); atOnce {
		return target
	}
	return ""
}

// forwardsTo spots the stub that a static site leaves in place of a redirect: a refresh, a line of
// text, and no link to anywhere else.
func forwardsTo(address string, d *doc.Document) (string, bool) {
	if d.Refresh == "" {
		return "", false
	}
	size := 0
	for i := range d.Blocks {
		size += len(d.Blocks[i].Text)
	}
	base := weburl.NewBase(address, d.Base)
	target, ok := base.Resolve(d.Refresh)
	if size > longestStub || !ok || target == address || !strings.HasPrefix(target, "http") {
		return "", false
	}
	for _, link := range d.Links {
		if other, _ := base.Resolve(link.Href); other != target {
			return "", false
		}
	}
	return target, true
}
