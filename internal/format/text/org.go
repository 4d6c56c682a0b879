package text

import (
	"bytes"
	"strings"

	"websearch/internal/doc"
)

// isOrgLine reports whether a line is markup even in the middle of a paragraph.
func isOrgLine(l line) bool {
	return isOrgHeading(l) || l.begins("#+") || l.begins("# ") || l.begins("|") || l.begins(": ") || fieldName(l) != nil
}

func isOrgHeading(l line) bool {
	return l.indent == 0 && l.begins("*") && at(l.text, runLength(l.text)) == ' '
}

// orgBlock takes a line that only Org has.
func (r *reader) orgBlock(l line) bool {
	if !isOrgLine(l) {
		return false
	}
	start := r.pos
	r.pos = l.next
	switch {
	case isOrgHeading(l):
		level := runLength(l.text)
		r.hasText = true // the entries of an outline are equals, and none is its title
		r.heading(level, l.after(level).text)
	case l.begins("|") || l.begins(": "):
		for next := r.lineAt(r.pos); at(next.text, 0) == l.text[0] && fieldName(next) == nil; next = r.lineAt(r.pos) {
			r.pos = next.next
		}
		r.code(l, start, r.pos)
	case beginsInAnyCase(l, "#+begin_src"), beginsInAnyCase(l, "#+begin_example"):
		r.fenced(l, func(end line) bool { return beginsInAnyCase(end, "#+end_") })
	case beginsInAnyCase(l, "#+begin_"), beginsInAnyCase(l, "#+end_"), string(l.text) == ":PROPERTIES:", string(l.text) == ":END:":
	case beginsInAnyCase(l, "#+filetags:"):
		r.doc.Keywords = nil
		for tag := range strings.FieldsSeq(strings.ReplaceAll(doc.ShortLine(l.text[len("#+filetags:"):]), ":", " ")) {
			r.doc.Keywords = append(r.doc.Keywords, "#"+tag)
		}
	default:
		name, value, _ := bytes.Cut(l.text, []byte(":"))
		if !l.begins("#+") || !r.setting(string(name[len("#+"):]), value) {
			r.hidden(l.start, l.end())
		}
	}
	return true
}

func beginsInAnyCase(l line, prefix string) bool {
	return len(l.text) >= len(prefix) && bytes.EqualFold(l.text[:len(prefix)], []byte(prefix))
}
