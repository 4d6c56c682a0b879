package soup

import (
	"slices"

	"golang.org/x/net/html/atom"
)

func (p *parser) startFormatting(t *token) {
	switch t.name {
	case atom.A:
		if i := p.findFormatting(atom.A); i >= 0 {
			unclosed := p.formatting[i]
			p.endFormatting(atom.A)
			if p.nodes[unclosed].isOpen {
				p.removeAt(p.placeOf(p.open, unclosed))
			}
			p.forget(unclosed)
		}
	case atom.Nobr:
		p.reopenFormatting()
		if p.find(atom.Nobr, plainScope) >= 0 {
			p.endFormatting(atom.Nobr)
		}
	}
	p.reopenFormatting()
	// The standard keeps at most three identical entries. Under BeautifulSoup none are identical.
	p.formatting = append(p.formatting, p.insertTag(t))
}

// findFormatting returns the place of the last active element of this name since the last marker, or -1.
func (p *parser) findFormatting(name atom.Atom) int {
	i := p.search(p.formatting, 0, func(at id, n *node) bool { return at == none || n.name == name })
	if i < 0 || p.formatting[i] == none {
		return -1
	}
	return i
}

func (p *parser) forget(element id) {
	if i := p.placeOf(p.formatting, element); i >= 0 {
		p.formatting = slices.Delete(p.formatting, i, i+1)
	}
}

// addMarker keeps the formatting that is active so far out of a cell, a caption or an object.
func (p *parser) addMarker() { p.formatting = append(p.formatting, none) }

func (p *parser) clearToMarker() {
	p.formatting = p.formatting[:max(p.placeOf(p.formatting, none), 0)]
}

func (p *parser) copyOf(element id) id {
	p.steps -= stepsPerCopy
	return p.add(node{name: p.nodes[element].name, href: p.nodes[element].href})
}

// reopenFormatting opens a copy of each formatting element that was closed by another's end tag.
func (p *parser) reopenFormatting() {
	last := p.search(p.formatting, 0, func(at id, n *node) bool { return at == none || n.isOpen })
	for i := last + 1; i < len(p.formatting); i++ {
		p.formatting[i] = p.openElement(p.copyOf(p.formatting[i]))
	}
}

// endFormatting is the standard's "adoption agency", which repairs <b><p></b></p>.
func (p *parser) endFormatting(name atom.Atom) {
	for range 8 {
		i := p.findFormatting(name)
		if i < 0 || p.nodes[p.formatting[i]].isOpen && p.find(name, plainScope) < 0 {
			p.endOther(name)
			return
		}
		element := p.formatting[i]
		if !p.nodes[element].isOpen {
			p.forget(element)
			return
		}
		outer := p.placeOf(p.open, element)
		inner := slices.IndexFunc(p.open[outer:], func(at id) bool { return p.nodes[at].is(special) })
		if inner < 0 {
			p.popFrom(outer)
			p.forget(element)
			return
		}
		p.adopt(outer, outer+inner, i)
	}
}

// adopt lifts the block at stack place inner out of the formatting element at place outer, and
// wraps the block's children in a copy of that element. bookmark is its place in p.formatting.
func (p *parser) adopt(outer, inner, bookmark int) {
	element, block, ancestor := p.open[outer], p.open[inner], p.open[outer-1]

	// Formatting between the two goes with the block. html5lib looks at three elements only.
	lifted := block
	for i := inner - 1; i > outer && i >= inner-3; i-- {
		between := p.open[i]
		p.removeAt(i)
		active := p.placeOf(p.formatting, between)
		if active < 0 {
			continue
		}
		if lifted == block {
			bookmark = active + 1
		}
		wrapper := p.copyOf(between)
		p.formatting[active] = wrapper
		p.pushAt(i, wrapper)
		p.attach(wrapper, lifted, none)
		lifted = wrapper
	}
	p.place(ancestor, lifted, true)

	wrapper := p.copyOf(element)
	for p.nodes[block].first != none {
		p.steps--
		p.attach(wrapper, p.nodes[block].first, none)
	}
	p.attach(block, wrapper, none)

	p.forget(element)
	p.formatting = slices.Insert(p.formatting, min(bookmark, len(p.formatting)), wrapper)
	p.removeAt(outer)
	p.pushAt(p.placeOf(p.open, block)+1, wrapper)
}
