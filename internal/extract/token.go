package extract

import (
	"bytes"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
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

// A scanner yields the tokens that html.Tokenizer does, without the comments. That tokenizer
// allocates for every attribute, which came to a third of a whole build, so tidy tags are read
// here in place. It is handed all that is hard: comments, scripts, entities and untidy tags.
type scanner struct {
	rest []byte
	token

	library  *html.Tokenizer // reading rest, if not nil
	patience int             // tokens for it to read before tidy tags are tried again
}

// patience keeps a page of untidy tags from making a tokenizer for each of them.
const patience = 8

// next moves to the next token, and reports whether there is one.
func (s *scanner) next() bool {
	for len(s.rest) > 0 {
		if s.library == nil {
			if s.tidyText() || s.tidyTag() {
				return true
			}
			s.library, s.patience = html.NewTokenizer(bytes.NewReader(s.rest)), patience
		}
		if s.fromLibrary() {
			return true
		}
	}
	return false
}

// fromLibrary reads one token, and reports whether it is a text or a tag.
func (s *scanner) fromLibrary() bool {
	z := s.library
	if s.kind = z.Next(); s.kind == html.ErrorToken {
		s.rest = nil
		return false
	}
	s.rest = s.rest[len(z.Raw()):]
	switch s.kind {
	case html.TextToken:
		s.text = z.Text()
	case html.StartTagToken, html.SelfClosingTagToken, html.EndTagToken:
		var more bool
		s.name, more = z.TagName()
		s.tag, s.attrs = atom.Lookup(s.name), attributes{}
		for more {
			var key, value []byte
			if key, value, more = z.TagAttr(); s.keeps(key) {
				s.attrs.set(key, value)
			}
		}
	default:
		return false
	}
	if s.kind == html.StartTagToken && holdsRawText(s.tag) {
		s.patience++ // only this tokenizer knows that raw text comes next
	} else {
		z.NextIsNotRawText() // or <title/> would swallow the rest of the page; and scripting is off
	}
	if s.patience--; s.patience <= 0 {
		s.library = nil
	}
	return true
}

func (s *scanner) keeps(key []byte) bool { return string(key) != "class" || layoutOf(s.tag) == block }

// notRawText says that the element just started holds markup after all.
func (s *scanner) notRawText() { s.library = nil }

func holdsRawText(tag atom.Atom) bool {
	switch tag {
	case atom.Script, atom.Style, atom.Title, atom.Textarea, atom.Xmp, atom.Iframe, atom.Noembed, atom.Plaintext:
		return true
	}
	return false
}

// tidyText reads as far as the next "<", which may turn out to be text too.
func (s *scanner) tidyText() bool {
	if s.rest[0] == '<' {
		return false
	}
	end := bytes.IndexByte(s.rest, '<')
	if end < 0 {
		end = len(s.rest)
	}
	s.kind, s.text, s.rest = html.TextToken, s.rest[:end], s.rest[end:]
	if bytes.IndexByte(s.text, '&') >= 0 {
		s.text = []byte(html.UnescapeString(string(s.text)))
	}
	return true
}

// tidyTag reads a tag of lower-case names and quoted values that have no entity.
func (s *scanner) tidyTag() bool {
	rest, kind := s.rest[1:], html.StartTagToken
	if len(rest) > 0 && rest[0] == '/' {
		rest, kind = rest[1:], html.EndTagToken
	}
	if s.name, rest = cutName(rest); len(s.name) == 0 || s.name[0] < 'a' {
		return false
	}
	if s.tag, s.attrs = atom.Lookup(s.name), (attributes{}); kind == html.StartTagToken && holdsRawText(s.tag) {
		return false
	}
	for kind == html.StartTagToken && len(rest) > 0 && isSpace(rest[0]) {
		var key []byte
		if key, rest = cutName(rest[1:]); len(key) == 0 {
			continue
		}
		if len(rest) < 2 || rest[0] != '=' || rest[1] != '"' && rest[1] != '\'' {
			return false
		}
		end := bytes.IndexByte(rest[2:], rest[1]) + 2
		if end < 2 {
			return false
		}
		if value := rest[2:end]; s.keeps(key) {
			if bytes.ContainsAny(value, "&\r\x00") {
				return false
			}
			s.attrs.set(key, value)
		}
		rest = rest[end+1:]
	}
	if kind == html.StartTagToken && len(rest) > 0 && rest[0] == '/' {
		rest, kind = rest[1:], html.SelfClosingTagToken
	}
	if len(rest) == 0 || rest[0] != '>' {
		return false
	}
	s.kind, s.rest = kind, rest[1:]
	return true
}

func cutName(text []byte) (name, rest []byte) {
	end := 0
	for end < len(text) && (text[end]-'a' < 26 || text[end]-'0' < 10 || text[end] == '-') {
		end++
	}
	return text[:end], text[end:]
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }
