package html

import (
	"bytes"
	"fmt"
	"slices"

	"golang.org/x/net/html/atom"

	"websearch/internal/doc"
)

// A frame is what an element's name, class or id says that it is, in a page that has no <nav>
// and <footer> to say so.
type frame uint8

const (
	noFrame frame = iota
	menuFrame
	footerFrame
)

const (
	// Anything larger than these is more likely the page itself, in an element that was left open.
	mostFrameBlocks = 200
	longestFooter   = 1000

	mostFrames = 1000
)

// A frameRange is the blocks of such an element.
type frameRange struct {
	frame      frame
	first, end int
}

func frameOf(tag atom.Atom, attrs *attributes, s setting) frame {
	var f frame
	switch {
	case is(attrs.role, "search") || attrs.hasClass("navheader", "navfooter"): // DocBook's, which name the pages beside this one
		f = footerFrame
	case (tag == atom.Header || tag == atom.Aside || is(attrs.role, "banner")) && !s.is(inArticle):
		f = menuFrame
	default:
		if f = frameNamed(attrs.id); f == noFrame {
			f = frameNamed(attrs.class)
		}
	}
	if f == footerFrame && s.is(inArticle) {
		return noFrame
	}
	return f
}

func frameNamed(names []byte) frame {
	for len(names) > 0 {
		var name []byte
		name, names, _ = bytes.Cut(names, []byte(" "))
		switch {
		case endsIn(name, "footer"):
			return footerFrame
		case endsIn(name, "nav"), endsIn(name, "navbar"), endsIn(name, "navigation"), endsIn(name, "menu"),
			endsIn(name, "breadcrumb"), endsIn(name, "breadcrumbs"), endsIn(name, "sidebar"):
			return menuFrame
		}
	}
	return noFrame
}

// endsIn takes "footer" and "site-footer", but not "card-footer" or "has-footer".
func endsIn(name []byte, word string) bool {
	at := len(name) - len(word)
	if at < 0 || name[at]|0x20 != word[0] || !is(name[at:], word) {
		return false
	}
	prefix := bytes.TrimRight(name[:at], "-_")
	return len(prefix) == 0 || is(prefix, "site") || is(prefix, "page") || is(prefix, "main") || is(prefix, "top")
}

func markFrames(blocks []doc.Block, ranges []frameRange) {
	for _, r := range ranges {
		if inside := blocks[r.first:r.end]; len(inside) <= mostFrameBlocks && bearsOut(inside, r.frame) {
			for i := range inside {
				if inside[i].Role == doc.Content {
					inside[i].Role = doc.Frame
				}
			}
		}
	}
}

// bearsOut reports whether blocks are what their element's name says: a manual's section on
// footers has a heading, and a restaurant's menu has few links.
func bearsOut(blocks []doc.Block, f frame) bool {
	size, linked := 0, 0
	for i := range blocks {
		block := &blocks[i]
		if block.Role == doc.Content && (block.Kind == doc.Heading || block.Kind == doc.Code || block.Kind == doc.Term) {
			return false
		}
		size += len(block.Text)
		for _, span := range block.Spans {
			if span.Style == doc.Hyper {
				linked += int(span.End - span.Start)
			}
		}
	}
	if f == menuFrame {
		return linked*3 >= size
	}
	return size <= longestFooter
}

// withPageTurns adds links to the pages before and after one whose menus will be left out, so that
// a book can still be read in order.
func withPageTurns(blocks []doc.Block, previous, next doc.Link) []doc.Block {
	has := func(role doc.Role) bool {
		return slices.ContainsFunc(blocks, func(block doc.Block) bool { return block.Role == role })
	}
	if previous.Text+next.Text == "" || !has(doc.Menu) || !has(doc.Content) {
		return blocks
	}
	b := doc.Builder{Role: doc.Frame}
	turn := func(link doc.Link, format string) {
		if link.Text != "" && link.Href != "" {
			b.Push(doc.Hyper, link.Href)
			b.Text(fmt.Sprintf(format, link.Text))
			b.Pop()
			b.LineBreak()
		}
	}
	turn(previous, "← %s")
	turn(next, "%s →")
	return append(blocks, b.Finish()...)
}
