package extract

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"
)

// longestForward is the most seconds that a page waits if it is only there to lead to another.
const longestForward = 30

// note records what a start tag says about other pages, or about this one as a whole.
func (r *reader) note(tag atom.Atom, attrs *attributes, selfClosing bool) {
	doc := r.doc
	switch tag {
	case atom.A:
		r.endLink()
		if attrs.href != nil {
			r.inLink, r.linkStart, r.linkAlt = true, len(r.text), nil
			r.link = Link{Href: string(attrs.href), NoFollow: hasToken(attrs.rel, "nofollow")}
			if selfClosing {
				r.endLink()
			}
		}
	case atom.Img:
		r.linkAlt = attrs.alt
	case atom.Area, atom.Frame, atom.Iframe:
		if href := string(attrs.href) + string(attrs.src); href != "" {
			doc.Links = append(doc.Links, Link{Href: href})
		}
	case atom.Html, atom.Body:
		if doc.Lang == "" {
			doc.Lang = cmp.Or(string(attrs.lang), string(attrs.xmlLang))
		}
	case atom.Base:
		if doc.Base == "" {
			doc.Base = string(attrs.href)
		}
	case atom.Link:
		if doc.Canonical == "" && hasToken(attrs.rel, "canonical") {
			doc.Canonical = string(attrs.href)
		}
	case atom.Meta:
		noteMeta(doc, attrs)
	}
}

func noteMeta(doc *Document, attrs *attributes) {
	switch {
	case is(attrs.name, "robots") || is(attrs.name, "websearch"):
		rules := bytes.ReplaceAll(attrs.content, []byte(","), []byte(" "))
		none := hasToken(rules, "none")
		doc.NoIndex = doc.NoIndex || none || hasToken(rules, "noindex")
		doc.NoFollow = doc.NoFollow || none || hasToken(rules, "nofollow")
	case is(attrs.httpEquiv, "content-language") && doc.Lang == "":
		doc.Lang = string(attrs.content)
	case is(attrs.httpEquiv, "refresh"):
		var seconds int
		_, _ = fmt.Sscanf(string(attrs.content), "%d", &seconds) // none is zero
		target := strings.TrimLeft(string(attrs.content), "0123456789.;, \t\n")
		if key, value, ok := strings.Cut(target, "="); ok && strings.EqualFold(strings.TrimSpace(key), "url") {
			target = value
		}
		if target = strings.Trim(target, "'\" \t\n"); seconds <= longestForward {
			doc.Refresh = target
		} else if target != "" {
			doc.Links = append(doc.Links, Link{Href: target})
		}
	}
}

func hasToken(list []byte, keyword string) bool {
	return list != nil && slices.ContainsFunc(bytes.Fields(list), func(word []byte) bool { return is(word, keyword) })
}

// linkIsOwnAnchor reports whether the open link points at the block that holds it.
func (r *reader) linkIsOwnAnchor() bool {
	id, ok := strings.CutPrefix(r.link.Href, "#")
	return ok && id == r.blockID
}

func (r *reader) endLink() {
	if !r.inLink {
		return
	}
	r.inLink = false
	text := r.text[r.linkStart:]
	if strings.HasPrefix(r.link.Href, "#") {
		// A permalink sign, such as ¶, is not part of its heading.
		if r.now&(inHeading|inTerm) != 0 && r.linkStart >= r.blockStart && !hasWord(text) {
			r.text = r.text[:r.linkStart]
		}
		return
	}
	if r.now&inNav == 0 && len(text) <= longestLinkText {
		if r.link.Text = string(bytes.TrimSpace(text)); r.link.Text == "" && len(r.linkAlt) <= longestLinkText {
			r.link.Text = oneLine(r.linkAlt)
		}
	}
	r.doc.Links = append(r.doc.Links, r.link)
}
