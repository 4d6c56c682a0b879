// Package formula writes a formula as one line that means the same: (a+b)/2+√c. It reads MathML,
// and Office's own notation by way of that.
package formula

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"websearch/internal/doc"
	"websearch/internal/format/zipped"
)

type node = zipped.Node

type writer struct{ *doc.Builder }

// WriteMathML adds a MathML element to the current block.
func WriteMathML(b *doc.Builder, root *zipped.Node) { writer{b}.write(root) }

func (w writer) write(n *node) {
	if n == nil {
		return
	}
	switch parts := partsOf(n); n.Name {
	case "":
		w.Text(plain(n.Data))
	case "mi", "mn", "mo", "ms":
		w.Text(strings.TrimSpace(plain(n.Text())))
	case "mtext":
		w.Text(plain(n.Text()))
	case "mspace":
		w.Text(" ")
	case "mphantom", "annotation", "annotation-xml":
	case "semantics", "maction":
		w.write(nth(parts, 0))
	case "mfrac":
		w.fraction(n, parts)
	case "msqrt":
		w.Text("√")
		w.grouped(&node{Name: "mrow", Children: parts})
	case "mroot":
		w.root(nth(parts, 0), nth(parts, 1))
	case "msub", "munder":
		w.scripted(nth(parts, 0), nth(parts, 1), nil)
	case "msup", "mover":
		w.scripted(nth(parts, 0), nil, nth(parts, 1))
	case "msubsup", "munderover":
		w.scripted(nth(parts, 0), nth(parts, 1), nth(parts, 2))
	case "mmultiscripts":
		w.multiscripts(parts)
	case "mfenced":
		w.Text(attrOr(n, "open", "("))
		w.list(parts, attrOr(n, "separators", ","))
		w.Text(attrOr(n, "close", ")"))
	case "mtable":
		w.list(parts, "; ")
	case "mtr", "mlabeledtr":
		w.list(parts, " ")
	default:
		w.row(parts)
	}
}

// row writes parts side by side. A fraction or a root that touches a factor is bracketed, or it
// would seem to reach over that.
func (w writer) row(parts []*node) {
	for i, part := range parts {
		if i > 0 {
			w.Gap()
		}
		kind := core(part).Name
		isOpenEnded := kind == "mfrac" || kind == "msqrt" || kind == "mroot"
		touchesNext := i+1 < len(parts) && isFactor(parts[i+1], utf8.DecodeRuneInString)
		touchesLast := i > 0 && kind == "mfrac" && isFactor(parts[i-1], utf8.DecodeLastRuneInString)
		if isOpenEnded && (touchesNext || touchesLast) {
			w.bracketed(part)
		} else {
			w.write(part)
		}
	}
}

// isFactor reports whether a part has something other than an operator at one of its edges.
func isFactor(n *node, edge func(string) (rune, int)) bool {
	if n = core(n); n.Name == "mrow" || n.Name == "mspace" {
		return len(n.Children) > 0
	}
	if !isToken(n) {
		return true
	}
	r, _ := edge(n.Text())
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '\u2062' // an invisible times
}

func (w writer) list(parts []*node, separator string) {
	for i, part := range parts {
		if i > 0 {
			w.Text(separator)
		}
		w.write(part)
	}
}

func (w writer) fraction(n *node, parts []*node) {
	sign := "/"
	if thickness := n.Attr("linethickness"); thickness != "" && strings.Trim(thickness, "0.emptx") == "" {
		sign = "¦" // one above the other, as in a binomial coefficient
	}
	w.grouped(nth(parts, 0))
	w.Text(sign)
	w.grouped(nth(parts, 1))
}

func (w writer) root(radicand, degree *node) {
	if sign := map[string]string{"": "√", "2": "√", "3": "∛", "4": "∜"}[strings.TrimSpace(degree.Text())]; sign != "" {
		w.Text(sign)
		w.grouped(radicand)
		return
	}
	w.scripted(radicand, nil, element("mfrac", token("mn", "1"), degree))
}

func (w writer) scripted(base, below, above *node) {
	if name := core(base).Name; name == "msup" || name == "msqrt" {
		w.bracketed(base)
	} else {
		w.grouped(base)
	}
	w.script(doc.Subscript, below)
	if accent := accentOf(above); accent != "" {
		w.Text(accent)
	} else {
		w.script(doc.Superscript, above)
	}
}

func (w writer) script(style doc.Style, n *node) {
	if strings.TrimSpace(n.Text()) == "" {
		return
	}
	w.Push(style, "")
	w.grouped(n)
	w.Pop()
}

