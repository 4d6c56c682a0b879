package soup

import "golang.org/x/net/html/atom"

// leave closes the current element and goes on in another mode.
func (p *parser) leave(next mode) {
	p.pop()
	p.mode = next
}

func (p *parser) textInTable(data []byte) {
	if isBlank(data) {
		p.insertText(data)
		return
	}
	p.fostering = true
	p.textInBody(data)
	p.fostering = false
}

// closePart closes the cell, row, row group, caption or column group that the mode is named for,
// and reports whether there was one.
func (p *parser) closePart() bool {
	closeAny := func(next mode, names ...atom.Atom) bool {
		for _, name := range names {
			if p.close(name, tableScope) {
				if is(name, plainScope) {
					p.clearToMarker()
				}
				p.mode = next
				return true
			}
		}
		return false
	}
	switch p.mode {
	case inCell:
		return closeAny(inRow, atom.Td, atom.Th)
	case inRow:
		return closeAny(inTableBody, atom.Tr)
	case inTableBody:
		return closeAny(inTable, atom.Tbody, atom.Thead, atom.Tfoot)
	case inCaption:
		return closeAny(inTable, atom.Caption)
	case inColumnGroup:
		return closeAny(inTable, atom.Colgroup)
	}
	return false
}

// openPart opens a part of a table directly within the innermost part that is open.
func (p *parser) openPart(name atom.Atom, next mode) {
	for len(p.open) > 1 && !p.isCurrentPart(p.top().name) {
		p.pop()
	}
	p.insert(name)
	if is(name, plainScope) {
		p.addMarker()
	}
	p.mode = next
}

func (p *parser) isCurrentPart(name atom.Atom) bool {
	switch p.mode {
	case inRow:
		return name == atom.Tr
	case inTableBody:
		return isRowGroup(name)
	}
	return name == atom.Table
}

// startTablePart closes and opens parts of the table until the new one has its proper parent.
func (p *parser) startTablePart(name atom.Atom) {
	isCell := name == atom.Td || name == atom.Th
	for {
		switch {
		case p.mode == inRow && isCell:
			p.openPart(name, inCell)
			return
		case p.mode == inTableBody && (isCell || name == atom.Tr):
			if p.openPart(atom.Tr, inRow); !isCell {
				return
			}
		case p.mode == inColumnGroup && name == atom.Col:
			return
		case p.mode != inTable:
			if !p.closePart() {
				return
			}
		case name == atom.Caption:
			p.openPart(name, inCaption)
			return
		case name == atom.Col, name == atom.Colgroup:
			p.openPart(atom.Colgroup, inColumnGroup)
			return
		case isRowGroup(name):
			p.openPart(name, inTableBody)
			return
		default:
			p.openPart(atom.Tbody, inTableBody)
		}
	}
}

func (p *parser) startInTable(t *token) {
	switch name := t.name; {
	case name == atom.Html:
	case is(name, tablePart):
		p.startTablePart(name)
	case p.mode == inCell, p.mode == inCaption:
		p.startInBody(t)
	case p.mode == inColumnGroup:
		p.leave(inTable)
		p.startInTable(t)
	case name == atom.Table:
		if p.closeTable() {
			p.start(t)
		}
	case name == atom.Script, name == atom.Style:
		p.insertRawText(name)
	case p.tokens.isHiddenInput():
		p.insertEmpty(name)
	case name == atom.Form:
		if p.form == none {
			p.form = p.insert(name)
			p.pop()
		}
	default:
		p.fostering = true
		p.startInBody(t)
		p.fostering = false
	}
}

func (p *parser) closeTable() bool {
	for p.closePart() {
		continue
	}
	closed := p.close(atom.Table, tableScope)
	p.resetMode()
	return closed
}

// resetMode takes the mode from the stack, once a table or a <select> has closed.
func (p *parser) resetMode() {
	i := p.search(p.open, 0, func(_ id, n *node) bool { return n.is(tablePart | tableScope) })
	switch name := p.nodes[p.open[i]].name; {
	case name == atom.Td, name == atom.Th:
		p.mode = inCell
	case name == atom.Tr:
		p.mode = inRow
	case isRowGroup(name):
		p.mode = inTableBody
	case name == atom.Caption:
		p.mode = inCaption
	case name == atom.Table:
		p.mode = inTable
	default:
		p.mode = inBody
	}
}

func (p *parser) endInTable(name atom.Atom) {
	if p.mode == inColumnGroup && name != atom.Col {
		p.leave(inTable)
	}
	switch {
	case name == atom.Body, name == atom.Html:
	case name == atom.Table:
		p.closeTable()
	case is(name, tablePart):
		for p.find(name, tableScope) >= 0 && p.closePart() {
			continue
		}
	case p.mode == inCell, p.mode == inCaption:
		p.endInBody(name)
	default:
		p.fostering = true
		p.endInBody(name)
		p.fostering = false
	}
}

// endsSelect reports whether a tag is one that ends a <select> within a table.
func (p *parser) endsSelect(name atom.Atom) bool {
	return p.mode == inSelectInTable && (holdsNoContent(name) || name == atom.Caption || name == atom.Td || name == atom.Th)
}

func (p *parser) closeSelect() {
	p.close(atom.Select, tableScope)
	p.resetMode()
}

// startInSelect drops every tag but a few, so that an <a> here is no link and divides no word.
func (p *parser) startInSelect(t *token) {
	switch name := t.name; {
	case name == atom.Option, name == atom.Optgroup:
		p.endInSelect(atom.Option)
		p.endInSelect(name)
		p.insert(name)
	case name == atom.Script:
		p.insertRawText(name)
	case name == atom.Select:
		p.closeSelect()
	case name == atom.Input, name == atom.Keygen, name == atom.Textarea, p.endsSelect(name):
		p.closeSelect()
		p.start(t)
	}
}

func (p *parser) endInSelect(name atom.Atom) {
	switch {
	case name == atom.Option, name == atom.Optgroup:
		if i := p.search(p.open, special, func(_ id, n *node) bool { return n.name == name }); i >= 0 {
			p.popFrom(i)
		}
	case name == atom.Select:
		p.closeSelect()
	case p.endsSelect(name) && p.find(name, tableScope) >= 0:
		p.closeSelect()
		p.end(name)
	}
}
