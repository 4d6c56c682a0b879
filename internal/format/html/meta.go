package html

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

	"golang.org/x/net/html/atom"

	"websearch/internal/doc"
	"websearch/internal/htmltoken"
)

// longestForward is the most seconds that a page waits if it is only there to lead to another.
const longestForward = 30

// note records what a start tag says about other pages, or about this one as a whole.
func (r *reader) note(t *htmltoken.Token) {
	d := r.doc
	switch t.Tag {
	case atom.Area, atom.Frame, atom.Iframe:
		if href := cmp.Or(string(t.Attr("href")), string(t.Attr("src"))); href != "" {
			r.leadTo(href)
		}
	case atom.Html, atom.Body:
		d.Lang = cmp.Or(d.Lang, doc.ShortLine(t.Attr("lang")), doc.ShortLine(t.Attr("xml:lang")))
	case atom.Base:
		d.Base = cmp.Or(d.Base, doc.Line(t.Attr("href")))
	case atom.Link:
		if d.Canonical == "" && hasToken(t.Attr("rel"), "canonical") {
			d.Canonical = doc.Line(t.Attr("href"))
		}
		if rel := t.Attr("rel"); is(rel, "prev") {
			r.previous = doc.Link{Href: doc.ShortLine(t.Attr("href")), Text: doc.ShortLine(t.Attr("title"))}
		} else if is(rel, "next") {
			r.next = doc.Link{Href: doc.ShortLine(t.Attr("href")), Text: doc.ShortLine(t.Attr("title"))}
		}
	case atom.Meta:
		r.noteMeta(t)
		r.noteDate(t, t.Attr("content"))
	case atom.Time:
		r.noteDate(t, t.Attr("datetime"))
	}
}

// leadTo records a link that has no text.
func (r *reader) leadTo(href string) {
	r.endLink()
	r.Push(doc.Hyper, href)
	r.Pop()
}

func (r *reader) noteMeta(t *htmltoken.Token) {
	d, name, header, content := r.doc, t.Attr("name"), t.Attr("http-equiv"), t.Attr("content")
	switch {
	case is(name, "robots") || is(name, "websearch"):
		noteRobots(d, content)
	case is(name, "description"):
		d.Description = cmp.Or(doc.ShortLine(content), d.Description)
	case is(t.Attr("property"), "og:description"):
		d.Description = cmp.Or(d.Description, doc.ShortLine(content))
	case is(name, "keywords") && d.Keywords == nil:
		for keyword := range strings.SplitSeq(doc.ShortLine(content), ",") {
			if keyword = strings.TrimSpace(keyword); keyword != "" {
				d.Keywords = append(d.Keywords, keyword)
			}
		}
	case is(header, "content-language"):
		d.Lang = cmp.Or(d.Lang, doc.ShortLine(content))
	case is(header, "refresh"):
		if target, atOnce := ParseRefresh(string(content)); atOnce {
			d.Refresh = target
		} else if target != "" {
			r.leadTo(target)
		}
	}
}

func noteRobots(d *doc.Document, rules []byte) {
	for rule := range bytes.SplitSeq(rules, []byte(",")) {
		// In "max-image-preview: none", the last word is that rule's value.
		none := hasToken(rule, "none") && !bytes.Contains(rule, []byte(":"))
		d.NoIndex = d.NoIndex || none || hasToken(rule, "noindex")
		d.NoFollow = d.NoFollow || none || hasToken(rule, "nofollow")
	}
}

// ParseRefresh reads the value of a Refresh header or <meta> tag: where it leads, if anywhere,
// and whether it does so soon enough to be a redirect.
func ParseRefresh(value string) (target string, atOnce bool) {
	var seconds int
	_, _ = fmt.Sscanf(value, "%d", &seconds) // none is zero
	target = strings.TrimLeft(value, "0123456789.;, \t\n")
	if key, rest, ok := strings.Cut(target, "="); ok && strings.EqualFold(strings.TrimSpace(key), "url") {
		target = rest
	}
	return strings.Trim(target, "'\" \t\n"), seconds <= longestForward
}
