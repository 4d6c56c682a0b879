package office

import (
	"cmp"
	"path"

	"websearch/internal/format/formula"
	"websearch/internal/format/html"
)

// object passes on the content of a formula, a chart or another document that a frame holds.
func (r *odfReader) object(frame *node, use func(content *node)) {
	object := frame.Child("object")
	if object == nil {
		return
	}
	if object.Attr("href") == "" {
		use(cmp.Or(object.Child("math"), object))
		return
	}
	if name, ok := r.file.Find("", path.Join(object.Attr("href"), odfContent)); ok && name != odfContent && r.isNew(name) {
		r.file.Try(func() { r.file.With(name, use) })
	}
}

// inlineObject writes a formula where it stands, and any other object after its paragraph.
func (r *odfReader) inlineObject(frame *node) {
	r.object(frame, func(content *node) {
		if content.Name == "math" {
			r.formula(formula.WriteMathML, content)
			return
		}
		r.keep(content)
		r.afterwards = append(r.afterwards, func() { r.objectBlocks(content) })
	})
}

func (r *odfReader) objectBlocks(content *node) {
	if content.Name == "math" {
		r.paragraph(role{}, func() { r.formula(formula.WriteMathML, content) })
	} else if body := content.First("body"); body != nil {
		inner := &odfReader{writer: r.writer, styles: newODFStyles(), isObject: true}
		inner.styles.add(r.writer, content)
		inner.alone(func() { inner.blocks(body) })
	}
}

// controls writes what the fields and buttons of a form show.
func (r *odfReader) controls(parent *node) {
	for _, n := range parent.Children {
		switch n.Name {
		case "checkbox", "radio":
			isChosen := n.Attr("current-state") == "checked" || isOn(n.Attr("current-selected"))
			r.plain(role{}, html.Checkbox(isChosen)+n.Attr("label"))
		case "option":
			if isOn(n.Attr("current-selected")) {
				r.plain(role{}, n.Attr("label"))
			}
		case "password", "hidden", "properties":
		default:
			r.plain(role{}, cmp.Or(n.Attr("current-value"), n.Attr("label")))
			r.controls(n)
		}
	}
}
