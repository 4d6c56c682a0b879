package html

import (
	"bytes"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"websearch/internal/doc"
	"websearch/internal/format/numeral"
	"websearch/internal/htmltoken"
)

// beginNumbering reads how an <ol> counts. One that counts in letters is a plain list, whose items have labels.
func (r *reader) beginNumbering(list *element, t *htmltoken.Token) doc.Shape {
	list.reversed, list.system = t.Attr("reversed") != nil, systemOf(t)
	first := 1
	if list.reversed && t.Attr("start") == nil {
		first = r.itemsAhead()
	}
	list.count = int32(number(t.Attr("start"), first))
	if list.system != 0 {
		return doc.List
	}
	return doc.NumberedList
}

// systemOf returns the first numeral of a list that counts in letters, or 0.
func systemOf(t *htmltoken.Token) byte {
	if kind := t.Attr("type"); len(kind) == 1 && bytes.ContainsAny(kind, "aAiI") {
		return kind[0]
	}
	// Sphinx and Asciidoctor name the system as a class, without its hyphen.
	names := bytes.ReplaceAll(append(bytes.Clone(t.Attr("style")), t.Attr("class")...), []byte("-"), nil)
	for i, name := range [...]string{"loweralpha", "lowerlatin", "upperalpha", "upperlatin", "lowerroman", "upperroman"} {
		if bytes.Contains(names, []byte(name)) {
			return "aaAAiI"[i]
		}
	}
	return 0
}

// itemsAhead counts the items of the list that has just begun.
func (r *reader) itemsAhead() (items int) {
	rest := r.scanner.Rest()
	rest = rest[:min(len(rest), r.lookahead)]
	s := htmltoken.NewScanner(rest)
	for depth := 0; depth >= 0 && s.Next(); {
		switch isList := s.Tag == atom.Ol || s.Tag == atom.Ul; {
		case s.Kind == html.EndTagToken && isList:
			depth--
		case s.Kind == html.StartTagToken && isList:
			depth++
		case s.Kind == html.StartTagToken && s.Tag == atom.Li && depth == 0:
			items++
		}
	}
	r.lookahead -= len(rest) - len(s.Rest())
	return max(items, 1)
}

// beginItem opens an item, and counts it if its list is numbered.
func (r *reader) beginItem(item *element, t *htmltoken.Token) {
	c := doc.Container{Shape: doc.Item}
	if i := r.innermost(atom.Ol); i >= 0 && r.innermost(atom.Ul) < i {
		list := &r.open[i]
		n := number(t.Attr("value"), int(list.count))
		list.count = int32(n + 1)
		if list.reversed {
			list.count = int32(n - 1)
		}
		if list.system == 0 {
			c.Number = int32(n)
		} else {
			r.label = numeral.InSystem(n, string(list.system)) + "."
		}
	}
	r.Open(c)
	item.contains = true
}

// writeLabel writes the label that waits for an item's text, before a style can begin around it.
func (r *reader) writeLabel(styled *element) {
	if r.label != "" && styled.layout != block {
		r.beginText()
	}
}
