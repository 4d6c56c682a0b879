package markdown

import (
	"bytes"
	"strings"

	"golang.org/x/net/html/atom"

	"websearch/internal/format/html"
)

// deepestBraces bounds the nesting in the value of a JSX attribute.
const deepestBraces = 8

// beginsHTML takes the first line of a block of HTML.
func (p *parser) beginsHTML(content []byte) bool {
	end, ok := p.htmlEnding(content)
	if ok {
		p.makeRoom()
		p.leaf, p.fence = htmlBlock, end
		p.htmlLine(content)
		if p.leaf == htmlBlock && end == nil && holdsMarkdown(content) {
			p.endLeaf()
		}
	}
	return ok
}

// holdsMarkdown takes a tag such as <div markdown> or <div markdown="1">.
func holdsMarkdown(tag []byte) bool {
	return bytes.Contains(tag, []byte(" markdown>")) || bytes.Contains(tag, []byte(` markdown="`))
}

// htmlEnding returns what ends the block of HTML that a line begins: nil for a blank line.
func (p *parser) htmlEnding(content []byte) (end []byte, ok bool) {
	if hasPrefix(content, "<!--") {
		return []byte("-->"), true
	}
	isEndTag, start := at(content, 1) == '/', len("<")
	if isEndTag {
		start++
	}
	stop := nameEnd(content, start)
	if next := at(content, stop); stop == start || next != 0 && !isSpace(next) && next != '>' && next != '/' {
		return nil, false
	}
	name := content[start:stop]
	if p.mdx && name[0] < 'a' { // a component, whose children are Markdown
		return nil, false
	}
	if !isEndTag && at(content, stop) == '>' && !p.sourceEndTags()[string(name)] && string(name) != "hr" && string(name) != "p" {
		return nil, false // a placeholder, such as <address>
	}
	switch tag := atom.Lookup(bytes.ToLower(name)); {
	case !isEndTag && (tag == atom.Pre || tag == atom.Script || tag == atom.Style || tag == atom.Textarea):
		return []byte("</" + string(name) + ">"), p.sourceEndTags()[string(name)]
	case html.IsBlock(tag), tag == atom.Iframe, tag == atom.Head, tag == atom.Html, tag == atom.Link:
		return nil, true
	}
	return nil, p.leaf != paragraph && !p.mdx && p.tagEnd(content, 0) == len(trim(content))
}

func (p *parser) sourceEndTags() html.EndTags {
	if p.endTags == nil {
		p.endTags = html.EndTagsIn(p.source)
	}
	return p.endTags
}

func (p *parser) htmlLine(text []byte) {
	if !p.surveying {
		p.gathered = append(append(p.gathered, text...), '\n')
	}
	if p.fence != nil && bytes.Contains(text, p.fence) {
		p.endLeaf()
	}
}

func (p *parser) writeHTML(text []byte) {
	if p.err == nil {
		p.err = p.html.WriteBlock(p.ctx, text, p.sourceEndTags())
	}
}

// nameEnd returns where a tag's name that begins at i ends, which is i if none does.
func nameEnd(text []byte, i int) int {
	if !isLetter(at(text, i)) {
		return i
	}
	for isLetter(at(text, i)) || isDigit(at(text, i)) || at(text, i) == '-' {
		i++
	}
	return i
}

// tagEnd returns the place after the tag that begins at start, or 0 if none does.
func (p *parser) tagEnd(text []byte, start int) int {
	name, isEndTag := start+len("<"), at(text, start+1) == '/'
	if isEndTag {
		name++
	}
	i := nameEnd(text, name)
	for p.mdx && i > name && at(text, i) == '.' { // <Tabs.Item>
		i = nameEnd(text, i+1)
	}
	for i > name {
		next := skipSpace(text, i)
		switch {
		case at(text, next) == '>':
			return next + len(">")
		case !isEndTag && hasPrefix(text[next:], "/>"):
			return next + len("/>")
		case isEndTag || next == i:
			return 0
		}
		i = p.attributeEnd(text, next)
	}
	return 0
}

// attributeEnd returns the place after the attribute that begins at start, or 0.
func (p *parser) attributeEnd(text []byte, start int) int {
	i := start
	for c := at(text, i); isLetter(c) || c == '_' || c == ':' || i > start && (isDigit(c) || c == '.' || c == '-'); c = at(text, i) {
		i++
	}
	if i == start {
		return 0
	}
	equals := skipSpace(text, i)
	if at(text, equals) != '=' {
		return i
	}
	value := skipSpace(text, equals+1)
	switch c := at(text, value); {
	case c == '"' || c == '\'':
		if size := bytes.IndexByte(text[value+1:], c); size >= 0 {
			return value + size + len(`""`)
		}
		return 0
	case c == '{' && p.mdx:
		return bracesEnd(text, value)
	}
	for i = value; at(text, i) > ' ' && strings.IndexByte("\"'=<>`", text[i]) < 0; {
		i++
	}
	if i == value {
		return 0
	}
	return i
}

func bracesEnd(text []byte, start int) int {
	for i, depth := start, 0; i < len(text) && depth < deepestBraces; i++ {
		switch text[i] {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return 0
}
