package soup

import (
	"slices"

	"golang.org/x/net/html/atom"
)

func (p *parser) top() *node { return &p.nodes[p.open[len(p.open)-1]] }

// openCount counts the open elements of this name, and of any that share its hash.
// A zero saves a search of the stack, so depth alone costs nothing.
func (p *parser) openCount(name atom.Atom) *int32 {
	return &p.openNames[uint32(name)*0x9E3779B1>>24]
}

func (p *parser) push(element id) { p.pushAt(len(p.open), element) }

func (p *parser) pushAt(i int, element id) {
	p.open = slices.Insert(p.open, i, element)
	p.nodes[element].isOpen = true
	*p.openCount(p.nodes[element].name)++
}

// removeAt takes an element off the stack. The root stays, whatever the page does.
func (p *parser) removeAt(i int) {
	if i > 0 {
		n := &p.nodes[p.open[i]]
		n.isOpen = false
		*p.openCount(n.name)--
		p.open = slices.Delete(p.open, i, i+1)
	}
}

func (p *parser) pop() { p.removeAt(len(p.open) - 1) }

// popFrom closes the element at place i of the stack, and all within it.
func (p *parser) popFrom(i int) {
	for len(p.open) > max(i, 1) {
		p.pop()
	}
}

// search returns the last place in list whose node matches, or -1. It gives up after a node
// of class stop. Every search goes through here, to be charged to the budget.
func (p *parser) search(list []id, stop class, match func(id, *node) bool) int {
	for i, at := range slices.Backward(list) {
		p.steps--
		n := &p.nodes[at]
		if match(at, n) {
			return i
		}
		if stop != 0 && n.is(stop) {
			break
		}
	}
	return -1
}

func (p *parser) placeOf(list []id, element id) int {
	return p.search(list, 0, func(at id, _ *node) bool { return at == element })
}

// find returns the place on the stack of the innermost HTML element of this name in scope, or -1.
func (p *parser) find(name atom.Atom, scope class) int {
	if *p.openCount(name) == 0 {
		return -1
	}
	return p.search(p.open, scope, func(_ id, n *node) bool { return n.name == name && n.space == htmlSpace })
}

// close closes the element that find finds, and reports whether there was one.
func (p *parser) close(name atom.Atom, scope class) bool {
	i := p.find(name, scope)
	if i >= 0 {
		p.popFrom(i)
	}
	return i >= 0
}

func (p *parser) popAutoClosed() {
	for is(p.top().name, autoClosed) {
		p.pop()
	}
}

// place makes child the last child of parent, unless it has to be fostered out of a table.
func (p *parser) place(parent, child id, foster bool) {
	before := none
	if foster && holdsNoContent(p.nodes[parent].name) {
		parent = p.open[0]
		if i := p.search(p.open, 0, func(_ id, n *node) bool { return n.name == atom.Table }); i >= 0 {
			before = p.open[i]
			parent = p.nodes[before].parent
		}
	}
	p.attach(parent, child, before)
}

func (p *parser) openElement(element id) id {
	p.place(p.open[len(p.open)-1], element, p.fostering)
	p.push(element)
	return element
}

func (p *parser) insert(name atom.Atom) id { return p.openElement(p.add(node{name: name})) }

// insertTag is insert for a tag that may be a link.
func (p *parser) insertTag(t *token) id {
	element := p.insert(t.name)
	if t.hasHref {
		p.hrefs = append(p.hrefs, t.href)
		p.nodes[element].href = int32(len(p.hrefs))
	}
	return element
}

func (p *parser) insertEmpty(name atom.Atom) {
	p.insert(name)
	p.pop()
}

func (p *parser) insertRawText(name atom.Atom) {
	p.insert(name)
	p.tokens.raw = true
	p.resume, p.mode = p.mode, inRawText
}

func (p *parser) insertText(data []byte) {
	if len(data) > 0 {
		p.place(p.open[len(p.open)-1], p.addText(textNode, data), p.fostering)
	}
}
