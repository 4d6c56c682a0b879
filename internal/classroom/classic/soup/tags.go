package soup

import "golang.org/x/net/html/atom"

// class is a set of the groups that the parsing rules put elements in.
type class uint16

const (
	special    class = 1 << iota // stops the search for an end tag's element
	block                        // its start tag closes a <p>, and its end tag closes all within it
	heading                      // h1 to h6
	formatting                   // reopened if something else closes it
	rawText                      // holds text, and no tags
	autoClosed                   // needs no end tag
	tablePart                    // belongs in a <table>
	endsSVG                      // ends SVG or MathML content
	// A scope is the open elements down to the nearest of these.
	tableScope
	plainScope
	buttonScope
	listScope

	scopes = plainScope | buttonScope | listScope
)

func is(name atom.Atom, c class) bool { return classOf(name)&c != 0 }

// classOf gives html5lib's groups, which are not always today's: see <main> and <summary>.
func classOf(name atom.Atom) class {
	switch name {
	case atom.A, atom.Font:
		return formatting
	case atom.B, atom.Big, atom.Code, atom.Em, atom.I, atom.Nobr, atom.S, atom.Small, atom.Strike,
		atom.Strong, atom.Tt, atom.U:
		return formatting | endsSVG
	case atom.Ruby, atom.Span, atom.Sub, atom.Sup, atom.Var:
		return endsSVG
	case atom.Address, atom.Article, atom.Aside, atom.Details, atom.Dir, atom.Fieldset, atom.Figure,
		atom.Footer, atom.Header, atom.Nav, atom.Section:
		return special | block
	case atom.Blockquote, atom.Center, atom.Div, atom.Dl, atom.Listing, atom.Menu, atom.Pre:
		return special | block | endsSVG
	case atom.Ol, atom.Ul:
		return special | block | endsSVG | listScope
	case atom.Figcaption, atom.Hgroup, atom.Main, atom.Summary:
		return block
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		return special | heading | endsSVG
	case atom.Dd, atom.Dt, atom.Li, atom.P:
		return special | autoClosed | endsSVG
	case atom.Optgroup, atom.Option, atom.Rp, atom.Rt:
		return autoClosed
	case atom.Iframe, atom.Noembed, atom.Noframes, atom.Plaintext, atom.Script, atom.Style,
		atom.Textarea, atom.Title, atom.Xmp:
		return special | rawText
	case atom.Html:
		return special | scopes | tableScope
	case atom.Table:
		return special | scopes | tableScope | endsSVG
	case atom.Caption, atom.Td, atom.Th:
		return special | scopes | tablePart
	case atom.Col, atom.Colgroup, atom.Tbody, atom.Tfoot, atom.Thead, atom.Tr:
		return special | tablePart
	case atom.Applet, atom.Marquee, atom.Object:
		return special | scopes
	case atom.Button:
		return special | buttonScope
	case atom.Body, atom.Br, atom.Embed, atom.Head, atom.Hr, atom.Img, atom.Meta:
		return special | endsSVG
	case atom.Form, atom.Frameset, atom.Noscript, atom.Select:
		return special
	}
	return 0
}

func (n *node) is(c class) bool {
	switch {
	case n.space == htmlSpace:
		return is(n.name, c)
	case n.space == svgSpace && n.name == atom.Foreignobject:
		return c&(special|scopes) != 0
	case n.holdsHTML, n.isMathText(), n.space == mathSpace && n.name == atom.AnnotationXml:
		return c&scopes != 0
	}
	return false
}

func (n *node) isMathText() bool {
	switch n.name {
	case atom.Mi, atom.Mn, atom.Mo, atom.Ms, atom.Mtext:
		return n.space == mathSpace
	}
	return false
}

func isRowGroup(name atom.Atom) bool {
	return name == atom.Tbody || name == atom.Thead || name == atom.Tfoot
}

// holdsNoContent reports whether an element may hold only other parts of a table.
func holdsNoContent(name atom.Atom) bool {
	return name == atom.Table || name == atom.Tr || isRowGroup(name)
}
