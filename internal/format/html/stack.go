package html

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"websearch/internal/doc"
	"websearch/internal/htmltoken"
)

// These keep a page of unclosed tags linear in time, and small in memory.
const (
	searchDepth = 64   // how many open elements a tag looks through for the one that it ends
	mostOpen    = 2048 // past this, the inner half of them are closed
)

// An element is one that is open.
type element struct {
	family  atom.Atom
	layout  layout
	setting setting
	block   int32 // the place of the nearest block element, which may be itself; or -1

	contains bool // it has opened a container
	isFoot   bool // of a table
	hasStyle bool
	style    doc.Style

	twin     twin
	frame    frame
	first    int32  // the number of its first block
	count    int32  // of a numbered list, the next item's number
	reversed bool   // a numbered list counts down
	system   byte   // of a numbered list that counts in letters: one of "aAiI"
	id       string // of a <section> that has had no heading yet
}

func (r *reader) startTag(t *htmltoken.Token) {
	el := element{family: family(t.Tag), layout: layoutOf(t.Tag), isFoot: t.Tag == atom.Tfoot}
	if top := len(r.open) - 1; top >= r.floor && r.open[top].family == atom.Rt && (el.family == atom.Rt || el.layout == block) {
		r.popTo(top)
	}
	if r.now.is(inSkipped) {
		el.layout, el.setting = inline, r.now
		r.push(&el, t)
		return
	}
	if el.layout == block && r.now.is(inSVG) {
		el.layout = r.blockInDiagram()
	}
	if el.layout == block && r.now.is(inPre) && t.Tag == atom.Div {
		el.layout = line
	}
	attrs := attributesOf(t)
	if attrs.spacing != collapses || attrs.class != nil && r.preClasses != nil {
		r.settleSpacing(&el, t, &attrs)
	}
	switch el.layout {
	case block:
		r.endBlock()
		r.endImplied(el.family)
	case line:
		r.EndLine()
	case spaced:
		r.Gap()
	}
	if t.Tag == atom.A {
		r.endLink()
	}
	el.setting = r.now.within(t.Tag, &attrs)
	if el.twin = twinOf(t.Tag, el.layout, &attrs); el.twin != single {
		r.dropTwin(&el)
	}
	if !el.setting.is(inSkipped) || t.Tag == atom.Iframe {
		r.begin(&el, t, &attrs)
	} else if t.Tag == atom.Script && is(t.Attr("type"), "application/ld+json") {
		el.setting.flags |= inLinkedData
	}
	r.push(&el, t)
}

// push puts an element on the stack, and takes it off again if it has no end tag.
func (r *reader) push(el *element, t *htmltoken.Token) {
	depth := len(r.open)
	if el.block = r.blockAbove(depth); el.layout == block {
		el.block = int32(depth)
	}
	r.open, r.now = append(r.open, *el), el.setting
	if t.Kind == html.SelfClosingTagToken || isVoid(t.Tag) {
		r.popTo(depth)
	} else if depth-r.floor >= mostOpen && el.layout != spaced && !el.setting.is(inSkipped|inTitle) || depth-r.floor >= 2*mostOpen {
		r.popTo(r.floor + mostOpen/2)
	}
}

// blockAbove returns the place of the nearest block element around the one at a depth, or -1.
func (r *reader) blockAbove(depth int) int32 {
	if depth == 0 {
		return -1
	}
	return r.open[depth-1].block
}

// innermost returns the place of the nearest open block element of a family, or -1. Only the
// parts of a table are looked for outside the current cell, and none outside the current table.
func (r *reader) innermost(family atom.Atom) int {
	i := int(r.blockAbove(len(r.open)))
	for steps := 0; i >= r.floor && steps < searchDepth; steps++ {
		switch open := r.open[i].family; {
		case open == family:
			return i
		case open == atom.Table, open == atom.Td && !isTablePart(family):
			return -1
		}
		i = int(r.blockAbove(i))
	}
	return -1
}

