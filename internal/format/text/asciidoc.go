package text

import (
	"bytes"
	"strings"

	"websearch/internal/doc"
)

const shortestDelimiter = 4

// isAdocLine reports whether a line is markup even in the middle of a paragraph.
func isAdocLine(l line) bool {
	if termOf(l) != nil {
		return true
	}
	return l.indent == 0 && (string(l.text) == "+" || string(l.text) == "--" || isDelimiter(l) || isPreprocessorLine(l) ||
		l.begins("//") || l.begins("```") || l.begins("|===") || isAttributeList(l))
}

func isDelimiter(l line) bool { return len(l.text) >= shortestDelimiter && l.isAdornment() }

func isPreprocessorLine(l line) bool {
	return l.ends("]") && (l.begins("include::") || l.begins("ifdef::") || l.begins("ifndef::") || l.begins("ifeval::") || l.begins("endif::"))
}

func isAttributeList(l line) bool {
	return l.begins("[") && l.ends("]") && (l.begins("[[") || bytes.Count(l.text, []byte("[")) == 1)
}

// termOf returns the term in "term::" or "term:: its definition", or nil.
func termOf(l line) []byte {
	for _, separator := range [...]string{"::", ";;"} {
		if l.ends(separator) && len(l.text) > len(separator) {
			return bytes.TrimRight(l.text, separator[:1])
		}
	}
	if term, _, found := bytes.Cut(l.text, []byte(":: ")); found && len(term) > 0 {
		return term
	}
	return nil
}

// adocBlock takes a line that only AsciiDoc has.
func (r *reader) adocBlock(l line) bool {
	start := r.pos
	r.pos = l.next
	switch term := termOf(l); {
	case l.indent == 0 && r.adocMarkup(l):
	case len(term) > 0:
		r.term(l.indent, func() { r.inline(term) })
		r.attached = true
		if rest := l.after(len(term)); !rest.ends("::") && !rest.ends(";;") {
			r.pos = start
			r.paragraph(rest.after(runLength(rest.text)))
		}
	default:
		r.pos = start
		return false
	}
	return true
}

func (r *reader) adocMarkup(l line) bool {
	switch {
	case string(l.text) == "+":
		r.attached = true
	case string(l.text) == "--":
	case isDelimiter(l):
		r.delimited(l)
	case l.begins("|==="):
		r.fenced(l, func(end line) bool { return end.begins("|===") })
	case l.begins("//"), isPreprocessorLine(l):
		r.hidden(l.start, l.end())
	case fieldName(l) != nil:
		name := fieldName(l)
		if !r.setting(string(name), l.after(len(name)+len("::")).text) {
			r.hidden(l.start, l.end())
		}
	case isAttributeList(l):
		r.attributeList(l)
	case l.begins(".") && at(l.text, 1) > ' ' && l.text[1] != '.':
		attached := r.attached
		r.label(l, l.text[1:])
		r.attached = attached
	default:
		return false
	}
	return true
}

// delimited reads a listing or a comment. The text between other delimiters is read as any other.
func (r *reader) delimited(l line) {
	isEnd := func(end line) bool { return end.indent == 0 && isDelimiter(end) && end.text[0] == l.text[0] }
	switch l.text[0] {
	case '-', '.', '+':
		r.fenced(l, isEnd)
	case '/':
		hasText := r.hasText
		r.b.Hidden = true
		r.fenced(l, isEnd)
		r.b.Hidden, r.hasText = false, hasText
	}
}

// attributeList reads a line such as [[anchor]], [NOTE] or [verse], which says what the next block is.
func (r *reader) attributeList(l line) {
	name, _, _ := strings.Cut(strings.Trim(string(l.text), "[]"), ",")
	switch {
	case l.begins("[[") || l.begins("[#"):
		r.b.Anchor(strings.TrimPrefix(name, "#"))
	case name == "NOTE" || name == "TIP" || name == "IMPORTANT" || name == "WARNING" || name == "CAUTION":
		attached := r.attached
		r.label(l, []byte(admonitionLabel(strings.ToLower(name))))
		r.attached = attached
	case name == "verse" || name == "source" || name == "literal" || name == "listing":
		if next := r.lineAt(l.next); !isDelimiter(next) && !next.begins(".") {
			r.fenced(l, line.isBlank)
		}
	default:
		r.hidden(l.start, l.end())
	}
}

// setting takes what a line of a file's header says about it, and reports whether it is known.
func (r *reader) setting(name string, value []byte) bool {
	switch d := r.doc; strings.ToLower(name) {
	case "title", "doctitle":
		d.Title = doc.ShortLine(value)
	case "description":
		d.Description = doc.ShortLine(value)
	case "lang", "language":
		d.Lang = doc.ShortLine(value)
	case "keywords":
		d.Keywords = nil
		for keyword := range strings.SplitSeq(doc.ShortLine(value), ",") {
			if keyword = strings.TrimSpace(keyword); keyword != "" {
				d.Keywords = append(d.Keywords, keyword)
			}
		}
	default:
		return false
	}
	return true
}
