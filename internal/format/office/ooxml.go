package office

import (
	"cmp"
	"fmt"
	"path"
	"strconv"
	"strings"

	"websearch/internal/doc"
)

// fallback is an element that repeats its neighbour for older programs.
const fallback = "Fallback"

// A part is one file of an Office Open XML package, with its relationships.
type part struct {
	name    string
	targets map[string]string   // by id: the names of other parts
	links   map[string]string   // by id: the outside addresses
	byType  map[string][]string // by the last word of their type, such as "styles"
}

func (w *writer) openPart(name string) part {
	p := part{name, map[string]string{}, map[string]string{}, map[string][]string{}}
	folder, file := path.Split(name)
	for r := range w.file.Tree(folder + "_rels/" + file + ".rels").All("Relationship") {
		if r.Attr("TargetMode") == "External" {
			p.links[r.Attr("Id")] = r.Attr("Target")
			continue
		}
		target, _ := w.file.Find(name, r.Attr("Target"))
		kind := path.Base(r.Attr("Type"))
		p.targets[r.Attr("Id")], p.byType[kind] = target, append(p.byType[kind], target)
	}
	return p
}

// related returns the name of the first part of some type, or "".
func (p part) related(kind string) string {
	if names := p.byType[kind]; len(names) > 0 {
		return names[0]
	}
	return ""
}

// relationOf returns an element's r:id, which may stand beside a plain id.
func relationOf(n *node) string {
	if n != nil {
		for _, attr := range n.Attrs {
			if attr.Name.Local == "id" && attr.Name.Space != "" {
				return attr.Value
			}
		}
	}
	return ""
}

func readOOXML(w *writer) {
	root := w.openPart("")
	describe(&w.document, w.file.Optional(cmp.Or(root.related("core-properties"), "docProps/core.xml")))
	name := root.related("officeDocument")
	for _, usual := range []string{"word/document.xml", "ppt/presentation.xml", "xl/workbook.xml"} {
		if name == "" && w.file.Has(usual) {
			name = usual
		}
	}
	if !w.file.Need(cmp.Or(name, "main part")) {
		return
	}
	switch main := w.openPart(name); w.file.RootName(name) {
	case "document":
		readDOCX(w, main)
	case "presentation":
		readPPTX(w, main)
	case "workbook":
		readXLSX(w, main)
	default:
		w.file.Fail(fmt.Errorf("%w: its main part is %s", doc.ErrUnknownType, doc.Line(name)))
	}
}

// unescape undoes the _x000D_ that stands for a character which XML cannot hold.
func unescape(text string) string {
	const length = len("_x000D_")
	var out strings.Builder
	for {
		i := strings.Index(text, "_x")
		if i < 0 || i+length > len(text) {
			return out.String() + text
		}
		if code, err := strconv.ParseUint(text[i+2:i+length-1], 16, 16); err == nil && text[i+length-1] == '_' {
			out.WriteString(text[:i] + string(rune(code)))
			text = text[i+length:]
		} else {
			out.WriteString(text[:i+2])
			text = text[i+2:]
		}
	}
}
