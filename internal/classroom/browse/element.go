package browse

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// A tag is a start tag. Its bytes are the tokenizer's, and last until the next token.
type tag struct {
	atom        atom.Atom
	name        []byte
	selfClosing bool
	attributes  []attribute
}

type attribute struct{ key, value []byte }

func (t *tag) read(tokens *html.Tokenizer, kind html.TokenType) {
	name, more := tokens.TagName()
	*t = tag{atom.Lookup(name), name, kind == html.SelfClosingTagToken, t.attributes[:0]}
	for more {
		var a attribute
		a.key, a.value, more = tokens.TagAttr()
		t.attributes = append(t.attributes, a)
	}
}

func (t *tag) lookup(key string) (string, bool) {
	for _, a := range t.attributes {
		if string(a.key) == key {
			return string(a.value), true
		}
	}
	return "", false
}

func (t *tag) get(key string) string {
	value, _ := t.lookup(key)
	return value
}

// has reports whether an attribute is an ASCII keyword, in either case.
func (t *tag) has(key, keyword string) bool {
	value := t.get(key)
	return len(value) == len(keyword) && strings.EqualFold(value, keyword)
}

func (t *tag) isHidden() bool {
	_, hidden := t.lookup("hidden")
	return hidden || strings.Contains(strings.ToLower(strings.ReplaceAll(t.get("style"), " ", "")), "display:none")
}

// context is what an element passes down to everything inside it.
type context uint16

const (
	inSkipped context = 1 << iota
	inHidden
	inNav
	inFooter
	inArticle
	inHeading
	inTerm
	inPre
	inSVG
	inTitle
)

func isBlock(tag atom.Atom) bool {
	switch tag {
	case atom.Address, atom.Article, atom.Aside, atom.Blockquote, atom.Body, atom.Caption, atom.Center,
		atom.Dd, atom.Details, atom.Dialog, atom.Dir, atom.Div, atom.Dl, atom.Dt, atom.Fieldset,
		atom.Figcaption, atom.Figure, atom.Footer, atom.Form, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5,
		atom.H6, atom.Header, atom.Hgroup, atom.Hr, atom.Legend, atom.Li, atom.Listing, atom.Main, atom.Menu,
		atom.Nav, atom.Ol, atom.Optgroup, atom.Option, atom.P, atom.Plaintext, atom.Pre, atom.Section,
		atom.Select, atom.Summary, atom.Table, atom.Tbody, atom.Td, atom.Textarea, atom.Tfoot, atom.Th,
		atom.Thead, atom.Tr, atom.Ul, atom.Xmp:
		return true
	}
	return false
}

// isSpaced reports whether an element parts words, but not blocks. Others do neither: un<b>tie</b> is one word.
func isSpaced(tag atom.Atom) bool {
	switch tag {
	case atom.Br, atom.Button, atom.Img, atom.Input, atom.Iframe, atom.Svg, atom.Math, atom.Video, atom.Audio:
		return true
	}
	return false
}

func holdsRawText(tag atom.Atom) bool {
	switch tag {
	case atom.Script, atom.Style, atom.Title, atom.Textarea, atom.Xmp, atom.Iframe, atom.Noembed, atom.Plaintext:
		return true
	}
	return false
}

func isVoid(tag atom.Atom) bool {
	switch tag {
	case atom.Area, atom.Base, atom.Br, atom.Col, atom.Embed, atom.Frame, atom.Hr, atom.Img, atom.Input,
		atom.Link, atom.Meta, atom.Param, atom.Source, atom.Track, atom.Wbr:
		return true
	}
	return false
}

// family names the elements that end each other: <li> ends an open <li>, </h2> an open <h1>.
func family(tag atom.Atom) atom.Atom {
	switch tag {
	case atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		return atom.H1
	case atom.Dd:
		return atom.Dt
	case atom.Th:
		return atom.Td
	case atom.Rp:
		return atom.Rt
	}
	return tag
}

// endsBefore reports whether an open element of one family ends where another starts.
func endsBefore(open, next atom.Atom) bool {
	switch open {
	case atom.P:
		return true
	case atom.H1:
		return next == atom.H1 || next == atom.Table || next == atom.Ul || next == atom.Pre
	case atom.Td:
		return next == atom.Td || next == atom.Tr
	case atom.Li, atom.Dt, atom.Tr, atom.Option:
		return next == open
	}
	return false
}

// within returns the context inside an element, given the one around it.
func within(outer context, t *tag) context {
	inner, tag := outer, t.atom
	switch tag {
	case atom.Script, atom.Style, atom.Template, atom.Iframe, atom.Noembed, atom.Rt, atom.Rp,
		atom.Annotation, atom.Datalist, atom.Desc:
		inner |= inSkipped
	case atom.Title:
		inner |= inTitle
	case atom.Svg:
		inner |= inSVG
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		inner |= inHeading
	case atom.Dt:
		inner |= inTerm
	case atom.Dd:
		inner &^= inTerm
	case atom.Pre, atom.Listing, atom.Xmp, atom.Plaintext, atom.Textarea:
		inner |= inPre
	}
	switch {
	case tag == atom.Nav || t.has("role", "navigation"):
		inner |= inNav
	case tag == atom.Main || tag == atom.Article || t.has("role", "main"):
		// Content is never part of a menu, even one that was left unclosed.
		inner = inner&^(inNav|inFooter) | inArticle
	case tag == atom.Footer && outer&inArticle == 0 || t.has("role", "contentinfo"):
		inner |= inFooter
	}
	if t.isHidden() && tag != atom.Body && tag != atom.Html { // a hidden body is shown once it has loaded
		inner |= inHidden
	}
	return inner
}
