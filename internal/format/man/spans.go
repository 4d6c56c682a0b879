package man

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"websearch/internal/doc"
)

// A link is a part of the paragraph's text.
type link struct {
	start, end int
	style      doc.Style
	href       string
}

func (p *parser) beginLink(href string) { p.href, p.hrefStart = href, len(p.text) }

// endLink ends a link, and shows its address as man does.
func (p *parser) endLink() {
	if p.href == "" {
		return
	}
	address := strings.TrimPrefix(p.href, "mailto:")
	if label := doc.Line(p.text[p.hrefStart:]); label == "" {
		p.put(address)
	} else if label != address && !strings.HasPrefix(address, "#") {
		p.separate()
		p.put("⟨" + address + "⟩")
	}
	p.hrefs = append(p.hrefs, link{p.hrefStart, len(p.text), doc.Hyper, p.href})
	p.href = ""
}

// emit hands the paragraph to the builder, with its fonts and links.
func (p *parser) emit(kind doc.Kind, level int) {
	p.out.Start(kind, level)
	links := slices.Concat(p.hrefs, p.references(kind))
	slices.SortStableFunc(links, func(a, b link) int { return cmp.Compare(a.start, b.start) })
	done := 0
	for _, l := range links {
		if l.start < done {
			continue
		}
		p.emitRuns(done, l.start, kind)
		p.out.Push(l.style, l.href)
		p.emitRuns(l.start, l.end, kind)
		p.out.Pop()
		done = l.end
	}
	p.emitRuns(done, len(p.text), kind)
	p.out.End()
	p.discard()
}

func (p *parser) emitRuns(start, end int, kind doc.Kind) {
	for start < end && p.err == nil {
		i := p.runAt(start)
		next, f := end, p.runs[i].font
		if i+1 < len(p.runs) {
			next = min(end, p.runs[i+1].start)
		}
		switch kind { // these have that look already
		case doc.Code:
			f &^= fixed
		case doc.Heading:
			f &^= bold
		}
		pushed := 0
		for bit, style := range [...]doc.Style{doc.Strong, doc.Emphasis, doc.InlineCode} {
			if f&(1<<bit) != 0 {
				p.out.Push(style, "")
				pushed++
			}
		}
		p.emitLines(p.text[start:next], kind)
		for range pushed {
			p.out.Pop()
		}
		start = next
	}
}

func (p *parser) emitLines(text []byte, kind doc.Kind) {
	for kind != doc.Code {
		line, rest, found := bytes.Cut(text, []byte("\n"))
		if !found {
			break
		}
		p.out.Bytes(line)
		p.out.LineBreak()
		text = rest
	}
	p.out.Bytes(text)
}

func (p *parser) runAt(offset int) int {
	i, found := slices.BinarySearchFunc(p.runs, offset, func(r run, offset int) int { return cmp.Compare(r.start, offset) })
	if !found {
		i--
	}
	return i
}

// references finds the names of other pages, such as printf(3). In an example, exit(1) is a call.
func (p *parser) references(kind doc.Kind) []link {
	const longestSection = len("3readline")
	if kind == doc.Code {
		return nil
	}
	var links []link
	for open := 0; ; open++ {
		n := bytes.IndexByte(p.text[open:], '(')
		if n < 0 {
			return links
		}
		open += n
		section, _, closed := bytes.Cut(p.text[open+1:min(open+2+longestSection, len(p.text))], []byte(")"))
		if !closed || !isSection(section) {
			continue
		}
		start := open
		for start > 0 && (isWordByte(p.text[start-1]) || strings.IndexByte(".:+-@", p.text[start-1]) >= 0) {
			start--
		}
		for start < open && !isWordByte(p.text[start]) {
			start++
		}
		if name := p.text[start:open]; len(name) > 1 || len(name) == 1 && p.runs[p.runAt(start)].font != 0 { // not O(1)
			if !p.spend(1, 0) {
				return nil
			}
			links = append(links, link{start, open + len(section) + len("()"), doc.NameLink, string(name) + "." + string(section)})
		}
	}
}

// isSection reports whether text is like 1, 3p or 3type.
func isSection(text []byte) bool {
	return len(text) > 0 && text[0] >= '1' && text[0] <= '9' &&
		!slices.ContainsFunc(text[1:], func(c byte) bool { return !isLetter(c) })
}

func isLetter(c byte) bool { return c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' }

func isWordByte(c byte) bool { return isLetter(c) || isDigit(c) || c == '_' }
