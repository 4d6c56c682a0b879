package html

import (
	"bytes"
	"cmp"
	"path"
	"strings"

	"golang.org/x/net/html/atom"

	"websearch/internal/doc"
	"websearch/internal/htmltoken"
	"websearch/internal/weburl"
)

const (
	// largestIcon is in pixels. Anything wider and taller is a picture.
	largestIcon = 64
	// longestSource is far above the address of any file, and below most pictures that are written out as one.
	longestSource = 2048
)

// A picture is the <svg> element that is being read.
type picture struct {
	title    string
	isLarge  bool
	hasText  bool
	newLabel bool // a piece of text has begun that stands apart from the last
}

// PictureSource returns the address to keep for a note's picture, and the text to show if it has no description.
func PictureSource(address string) (source, name string) {
	switch {
	case address == "", len(address) > longestSource, strings.HasPrefix(address, "data:"):
		return "", doc.PictureSign
	case strings.Contains(address, "//"): // its name on another host is seldom one that a person gave it
		return address, doc.PictureSign
	}
	file, _, _ := strings.Cut(address, "#")
	return address, cmp.Or(doc.Line(weburl.Unescape(path.Base(file))), doc.PictureSign)
}

func (r *reader) image(t *htmltoken.Token) {
	source, description := "", bytes.TrimSpace(t.Attr("alt"))
	if r.isNote {
		var name string
		source, name = PictureSource(string(t.Attr("src")))
		if len(description) == 0 && !r.inHeading() {
			description = []byte(name)
		}
	}
	if !isBlank(description) {
		r.writePicture(string(description), source)
	}
}

// inHeading is where a picture with no description is left out: a logo is no part of a title.
func (r *reader) inHeading() bool { return r.now.kind == doc.Heading || r.InHeading() }

func (r *reader) writePicture(text, source string) {
	if text == doc.PictureSign && r.inHeading() {
		return
	}
	r.beginText()
	r.Gap()
	r.Push(doc.Image, source)
	r.Text(text)
	r.Pop()
	r.Gap()
}

// player marks the place of a film, a sound or another page. One of no size only counts visitors.
func (r *reader) player(t *htmltoken.Token, attrs *attributes) {
	if !attrs.hidden && number(t.Attr("width"), largestIcon) > 1 && number(t.Attr("height"), largestIcon) > 1 {
		r.writePicture(cmp.Or(labelOf(t), doc.PictureSign), "")
	}
}

func labelOf(t *htmltoken.Token) string {
	if label := t.Attr("aria-label"); label != nil {
		return doc.ShortLine(label)
	}
	if label := t.Attr("title"); label != nil {
		return doc.ShortLine(label)
	}
	return ""
}

func (r *reader) beginDiagram(t *htmltoken.Token) {
	if !r.now.is(inSVG) {
		r.picture = picture{title: labelOf(t), isLarge: pixels(t.Attr("width")) > largestIcon && pixels(t.Attr("height")) > largestIcon}
	}
}

func pixels(size []byte) int {
	whole, _, _ := bytes.Cut(bytes.TrimRight(size, "pxt"), []byte("."))
	return number(whole, 0)
}

// blockInDiagram returns the layout of a block element in a diagram. Outside a <foreignObject>,
// it shows that the diagram was left unclosed.
func (r *reader) blockInDiagram() layout {
	if r.now.is(inForeign) {
		return spaced
	}
	for len(r.open) > r.floor && r.now.is(inSVG) {
		r.popTo(len(r.open) - 1)
	}
	return block
}

func (r *reader) noteDiagramPart(t *htmltoken.Token) {
	switch {
	case t.Tag == atom.Foreignobject, string(t.Name) == "text":
		r.picture.newLabel = true
	case string(t.Name) == "tspan" && t.Attr("x") != nil: // a label's next line
		r.Gap()
	}
}

// beginDiagramText parts a diagram's labels, which are in the order of drawing and make no sentence.
// The first of them begins an Image, which is the style of the outermost <svg>.
func (r *reader) beginDiagramText() {
	p := &r.picture
	if p.hasText && p.newLabel {
		r.Text(" · ")
	}
	p.newLabel = false
	if p.hasText {
		return
	}
	p.hasText = true
	outermost := len(r.open) - 1
	for outermost > 0 && r.open[outermost-1].setting.is(inSVG) {
		outermost--
	}
	for i := len(r.open) - 1; i > outermost; i-- { // styles nest, so those around this label give way
		r.endStyle(&r.open[i])
	}
	r.Gap()
	r.beginStyle(&r.open[outermost], doc.Image)
	if p.title != "" {
		r.Text(p.title + ": ")
	}
}

// endDiagram marks a diagram that had no text. An icon is left out, unless it is all that a cell holds.
func (r *reader) endDiagram(depth int) {
	p := r.picture
	if p.hasText || r.open[depth].setting.is(inSkipped) || depth > 0 && r.open[depth-1].setting.is(inSVG) {
		return
	}
	r.now = r.open[depth].setting
	if p.isLarge {
		r.writePicture(cmp.Or(p.title, doc.PictureSign), "")
	} else if r.now.is(inCell) {
		r.icon = cmp.Or(r.icon, p.title)
	}
}

// noteIcon keeps the label of an element in a cell that has no text so far.
func (r *reader) noteIcon(t *htmltoken.Token) {
	if t.Tag != atom.Tr && t.Tag != atom.Table {
		r.icon = labelOf(t)
	}
}

func (r *reader) endCell(cell *element) {
	if r.icon != "" && int(cell.first) == r.Len() && len(r.Current()) == 0 && !cell.setting.is(inSkipped) {
		r.now = cell.setting
		r.writePicture(r.icon, "")
	}
	r.icon = ""
}
