package formula

import (
	"encoding/xml"
	"strings"
	"unicode"

	"websearch/internal/doc"
	"websearch/internal/format/zipped"
)

// WriteOMML adds an oMath element of Word, PowerPoint or Excel to the current block.
func WriteOMML(b *doc.Builder, root *zipped.Node) { WriteMathML(b, fromOMML(root)) }

func fromOMML(n *node) *node {
	if n == nil {
		return element("mrow")
	}
	part := func(name string) *node { return fromOMML(n.Child(name)) }
	sign := func(name, missing string) string {
		if setting := n.Child(n.Name+"Pr", name); setting != nil {
			return setting.Attr("val")
		}
		return missing
	}
	switch n.Name {
	case "r":
		return token("mtext", runText(n))
	case "f":
		fraction := element("mfrac", part("num"), part("den"))
		if sign("type", "") == "noBar" {
			fraction.Attrs = []xml.Attr{attr("linethickness", "0")}
		}
		return fraction
	case "rad":
		return element("mroot", part("e"), part("deg"))
	case "sSub", "sSup", "sSubSup":
		return element("msubsup", part("e"), part("sub"), part("sup"))
	case "sPre":
		return element("mmultiscripts", part("e"), element("mprescripts"), part("sub"), part("sup"))
	case "limLow":
		return element("munder", asName(part("e")), part("lim"))
	case "limUpp":
		return element("mover", asName(part("e")), part("lim"))
	case "nary":
		return element("mrow", element("msubsup", token("mo", sign("chr", "∫")), part("sub"), part("sup")), element("mspace"), part("e"))
	case "func":
		return element("mrow", part("fName"), element("mspace"), part("e"))
	case "acc":
		return element("mover", part("e"), token("mo", sign("chr", "^")))
	case "bar":
		return element("mover", part("e"), token("mo", "¯"))
	case "d":
		fenced := element("mfenced", partsFromOMML(n)...)
		fenced.Attrs = []xml.Attr{attr("open", sign("begChr", "(")), attr("close", sign("endChr", ")")), attr("separators", sign("sepChr", "|"))}
		return fenced
	case "m", "eqArr":
		return element("mtable", partsFromOMML(n)...)
	case "mr":
		return element("mtr", partsFromOMML(n)...)
	}
	return element("mrow", partsFromOMML(n)...)
}

// partsFromOMML leaves out properties, and what a tracked change deletes.
func partsFromOMML(n *node) (parts []*node) {
	for _, child := range n.Children {
		isMark := len(child.Children) == 0 && child.Name != "e" // such as a bookmark
		if !isMark && child.Name != "del" && child.Name != "moveFrom" && !strings.HasSuffix(child.Name, "Pr") {
			parts = append(parts, fromOMML(child))
		}
	}
	return parts
}

func runText(run *node) string {
	var text strings.Builder
	for _, child := range run.Children {
		switch child.Name {
		case "t":
			text.WriteString(child.Text())
		case "ins":
			text.WriteString(runText(child))
		}
	}
	return text.String()
}

// asName keeps the letters of "lim" or "max" from being bracketed as a product.
func asName(n *node) *node {
	if text := n.Text(); !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
		return token("mi", text)
	}
	return n
}

func element(name string, children ...*node) *node { return &node{Name: name, Children: children} }

func token(name, text string) *node { return element(name, &node{Data: text}) }

func attr(name, value string) xml.Attr { return xml.Attr{Name: xml.Name{Local: name}, Value: value} }
