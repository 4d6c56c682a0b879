package html

import (
	"bytes"
	"slices"

	"golang.org/x/net/html/atom"

	"websearch/internal/htmltoken"
)

// spacing is what the style "white-space" does to an element's text.
type spacing uint8

const (
	collapses  spacing = iota
	keepsLines         // pre-wrap and pre-line, which prose has too
	keepsAll           // pre
)

// spacingIn reads declarations that are in lower case, and have no spaces.
func spacingIn(style []byte) spacing {
	_, rest, found := bytes.Cut(style, []byte("white-space:pre"))
	switch {
	case !found:
		return collapses
	case bytes.HasPrefix(rest, []byte("-")) && !bytes.Contains(style, []byte("monospace")):
		return keepsLines
	}
	return keepsAll
}

// noteStyleSheet finds the rules such as ".listing { white-space: pre }", whose selector is one class.
func (r *reader) noteStyleSheet(sheet []byte) {
	const property, mostClasses = "white-space:", 16
	for len(r.preClasses) < mostClasses {
		before, after, found := bytes.Cut(sheet, []byte(property))
		if !found {
			return
		}
		sheet = after
		value, isPre := bytes.CutPrefix(bytes.TrimLeft(after, " "), []byte("pre"))
		brace := bytes.LastIndexByte(before, '{')
		if !isPre || bytes.HasPrefix(value, []byte("-")) || brace < 0 {
			continue
		}
		selector := bytes.TrimSpace(before[bytes.LastIndexAny(before[:brace], "{}/,;")+1 : brace])
		_, class, _ := bytes.Cut(selector, []byte("."))
		if len(class) > 0 && !bytes.ContainsAny(selector, " >:[") && !slices.Contains(r.preClasses, string(class)) {
			r.preClasses = append(r.preClasses, string(class))
		}
	}
}

// settleSpacing makes code of an element that keeps its spacing, if it has several lines. In one
// line, the style only keeps a name from wrapping.
func (r *reader) settleSpacing(el *element, t *htmltoken.Token, attrs *attributes) {
	if r.preClasses != nil && attrs.hasClass(r.preClasses...) || attrs.spacing == keepsLines && t.Tag == atom.Code {
		attrs.spacing = keepsAll
	}
	if attrs.spacing != keepsAll {
		return
	}
	if r.now.is(inPre|inSVG) || t.Tag == atom.Body || isVoid(t.Tag) || !r.hasLinesAhead(t.Name) {
		attrs.spacing = collapses
	} else {
		el.layout = block
	}
}

// hasLinesAhead reports whether a line ends inside the element that has just begun.
func (r *reader) hasLinesAhead(name []byte) bool {
	const farthest = 4 << 10
	rest := r.scanner.Rest()
	rest = rest[:min(len(rest), farthest, r.lookahead)]
	inside, _, _ := bytes.Cut(rest, append([]byte("</"), name...))
	r.lookahead -= len(inside)
	return bytes.IndexByte(bytes.TrimSpace(inside), '\n') >= 0 || bytes.Contains(inside, []byte("<br")) || bytes.Contains(inside, []byte("<div"))
}

// lines writes text in which a line's end is a line break.
func (r *reader) lines(text []byte) {
	for line := range bytes.Lines(text) {
		line, ends := bytes.CutSuffix(line, []byte("\n"))
		r.Bytes(line)
		if ends {
			r.LineBreak()
		}
	}
}