// endImplied closes the elements whose end tag may be left out before a block of this family.
func (r *reader) endImplied(next atom.Atom) {
	switch next {
	case atom.Td:
		r.endInside(atom.Tr)
		if r.innermost(atom.Tr) < 0 && r.innermost(atom.Table) >= 0 {
			r.startTag(&htmltoken.Token{Kind: html.StartTagToken, Tag: atom.Tr})
		}
		return
	case atom.Tr:
		if i := max(r.innermost(atom.Tbody), r.innermost(atom.Table)); i >= 0 {
			r.popTo(i + 1)
		}
		return
	case atom.Tbody:
		r.endInside(atom.Table)
		return
	}
	i := int(r.blockAbove(len(r.open)))
	for steps := 0; i >= r.floor && steps < searchDepth; steps++ {
		open, above := r.open[i].family, int(r.blockAbove(i))
		if endsBefore(open, next) {
			r.popTo(i)
		} else if open != atom.Div || next != atom.Li && next != atom.Dt {
			return
		}
		i = above
	}
}

func (r *reader) endInside(family atom.Atom) {
	if i := r.innermost(family); i >= 0 {
		r.popTo(i + 1)
	}
}

func (r *reader) endTag(tag atom.Atom) {
	family, layout := family(tag), layoutOf(tag)
	if layout == block && !r.now.is(inSkipped|inPre|inForeign) {
		r.endBlockTag(family)
		return
	}
	inBlock := false
	for i := len(r.open) - 1; i >= max(r.floor, len(r.open)-searchDepth); i-- {
		switch el := &r.open[i]; {
		case el.family == family && (!inBlock || layout != inline):
			r.popTo(i)
			return
		case el.family == family:
			r.unstyle(i) // in <b><p>x</b>y the paragraph goes on
			return
		case el.family == atom.Template:
			return
		case el.layout == block:
			inBlock = true
		}
	}
	switch {
	case layout == block:
		r.endBlockTag(family)
	case tag == atom.A:
		r.endLink()
	case tag == atom.Br:
		r.LineBreak()
	}
}

func (r *reader) endBlockTag(family atom.Atom) {
	if i := r.innermost(family); i >= 0 {
		r.popTo(i)
	} else if family == atom.P || family == atom.Tbody {
		r.endBlock() // a stray </p> is an empty paragraph; other stray end tags are nothing
	}
}

// endLink ends the open link, if there is one, and leaves the elements inside it open.
func (r *reader) endLink() {
	for i := len(r.open) - 1; i >= r.floor && r.styled&(1<<doc.Hyper) != 0; i-- {
		r.endStyle(&r.open[i])
	}
}

// unstyle ends the style of an element, and so of all those inside it.
func (r *reader) unstyle(depth int) {
	for i := len(r.open) - 1; i >= depth && r.open[depth].hasStyle; i-- {
		r.endStyle(&r.open[i])
	}
}

func (r *reader) endStyle(el *element) {
	if el.hasStyle {
		r.Pop()
		r.styled, el.hasStyle = r.styled&^(1<<el.style), false
	}
}

// popTo closes elements until so many are left.
func (r *reader) popTo(depth int) {
	for i := len(r.open) - 1; i >= depth; i-- {
		el := &r.open[i]
		r.endStyle(el)
		switch el.family {
		case atom.Math:
			r.endFormula()
		case atom.Svg:
			r.endDiagram(i)
		case atom.Td:
			r.endCell(el)
		case atom.Li:
			r.label = ""
		}
		switch el.layout {
		case block:
			if r.endBlock(); el.contains {
				r.Close()
			}
			if el.isFoot || el.family == atom.Table && len(r.feet) > 0 {
				r.noteFoot(i)
			}
			if el.frame != noFrame && len(r.frames) < mostFrames {
				r.frames = append(r.frames, frameRange{el.frame, int(el.first), r.Len()})
			}
		case line:
			r.EndLine()
		case spaced:
			r.Gap()
		}
		if el.twin != single || el.family == atom.A || el.family == atom.Del {
			r.ended = neighbour{el.family, el.twin}
		}
		if el.setting.is(inSkipped) {
			r.ended = neighbour{}
		}
	}
	if r.open, r.now = r.open[:depth], (setting{}); depth > 0 {
		r.now = r.open[depth-1].setting
	}
}
