package html

import (
	"golang.org/x/net/html/atom"

	"websearch/internal/doc"
)

// layout says how an element parts the text around it.
type layout uint8

const (
	inline layout = iota // un<b>tie</b> is one word
	spaced               // parts words, but not blocks
	line                 // a line of code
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
	case atom.Button, atom.Label, atom.Img, atom.Input, atom.Iframe, atom.Svg, atom.Math, atom.Video, atom.Audio,
		atom.Template, atom.Datalist:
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

// isControl reports whether an element's id is for scripts and labels, and never for links.
func isControl(tag atom.Atom) bool {
	switch tag {
	case atom.Input, atom.Button, atom.Label, atom.Select, atom.Option, atom.Link, atom.Meta, atom.Html, atom.Head:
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
	case atom.Thead, atom.Tfoot:
		return atom.Tbody
	case atom.Rp:
		return atom.Rt
	}
	return tag
}

func isTablePart(family atom.Atom) bool {
	return family == atom.Table || family == atom.Tbody || family == atom.Tr || family == atom.Td
}

// endsBefore reports whether an open element of one family ends where another starts.
func endsBefore(open, next atom.Atom) bool {
	switch open {
	case atom.P:
		return true
	case atom.H1:
		return next == atom.H1 || next == atom.Table || next == atom.Ul || next == atom.Pre
	case atom.Li, atom.Dt, atom.Option:
		return next == open
	}
	return false
}

func shapeOf(tag atom.Atom, attrs *attributes) (doc.Shape, bool) {
	switch tag {
	case atom.Ul, atom.Menu, atom.Dir:
		return doc.List, true
	case atom.Ol:
		return doc.NumberedList, true
	case atom.Li:
		return doc.Item, true
	case atom.Dl:
		return doc.DefinitionList, true
	case atom.Dd:
		return doc.Definition, true
	case atom.Blockquote:
		return doc.Quote, true
	case atom.Table:
		return doc.Table, true
	case atom.Tr:
		return doc.Row, true
	case atom.Td:
		return doc.Cell, true
	case atom.Th:
		return doc.HeaderCell, true
	case atom.Aside:
		return doc.Aside, !attrs.hasClass("footnote-list")
	case atom.Div:
		return doc.Aside, attrs.isCallout()
	}
	return 0, false
}

func styleOf(tag atom.Atom, attrs *attributes) (doc.Style, bool) {
	switch tag {
	case atom.Em, atom.I, atom.Cite, atom.Dfn, atom.Var:
		return doc.Emphasis, true
	case atom.Strong, atom.B, atom.Mark, atom.Summary:
		return doc.Strong, true
	case atom.Code, atom.Kbd, atom.Samp, atom.Tt:
		return doc.InlineCode, true
	case atom.S, atom.Del, atom.Strike:
		return doc.Struck, true
	case atom.Sup:
		return doc.Superscript, true
	case atom.Sub:
		return doc.Subscript, true
	}
	if attrs.raised {
		return doc.Superscript, true
	}
	return doc.Struck, attrs.struck
}
