package web

import (
	"html"
	"strings"

	"websearch/internal/doc"
	"websearch/internal/doc/layout"
	"websearch/internal/search"
)

// An inline writes one text with its styles and matches. Matches go innermost, cut where a style
// begins or ends, so that the elements nest.
type inline struct {
	out   *strings.Builder
	text  string
	spans []doc.Span    // those not yet begun
	marks []search.Mark // those not yet ended
	links *linker
	// breakLines is for text in which a browser would take a line's end for a space.
	breakLines bool

	at     int // how much of text is written
	inLink bool
}

func (n *inline) write() { n.styledUpTo(len(n.text)) }

func (n *inline) styledUpTo(end int) {
	for len(n.spans) > 0 && int(n.spans[0].Start) < end {
		span := n.spans[0]
		n.spans = n.spans[1:]
		n.markedUpTo(int(span.Start))
		if layout.HasSign(span.Style, n.text, n.at) {
			n.at++
		}
		wasInLink := n.inLink
		opening, closing := n.tags(span)
		n.out.WriteString(opening)
		n.styledUpTo(min(int(span.End), end))
		n.out.WriteString(closing)
		n.inLink = wasInLink
	}
	n.markedUpTo(end)
}

func (n *inline) tags(span doc.Span) (opening, closing string) {
	switch span.Style {
	case doc.Emphasis:
		return "<em>", "</em>"
	case doc.Strong:
		return "<strong>", "</strong>"
	case doc.InlineCode:
		return "<code>", "</code>"
	case doc.Struck:
		return "<s>", "</s>"
	case doc.Superscript:
		return "<sup>", "</sup>"
	case doc.Subscript:
		return "<sub>", "</sub>"
	case doc.Image:
		return n.pictureTags(span)
	case doc.Label:
		return `<span class="generated">`, "</span>"
	case doc.Hyper, doc.NameLink:
		href, outside := n.links.href(span)
		if href == "" || n.inLink {
			break
		}
		n.inLink, opening = true, `<a href="`+html.EscapeString(href)
		if outside {
			opening += `" class="outside" rel="external noreferrer" title="Not in the index`
		}
		return opening + `">`, "</a>"
	}
	return "", ""
}

// pictureTags put a note's own picture above its description. Of any other, the description is all there is.
func (n *inline) pictureTags(span doc.Span) (opening, closing string) {
	class := "image"
	if n.text[span.Start:span.End] == doc.PictureSign {
		class = "image sign"
	}
	address := html.EscapeString(n.links.picture(span))
	if address == "" {
		return `<span class="` + class + `">`, "</span>"
	}
	picture := `<img src="` + address + `" alt="" loading="lazy">`
	if !n.inLink {
		picture = `<a href="` + address + `" aria-label="Open the picture">` + picture + "</a>"
	}
	return `<span class="picture">` + picture + `<span class="` + class + `">`, "</span></span>"
}

func (n *inline) markedUpTo(end int) {
	for n.at < end {
		switch {
		case len(n.marks) == 0:
			n.plainUpTo(end)
		case n.marks[0].End <= n.at:
			n.marks = n.marks[1:]
		case n.at < n.marks[0].Start:
			n.plainUpTo(min(n.marks[0].Start, end))
		default:
			if n.at == n.marks[0].Start {
				n.out.WriteString("<mark>")
			} else {
				n.out.WriteString(`<mark class="rest">`) // the script steps over it
			}
			n.plainUpTo(min(n.marks[0].End, end))
			n.out.WriteString("</mark>")
		}
	}
}

// plainUpTo is the one place where a page's text becomes HTML outside a template.
func (n *inline) plainUpTo(end int) {
	escaped := html.EscapeString(n.text[n.at:end])
	if n.breakLines {
		escaped = strings.ReplaceAll(escaped, "\n", "<br>\n")
	}
	n.out.WriteString(escaped)
	n.at = end
}
