package extract

import (
	"bytes"

	"golang.org/x/net/html/atom"
)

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

// layout says how an element parts the text around it.
type layout uint8

const (
	inline layout = iota // un<b>tie</b> is one word
	spaced               // parts words, but not blocks
	block
)

func layoutOf(tag atom.Atom) layout {
	switch tag {
	case atom.Address, atom.Article, atom.Aside, atom.Blockquote, atom.Body, atom.Caption, atom.Center,
		atom.Dd, atom.Details, atom.Dialog, atom.Dir, atom.Div, atom.Dl, atom.Dt, atom.Fieldset,
		atom.Figcaption, atom.Figure, atom.Footer, atom.Form, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5,
		atom.H6, atom.Header, atom.Hgroup, atom.Hr, atom.Legend, atom.Li, atom.Listing, atom.Main, atom.Menu,
		atom.Nav, atom.Ol, atom.Optgroup, atom.Option, atom.P, atom.Plaintext, atom.Pre, atom.Section,
		atom.Select, atom.Summary, atom.Table, atom.Tbody, atom.Td, atom.Textarea, atom.Tfoot, atom.Th,
		atom.Thead, atom.Tr, atom.Ul, atom.Xmp:
		return block
	case atom.Br, atom.Button, atom.Img, atom.Input, atom.Iframe, atom.Svg, atom.Math, atom.Video, atom.Audio:
		return spaced
	}
	return inline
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
func within(outer context, tag atom.Atom, attrs *attributes) context {
	inner := outer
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
	case tag == atom.Nav || is(attrs.role, "navigation"):
		inner |= inNav
	case tag == atom.Main || tag == atom.Article || is(attrs.role, "main"):
		// Content is never part of a menu, even one that was left unclosed.
		inner = inner&^(inNav|inFooter) | inArticle
	case tag == atom.Footer && outer&inArticle == 0 || is(attrs.role, "contentinfo"):
		inner |= inFooter
	}
	if isHidden(attrs) && tag != atom.Body && tag != atom.Html { // a hidden body is shown once it has loaded
		inner |= inHidden
	}
	return inner
}

func is(value []byte, keyword string) bool {
	return len(value) == len(keyword) && bytes.EqualFold(value, []byte(keyword))
}

func isHidden(attrs *attributes) bool {
	return attrs.hidden != nil ||
		attrs.style != nil && bytes.Contains(bytes.ToLower(bytes.ReplaceAll(attrs.style, []byte(" "), nil)), []byte("display:none"))
}