// multiscripts writes a base with pairs of scripts after it and, past <mprescripts>, before it.
func (w writer) multiscripts(parts []*node) {
	if len(parts) == 0 {
		return
	}
	pairs := func(scripts []*node) {
		for pair := range slices.Chunk(scripts, 2) {
			w.script(doc.Subscript, nth(pair, 0))
			w.script(doc.Superscript, nth(pair, 1))
		}
	}
	after := parts[1:]
	if i := slices.IndexFunc(after, func(n *node) bool { return n.Name == "mprescripts" }); i >= 0 {
		pairs(after[i+1:])
		after = after[:i]
	}
	w.grouped(parts[0])
	pairs(after)
}

// accentOf returns the combining character for a hat, a bar or the like, or "".
func accentOf(n *node) string {
	if n = core(n); n.Name != "mo" {
		return ""
	}
	switch text := strings.TrimSpace(n.Text()); text {
	case "^", "ˆ", "\u0302":
		return "\u0302"
	case "¯", "‾", "―", "\u0304", "\u0305":
		return "\u0305"
	case "~", "˜", "\u0303":
		return "\u0303"
	case "˙", "\u0307":
		return "\u0307"
	case "¨", "\u0308":
		return "\u0308"
	case "→", "\u20d7":
		return "\u20d7"
	}
	return ""
}

// grouped writes a part so that it reads as one.
func (w writer) grouped(n *node) {
	if isUnit(n) {
		w.write(n)
	} else {
		w.bracketed(n)
	}
}

func (w writer) bracketed(n *node) {
	w.Text("(")
	w.write(n)
	w.Text(")")
}

// isUnit reports whether a part holds together without brackets.
func isUnit(n *node) bool {
	switch n = core(n); n.Name {
	case "mi", "mo", "mfenced", "msqrt", "msub", "msup", "msubsup", "mover", "munder":
		return true
	case "", "mn", "mtext":
		text := strings.TrimSpace(n.Text() + n.Data)
		return utf8.RuneCountInString(text) <= 1 || strings.Trim(text, "0123456789.,") == ""
	case "mfrac", "mroot", "mtable":
		return false
	}
	parts := partsOf(n)
	return len(parts) == 0 || isBracketed(parts)
}

// isBracketed reports whether the first of some parts opens a bracket that the last one closes.
func isBracketed(parts []*node) bool {
	depth := 0
	for i, part := range parts {
		if part.Name == "mo" {
			switch strings.TrimSpace(part.Text()) {
			case "(", "[", "{":
				depth++
			case ")", "]", "}":
				depth--
			}
		}
		if depth <= 0 {
			return i > 0 && i == len(parts)-1
		}
	}
	return false
}

// core returns what a part is, inside the wrappers that hold nothing else.
func core(n *node) *node {
	if n == nil {
		return new(node)
	}
	for n.Name == "mrow" || n.Name == "mstyle" || n.Name == "mpadded" {
		parts := partsOf(n)
		if len(parts) != 1 {
			break
		}
		n = parts[0]
	}
	return n
}

func isToken(n *node) bool {
	return n.Name == "mi" || n.Name == "mn" || n.Name == "mo" || n.Name == "mtext"
}

// partsOf returns an element's children without the white space between them.
func partsOf(n *node) []*node {
	isSpace := func(child *node) bool { return child.Name == "" && strings.TrimSpace(child.Data) == "" }
	if !slices.ContainsFunc(n.Children, isSpace) {
		return n.Children
	}
	return slices.DeleteFunc(slices.Clone(n.Children), isSpace)
}

func nth(parts []*node, i int) *node {
	if i >= len(parts) {
		return nil
	}
	return parts[i]
}

// attrOr tells an attribute that is empty from one that is missing.
func attrOr(n *node, name, missing string) string {
	const longest = 8 // a separator is written many times
	for _, attr := range n.Attrs {
		if attr.Name.Local == name && len(attr.Value) <= longest {
			return attr.Value
		}
	}
	return missing
}

// plain turns the italic 𝑥 of formulas into the x that people type, and drops invisible operators.
func plain(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r >= '\u2061' && r <= '\u2064':
			return -1
		case r >= '\U0001D400' && r <= '\U0001D7FF', r == 'ℎ':
			letter, _ := utf8.DecodeRuneInString(norm.NFKC.String(string(r)))
			return letter
		}
		return r
	}, text)
}
