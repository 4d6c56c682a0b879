package soup

import "golang.org/x/net/html/atom"

func (p *parser) openBody() {
	p.popFrom(1)
	p.insert(atom.Body)
	p.mode = inBody
}

func (p *parser) startBeforeBody(t *token) {
	if p.mode == initial {
		p.mode = inHead
	}
	switch name := t.name; name {
	case atom.Html, atom.Head, atom.Basefont, atom.Bgsound, atom.Link, atom.Meta:
	case atom.Base:
		p.leaveNoscript()
	case atom.Script, atom.Title:
		p.leaveNoscript()
		fallthrough
	case atom.Noframes, atom.Style:
		// Even after </head> these go into the head, ahead of any comment that followed it.
		p.insertRawText(name)
		if p.resume == afterHead {
			p.attach(p.head, p.open[len(p.open)-1], none)
		}
	case atom.Frameset:
		p.openFrameset()
	default:
		switch {
		case name == atom.Noscript && p.mode != afterHead:
			p.mode = inHeadNoscript
		case name == atom.Command && p.mode != afterHead:
			p.leaveNoscript()
		default:
			p.openBody()
			p.startInBody(t)
		}
	}
}

func (p *parser) leaveNoscript() {
	if p.mode == inHeadNoscript {
		p.mode = inHead
	}
}

func (p *parser) endBeforeBody(name atom.Atom) {
	if p.mode == initial {
		p.mode = inHead
	}
	switch {
	case name == atom.Noscript:
		p.leaveNoscript()
	case name == atom.Head && p.mode == inHead:
		p.leave(afterHead)
	case name == atom.Br, p.mode != inHeadNoscript && (name == atom.Body || name == atom.Html):
		p.openBody()
		p.endInBody(name)
	}
}

func (p *parser) openFrameset() {
	p.popFrom(1)
	p.insert(atom.Frameset)
	p.mode = inFrameset
}

func (p *parser) startInFrameset(t *token) {
	switch {
	case t.name == atom.Noframes:
		p.insertRawText(t.name)
	case t.name == atom.Frameset && len(p.open) > 1:
		p.insert(t.name)
	}
}

func (p *parser) endInFrameset(name atom.Atom) {
	switch {
	case name == atom.Frameset:
		p.pop()
	case name == atom.Html && len(p.open) == 1:
		p.mode = afterFramesetHTML
	}
}
