package site

import (
	"slices"
	"strings"
	"sync"

	"websearch/internal/doc"
	"websearch/internal/source"
	"websearch/internal/weburl"
)

// own returns a normalized URL as the scope's origin spells it, if it is on that host. A site that
// has moved to https keeps http links for years.
func (sc *scope) own(address string) (string, bool) {
	if rest, ok := strings.CutPrefix(address, sc.origin); ok && strings.HasPrefix(rest, "/") {
		return address, true
	}
	if rest, ok := strings.CutPrefix(address, "http:"); ok && "https:"+weburl.Origin(address)[len("http:"):] == sc.origin {
		return "https:" + rest, true
	}
	return address, false
}

// resolve returns the address on the scope's host that a link leads to.
func (sc *scope) resolve(base *weburl.Base, href string) (string, bool) {
	if sc.plainlyElsewhere(href) {
		return "", false
	}
	address, ok := base.Resolve(href)
	if !ok {
		return "", false
	}
	address, ok = sc.own(address)
	return withoutTracking(address), ok
}

// plainlyElsewhere spares most links to other hosts the full URL parser.
func (sc *scope) plainlyElsewhere(href string) bool {
	if !strings.HasPrefix(href, "https://") && !strings.HasPrefix(href, "http://") {
		return false
	}
	_, host, _ := strings.Cut(weburl.Origin(href), "://")
	_, ours, _ := strings.Cut(sc.origin, "://")
	return host != "" && host != ours && strings.Trim(host, "abcdefghijklmnopqrstuvwxyz0123456789.-") == ""
}

// withoutTracking drops the parameters that name a visit or a campaign. A server that gets no
// cookie back puts a new session in every link, which would make each page an endless number.
func withoutTracking(address string) string {
	if strings.IndexByte(address, '=') < 0 {
		return address
	}
	path, query, hasQuery := strings.Cut(address, "?")
	if at := strings.Index(strings.ToLower(path), ";jsessionid="); at >= 0 {
		path = path[:at]
	}
	kept := slices.DeleteFunc(strings.Split(query, "&"), func(parameter string) bool {
		switch key, value, _ := strings.Cut(strings.ToLower(parameter), "="); key {
		case "phpsessid", "jsessionid", "fbclid", "gclid", "msclkid":
			return true
		case "sid":
			return len(value) == 32 // a shorter one is as likely to name a story
		default:
			return strings.HasPrefix(key, "utm_")
		}
	})
	if !hasQuery || len(kept) == 0 {
		return path
	}
	return path + "?" + strings.Join(kept, "&")
}

// dropTracking does that to the links of a document, which may be nil, so that they lead to stored
// copies, and so that a new session is no change to the page.
func dropTracking(d *doc.Document) {
	for i := 0; d != nil && i < len(d.Blocks); i++ {
		for n, span := range d.Blocks[i].Spans {
			if address, _, _ := strings.Cut(span.Href, "#"); span.Style == doc.Hyper {
				d.Blocks[i].Spans[n].Href = withoutTracking(address) + span.Href[len(address):]
			}
		}
	}
}

// maxLinkBytes bounds the URLs of one page, which a long base address would multiply. It has
// room for half a million usual links.
const maxLinkBytes = 32 << 20

// linkList is the working space for one page's links.
type linkList struct {
	links []source.Link
	seen  map[string]string // the text that each address was last added with
}

var linkLists = sync.Pool{New: func() any { return &linkList{seen: map[string]string{}} }}

// linksOf packs the links of a document that may be followed and stay on the host. It reports
// whether that is all of them.
func (sc *scope) linksOf(base *weburl.Base, d *doc.Document) (links source.Links, whole bool) {
	list, _ := linkLists.Get().(*linkList)
	size := 0
	add := func(href, text string) {
		if size += base.Len() + len(href); size > maxLinkBytes {
			return
		}
		address, ok := sc.resolve(base, href)
		if !ok {
			return
		}
		if last, seen := list.seen[address]; !seen || text != "" && text != last {
			list.seen[address] = text
			list.links = append(list.links, source.Link{URL: address, Text: text})
		}
	}
	for _, link := range d.Links {
		if !link.NoFollow && !link.ByName {
			add(link.Href, link.Text)
		}
	}
	if d.Refresh != "" {
		add(d.Refresh, "")
	}
	packed := source.PackLinks(list.links)
	if len(list.seen) <= 4096 { // clearing a map costs as much as its largest size
		clear(list.seen)
		clear(list.links)
		list.links = list.links[:0]
		linkLists.Put(list)
	}
	return packed, size <= maxLinkBytes && !base.TooLong()
}
