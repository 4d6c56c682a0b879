package extract

import (
	"bytes"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"
)

// note records what a start tag says about other pages, or about this one as a whole.
func (r *reader) note(tag atom.Atom, attrs *attributes, selfClosing bool) {
	doc := r.doc
	switch tag {
	case atom.A:
		r.endLink()
		if attrs.hasHref {
			r.inLink, r.linkStart, r.linkAlt = true, len(r.text), ""
			r.link = Link{Href: attrs.href, NoFollow: hasToken(attrs.rel, "nofollow")}
			if selfClosing {
				r.endLink()
			}
		}
	case atom.Img:
		r.linkAlt = attrs.alt
	case atom.Area, atom.Frame, atom.Iframe:
		if href := attrs.href + attrs.src; href != "" {
			doc.Links = append(doc.Links, Link{Href: href})
		}
	case atom.Html, atom.Body:
		if doc.Lang == "" {
			doc.Lang = attrs.lang
		}
	case atom.Base:
		if doc.Base == "" {
			doc.Base = attrs.href
		}
	case atom.Link:
		if doc.Canonical == "" && hasToken(attrs.rel, "canonical") {
			doc.Canonical = attrs.href
		}
	case atom.Meta:
		noteMeta(doc, attrs)
	}
}

func noteMeta(doc *Document, attrs *attributes) {
	switch name := strings.ToLower(attrs.name); {
	case name == "robots" || name == "websearch":
		rules := strings.ToLower(strings.ReplaceAll(attrs.content, ",", " "))
		none := hasToken(rules, "none")
		doc.NoIndex = doc.NoIndex || none || hasToken(rules, "noindex")
		doc.NoFollow = doc.NoFollow || none || hasToken(rules, "nofollow")
	case attrs.httpEquiv == "content-language" && doc.Lang == "":
		doc.Lang = attrs.content
	case attrs.httpEquiv == "refresh":
		target := strings.TrimLeft(attrs.content, "0123456789.;, \t\n")
		if key, value, ok := strings.Cut(target, "="); ok && strings.EqualFold(strings.TrimSpace(key), "url") {
			target = value
		}
		doc.Refresh = strings.Trim(target, "'\" \t\n")
	}
}

func hasToken(list, token string) bool {
	return strings.Contains(list, token) && slices.Contains(strings.Fields(list), token)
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
			r.link.Text = oneLine([]byte(r.linkAlt))
		}
	}
	r.doc.Links = append(r.doc.Links, r.link)
}
