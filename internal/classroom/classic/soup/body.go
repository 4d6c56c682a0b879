package soup

import (
	"bytes"

	"golang.org/x/net/html/atom"
)

func (p *parser) spaceInBody(space []byte) {
	if p.dropNewline && len(space) > 0 {
		p.dropNewline = false
		top := p.top()
		if top.first == none && (top.name == atom.Pre || top.name == atom.Listing || top.name == atom.Textarea) {
			space = bytes.TrimPrefix(space, []byte("\n"))
		}
	}
	p.textInBody(space)
}

func (p *parser) textInBody(data []byte) {
	if len(data) > 0 {
		p.reopenFormatting()
		p.insertText(data)
		p.framesetOK = p.framesetOK && isBlank(data)
	}
}

func (p *parser) closeP() { p.close(atom.P, buttonScope) }

func (p *parser) startInBody(t *token) {
	switch name, c := t.name, classOf(t.name); {
	case c&formatting != 0:
		p.startFormatting(t)
	case c&(block|heading) != 0, name == atom.P:
		p.closeP()
		if c&heading != 0 && is(p.top().name, heading) {
			p.pop()
		}
		p.insert(name)
		if name == atom.Pre || name == atom.Listing {
			p.framesetOK, p.dropNewline = false, true
		}
	case c&rawText != 0:
		p.startRawText(name)
	case c&tablePart == 0:
		p.startOther(t)
	}
}

func (p *parser) startRawText(name atom.Atom) {
	switch name {
	case atom.Plaintext, atom.Textarea:
		// html5lib stays in its mode for these two, so their text reopens formatting.
		if name == atom.Plaintext {
			p.closeP()
		} else {
			p.framesetOK, p.dropNewline = false, true
		}
		p.insert(name)
		p.tokens.raw = true
		return
	case atom.Xmp:
		p.closeP()
		p.reopenFormatting()
		p.framesetOK = false
	case atom.Iframe:
		p.framesetOK = false
	}
	p.insertRawText(name)
}

func (p *parser) startOther(t *token) {
	switch name := t.name; name {
	case atom.Html, atom.Head, atom.Frame:
	case atom.Body:
		p.framesetOK = false
	case atom.Frameset:
		if p.framesetOK && len(p.open) > 1 {
			p.detach(p.open[1])
			p.openFrameset()
		}
	case atom.Base, atom.Basefont, atom.Bgsound, atom.Command, atom.Link, atom.Meta,
		atom.Param, atom.Source, atom.Track:
		p.insertEmpty(name)
	case atom.Area, atom.Br, atom.Embed, atom.Image, atom.Img, atom.Input, atom.Keygen, atom.Wbr:
		p.reopenFormatting()
		p.insertEmpty(name)
		p.framesetOK = p.framesetOK && p.tokens.isHiddenInput()
	case atom.Hr:
		p.closeP()
		p.insertEmpty(name)
		p.framesetOK = false
	case atom.Form:
		if p.form == none {
			p.closeP()
			p.form = p.insert(name)
		}
	case atom.Isindex:
		p.startIsindex()
	case atom.Li, atom.Dd, atom.Dt:
		p.startListItem(name)
	case atom.Button:
		if p.close(name, plainScope) && p.fostering {
			return // html5lib loses the second button
		}
		p.insertInline(name)
		p.framesetOK = false
	case atom.Applet, atom.Marquee, atom.Object:
		p.insertInline(name)
		p.addMarker()
		p.framesetOK = false
	case atom.Table:
		if p.find(atom.P, buttonScope) >= 0 && !p.inQuirksMode() {
			p.closeP()
		}
		p.insert(name)
		p.mode, p.framesetOK = inTable, false
	case atom.Select:
		p.insertInline(name)
		p.framesetOK = false
		if p.mode == inBody {
			p.mode = inSelect
		} else {
			p.mode = inSelectInTable
		}
	case atom.Option, atom.Optgroup:
		if p.top().name == atom.Option {
			p.endInMode(atom.Option)
		}
		p.insertInline(name)
	case atom.Rp, atom.Rt:
		if p.find(atom.Ruby, plainScope) >= 0 {
			p.popAutoClosed()
		}
		p.insert(name)
	case atom.Svg:
		p.reopenFormatting()
		p.insertForeign(t, svgSpace)
	case atom.Math:
		p.reopenFormatting()
		p.insertForeign(t, mathSpace)
	default:
		p.insertInline(name)
	}
}

