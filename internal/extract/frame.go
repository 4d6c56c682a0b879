package extract

import "bytes"

// A frame is what an element's class or id says that it is, in a page without <nav> and <footer>.
type frame uint8

const (
	noFrame frame = iota
	menuFrame
	footerFrame
)

// Anything larger than these is more likely the page itself, in an element that was left open.
const (
	mostFrameBlocks = 200
	longestFooter   = 1000
)

func frameOf(attrs *attributes) frame {
	for _, names := range [...][]byte{attrs.id, attrs.class} {
		for len(names) > 0 {
			var name []byte
			name, names, _ = bytes.Cut(names, []byte(" "))
			switch {
			case endsIn(name, "footer"):
				return footerFrame
			case endsIn(name, "nav"), endsIn(name, "navbar"), endsIn(name, "navigation"), endsIn(name, "menu"),
				endsIn(name, "breadcrumb"), endsIn(name, "breadcrumbs"):
				return menuFrame
			}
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

// endFrame marks the blocks of an element that has ended as the page's frame, if they bear its
// name out: a manual's section on footers has a heading, and a restaurant's menu has few links.
func (r *reader) endFrame(el *element) {
	if el.frame == noFrame || len(r.spans)-int(el.first) > mostFrameBlocks {
		return
	}
	spans, size, linked := r.spans[el.first:], 0, 0
	for i := range spans {
		if kind := spans[i].Kind; kind == Heading || kind == Code || kind == Term {
			return
		}
		size, linked = size+spans[i].end-spans[i].start, linked+spans[i].linked
	}
	if el.frame == menuFrame && linked*3 < size || el.frame == footerFrame && (size > longestFooter || el.context&inArticle != 0) {
		return
	}
	for i := range spans {
		if spans[i].Kind != Nav {
			spans[i].Kind = Footer
		}
	}
}
