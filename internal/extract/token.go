package extract

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"websearch/internal/htmltoken"
)

// A token is a text or a tag. Its bytes are the page's own wherever they can be.
type token struct {
	kind  html.TokenType
	text  []byte
	tag   atom.Atom
	name  []byte
	attrs attributes
}

// attributes holds those of a start tag that matter to its text and links. One that is absent is nil.
type attributes struct {
	id, name, href, src, rel, role, lang, xmlLang, alt, content, httpEquiv, hidden, style []byte

	class []byte // of a block element only: a page has many more on its spans
}

// set keeps the first value given for a key in lower case.
func (a *attributes) set(key, value []byte) {
	var field *[]byte
	switch string(key) {
	case "id":
		field = &a.id
	case "name":
		field = &a.name
	case "href":
		field = &a.href
	case "src":
		field = &a.src
	case "rel":
		field = &a.rel
	case "role":
		field = &a.role
	case "lang":
		field = &a.lang
	case "xml:lang":
		field = &a.xmlLang
	case "alt":
		field = &a.alt
	case "content":
		field = &a.content
	case "http-equiv":
		field = &a.httpEquiv
	case "hidden":
		field = &a.hidden
	case "style":
		field = &a.style
	case "class":
		field = &a.class
	}
	if field != nil && *field == nil {
		if *field = value; value == nil {
			*field = []byte{}
		}
	}
}

// A scanner yields tokens with their attributes by name.
type scanner struct {
	*htmltoken.Scanner
	token
}

func (s *scanner) next() bool {
	if !s.Next() {
		return false
	}
	if s.kind, s.text = s.Kind, s.Text; s.kind != html.TextToken {
		s.tag, s.name, s.attrs = s.Tag, s.Name, attributes{}
		for _, attr := range s.Attrs {
			s.attrs.set(attr.Key, attr.Value)
		}
	}
	return true
}
