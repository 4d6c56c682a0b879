package html

import (
	"bytes"
	"encoding/xml"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"websearch/internal/format/formula"
	"websearch/internal/format/zipped"
	"websearch/internal/htmltoken"
)

// A twin is one of the two forms in which pages give a formula: MathML for screen readers, and
// beside it a picture or styled text that is hidden from them.
type twin uint8

const (
	single twin = iota
	spokenTwin
	drawnTwin
)

// A neighbour is what matters of an element to the one that begins where it ends.
type neighbour struct {
	family atom.Atom
	twin   twin
}

func twinOf(tag atom.Atom, layout layout, attrs *attributes) twin {
	switch {
	case tag == atom.Math:
		return spokenTwin
	case attrs.ariaHidden && layout != block:
		return drawnTwin
	}
	return single
}

// dropTwin skips the second form of a formula, and shows the first even if the page hides it.
func (r *reader) dropTwin(el *element) {
	switch last := len(r.open) - 1; {
	case r.ended.twin == spokenTwin && el.twin == drawnTwin:
		el.setting.flags |= inSkipped
	case r.ended.twin == drawnTwin && el.twin == spokenTwin && r.ended.family == 0: // a custom element, not an icon
		el.setting.flags |= inSkipped
	case el.twin == spokenTwin && last > 0 && r.open[last].layout == inline && !r.open[last-1].setting.is(inHidden):
		el.setting.flags &^= inHidden
	}
}

// These bound the tree of one formula. Deeper elements join their parent, and a longer formula is
// written in parts.
const (
	deepestFormula = 64
	largestFormula = 100_000
)

// A formulaTree is the <math> element that is being read. Where its brackets go depends on what
// comes later, so it alone is read as a tree.
type formulaTree struct {
	open []*zipped.Node
	size int
}

func (r *reader) beginFormula() {
	r.math = formulaTree{open: []*zipped.Node{{Name: "math"}}}
}

// takesForFormula adds a token to the open formula, or ends that and reports false.
func (r *reader) takesForFormula(t *htmltoken.Token) bool {
	if t.Kind != html.TextToken && (t.Tag == atom.Math || layoutOf(t.Tag) == block) {
		r.endFormula()
		return false
	}
	if r.math.size++; r.math.size > largestFormula {
		r.endFormula()
		r.beginFormula()
	}
	open := r.math.open
	parent := open[len(open)-1]
	name := t.Name[bytes.IndexByte(t.Name, ':')+1:]
	switch t.Kind {
	case html.TextToken:
		parent.Children = append(parent.Children, &zipped.Node{Data: string(t.Text)})
	case html.EndTagToken:
		for i := len(open) - 1; i > 0; i-- {
			if open[i].Name == string(name) {
				r.math.open = open[:i]
				break
			}
		}
	default:
		n := &zipped.Node{Name: string(name)}
		for _, attr := range t.Attrs {
			n.Attrs = append(n.Attrs, xml.Attr{Name: xml.Name{Local: string(attr.Key)}, Value: string(attr.Value)})
		}
		parent.Children = append(parent.Children, n)
		if t.Kind == html.StartTagToken && len(open) < deepestFormula {
			r.math.open = append(r.math.open, n)
		}
	}
	return true
}

func (r *reader) endFormula() {
	if len(r.math.open) == 0 {
		return
	}
	root := r.math.open[0]
	r.math = formulaTree{}
	r.beginText()
	formula.WriteMathML(r.Builder, root)
}