func (p *parser) insertInline(name atom.Atom) {
	p.reopenFormatting()
	p.insert(name)
}

func (p *parser) startListItem(name atom.Atom) {
	p.framesetOK = false
	isSibling := func(n *node) bool {
		return n.name == name || name != atom.Li && (n.name == atom.Dd || n.name == atom.Dt)
	}
	i := p.search(p.open, 0, func(_ id, n *node) bool {
		return isSibling(n) || n.is(special) && n.name != atom.Address && n.name != atom.Div && n.name != atom.P
	})
	if n := &p.nodes[p.open[i]]; isSibling(n) {
		p.endInMode(n.name)
	}
	if p.find(atom.P, buttonScope) >= 0 {
		p.endInMode(atom.P)
	}
	p.insert(name)
}

// startIsindex expands the obsolete <isindex> into a form, whose prompt is text on the page.
func (p *parser) startIsindex() {
	if p.form != none {
		return
	}
	prompt, ok := p.tokens.attribute("prompt")
	if !ok {
		prompt = "This is a searchable index. Enter search keywords: "
	}
	p.startOther(&token{name: atom.Form})
	p.startOther(&token{name: atom.Hr})
	p.insertInline(atom.Label)
	p.textInBody([]byte(prompt))
	p.endInBody(atom.Label)
	p.endInBody(atom.Form)
}

func (p *parser) endInBody(name atom.Atom) {
	switch c := classOf(name); {
	case c&formatting != 0:
		p.endFormatting(name)
	case c&block != 0, name == atom.Button, name == atom.Dialog, name == atom.Dd, name == atom.Dt:
		p.dropNewline = p.dropNewline && name != atom.Pre
		p.close(name, plainScope)
	case c&heading != 0:
		if i := p.search(p.open, plainScope, func(_ id, n *node) bool { return n.is(heading) }); i >= 0 {
			p.popFrom(i)
		}
	case name == atom.Li:
		p.close(name, listScope)
	case name == atom.P:
		if !p.close(name, buttonScope) {
			p.insertEmpty(name)
		}
	case name == atom.Br:
		p.reopenFormatting()
		p.insertEmpty(name)
	case name == atom.Form:
		p.endForm()
	case name == atom.Applet, name == atom.Marquee, name == atom.Object:
		if p.close(name, plainScope) {
			p.clearToMarker()
		}
	case name == atom.Body, name == atom.Html:
		if p.find(atom.Body, plainScope) >= 0 {
			p.mode = afterBody
			if name == atom.Html {
				p.mode = afterHTML
			}
		}
	default:
		p.endOther(name)
	}
}

// endForm closes the form, but leaves open what is within it.
func (p *parser) endForm() {
	form := p.form
	p.form = none
	if i := p.search(p.open, plainScope, func(at id, _ *node) bool { return at == form }); i >= 0 {
		p.popAutoClosed()
		p.removeAt(i)
	}
}

func (p *parser) endOther(name atom.Atom) {
	if *p.openCount(name) == 0 {
		return
	}
	// In SVG, html5lib respells foreignObject with its capital, which no end tag has.
	matches := func(_ id, n *node) bool { return n.name == name && (name != atom.Foreignobject || n.space != svgSpace) }
	if i := p.search(p.open, special, matches); i >= 0 {
		p.popFrom(i)
	}
}
