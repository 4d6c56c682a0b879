package html

import (
	"golang.org/x/net/html/atom"

	"websearch/internal/doc"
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

// A notation is a MathML element that sets its children apart by where it puts them.
type notation uint8

const (
	inRow notation = iota
	raised
	lowered
	loweredAndRaised
	fraction
)

func notationOf(name []byte) notation {
	switch string(name) {
	case "msup":
		return raised
	case "msub":
		return lowered
	case "msubsup", "munderover":
		return loweredAndRaised
	case "mfrac":
		return fraction
	}
	return inRow
}

func (r *reader) beginFormulaPart(el *element, name []byte) {
	el.formula = notationOf(name)
	if len(r.open) == 0 || !r.now.is(inMath) {
		return
	}
	parent := &r.open[len(r.open)-1]
	switch parent.count++; {
	case parent.count == 1:
	case parent.formula == raised, parent.formula == loweredAndRaised && parent.count > 2:
		r.beginStyle(el, doc.Superscript)
	case parent.formula == lowered, parent.formula == loweredAndRaised:
		r.beginStyle(el, doc.Subscript)
	case parent.formula == fraction:
		r.Text("/")
	default:
		r.Gap()
	}
}
