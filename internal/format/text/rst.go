package text

import (
	"bytes"
	"strings"

	"websearch/internal/doc"
)

// rstBlock takes a line that only reStructuredText has.
func (r *reader) rstBlock(l line) bool {
	switch {
	case l.begins(".. ") || string(l.text) == "..":
		r.explicitMarkup(l)
	case l.begins(">>>"), l.begins("+-") && l.ends("-+"), isTableBorder(l):
		end := l.next
		for next := r.lineAt(end); !next.isBlank(); next = r.lineAt(end) {
			end = next.next
		}
		r.code(l, r.pos, end)
		r.pos = end
	case fieldName(l) != nil:
		name := fieldName(l)
		r.term(l.indent, func() { r.inline(name) })
		r.restOfLine(l.after(len(name) + len("::")))
	default:
		return false
	}
	return true
}

func isTableBorder(l line) bool {
	return l.begins("==") && !l.isAdornment() && len(bytes.Trim(l.text, "= \t")) == 0
}

// fieldName returns the name in ":Author: Ann", or nil.
func fieldName(l line) []byte {
	if !l.begins(":") {
		return nil
	}
	name, rest, closed := bytes.Cut(l.text[1:], []byte(":"))
	if !closed || len(name) == 0 || at(rest, 0) > ' ' {
		return nil
	}
	return name
}

// restOfLine reads what follows a field's or a directive's name, with the indented lines below it.
func (r *reader) restOfLine(rest line) {
	if rest.isBlank() {
		r.pos = rest.next
		return
	}
	if next := r.lineAt(rest.next); !next.isBlank() && next.indent > r.open[len(r.open)-1].indent {
		rest.indent = next.indent
	}
	r.paragraph(rest)
}

// explicitMarkup reads a label, a footnote, a directive or a comment.
func (r *reader) explicitMarkup(l line) {
	rest := l.after(len(".."))
	name, _, isDirective := bytes.Cut(rest.text, []byte("::"))
	switch {
	case rest.begins("_") && rest.ends(":"):
		r.b.Anchor(slug(string(rest.text)))
		r.pos = l.next
	case rest.begins("["):
		r.leave(l.indent)
		r.push(container{shape: doc.Aside, indent: l.indent}, 0)
		r.restOfLine(rest)
	case isDirective && len(name) > 0 && !bytes.ContainsAny(name, " |"):
		r.directive(l, name, rest.after(len(name)+len("::")))
	default:
		r.pos = l.next
		if !rest.isBlank() || !r.lineAt(l.next).isBlank() {
			r.pos = r.indentedEnd(l.next, l.indent)
		}
		r.hidden(rest.start, r.pos)
	}
}

func (r *reader) directive(l line, name []byte, argument line) {
	r.pos = l.next
	switch string(name) {
	case "code", "code-block", "sourcecode", "parsed-literal", "math", "doctest", "testcode", "productionlist", "graphviz":
		r.options(l)
		end := r.indentedEnd(r.pos, l.indent)
		if string(name) == "math" && !argument.isBlank() {
			r.pos = argument.start
		}
		r.code(l, r.pos, end)
		r.pos = end
	case "index", "toctree", "contents", "include", "literalinclude", "kernel-doc", "highlight", "module", "currentmodule", "raw", "meta",
		"moduleauthor", "sectionauthor", "testsetup", "testcleanup", "tabularcolumns", "image", "cssclass", "rst-class":
		r.pos = r.indentedEnd(l.next, l.indent)
		r.hidden(argument.start, r.pos)
	case "only", "container", "table", "list-table", "flat-table", "csv-table", "figure", "glossary", "rubric":
		r.label(l, argument.text)
		r.options(l)
	case "note", "tip", "hint", "important", "warning", "caution", "attention", "danger", "error", "admonition", "seealso", "todo",
		"topic", "sidebar", "versionadded", "versionchanged", "deprecated":
		r.leave(l.indent)
		r.push(container{shape: doc.Aside, indent: l.indent}, 0)
		r.attached = true
		r.label(l, []byte(admonitionLabel(string(name))))
		r.restOfLine(argument)
	default: // it describes a function, an option or the like
		r.term(l.indent, func() { r.b.Bytes(argument.text) })
		r.options(l)
	}
}

func admonitionLabel(name string) string {
	switch name {
	case "admonition", "topic", "sidebar":
		return ""
	case "seealso":
		return "See also"
	case "versionadded":
		return "New in version"
	case "versionchanged":
		return "Changed in version"
	}
	return strings.ToUpper(name[:1]) + name[1:]
}

// options hides the ":name: value" lines below a directive.
func (r *reader) options(directive line) {
	start := r.pos
	for l := r.lineAt(r.pos); l.indent > directive.indent && fieldName(l) != nil; l = r.lineAt(r.pos) {
		r.pos = l.next
	}
	r.hidden(start, r.pos)
}

// rstTerm takes a line that has a deeper one just below it.
func (r *reader) rstTerm(l line) bool {
	if next := r.lineAt(l.next); next.isBlank() || next.indent <= l.indent || l.ends("::") {
		return false
	}
	r.term(l.indent, func() { r.inline(l.text) })
	return true
}

// rstParagraph writes a paragraph, and the code that its closing "::" announces.
func (r *reader) rstParagraph(first line, text []byte) {
	prose, announces := bytes.CutSuffix(text, []byte("::"))
	if announces && at(prose, len(prose)-1) > ' ' {
		prose = text[:len(prose)+len(":")]
	}
	r.begin(first, doc.Paragraph)
	r.inline(prose)
	r.b.End()
	if announces {
		end := r.indentedEnd(r.pos, first.indent)
		r.code(first, r.pos, end)
		r.pos = end
	}
}
