package soup

import (
	"strings"

	"golang.org/x/net/html/atom"
)

// startForeign handles a start tag within SVG or MathML, or reports that HTML's rules apply to it.
func (p *parser) startForeign(t *token) bool {
	top := p.top()
	if top.holdsHTML ||
		top.isMathText() && t.name != atom.Mglyph && t.name != atom.Malignmark ||
		top.space == mathSpace && top.name == atom.AnnotationXml && t.name == atom.Svg {
		return false
	}
	if is(t.name, endsSVG) || t.name == atom.Font && p.tokens.hasAttribute("color", "face", "size") {
		for ; top.space != htmlSpace && !top.holdsHTML && !top.isMathText(); top = p.top() {
			p.pop()
		}
		return false
	}
	p.insertForeign(t, top.space)
	return true
}

func (p *parser) insertForeign(t *token, space namespace) {
	p.insertTag(t)
	n := p.top()
	n.space = space
	switch t.name {
	case atom.Foreignobject, atom.Desc, atom.Title:
		n.holdsHTML = space == svgSpace
	case atom.AnnotationXml:
		encoding, _ := p.tokens.attribute("encoding")
		encoding = strings.ToLower(encoding)
		n.holdsHTML = space == mathSpace && (encoding == "text/html" || encoding == "application/xhtml+xml")
	}
	if t.selfClosing {
		p.pop()
	}
}

// endForeign closes an SVG or MathML element, or reports that HTML's rules apply to the tag.
func (p *parser) endForeign(name atom.Atom) bool {
	i := p.search(p.open, 0, func(_ id, n *node) bool { return n.space == htmlSpace || n.name == name })
	if p.nodes[p.open[i]].space == htmlSpace {
		return false
	}
	p.popFrom(i)
	return true
}
