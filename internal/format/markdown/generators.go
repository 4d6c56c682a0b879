package markdown

import (
	"bytes"
	"iter"
	"strings"
)

// This file holds what site generators add in braces. None of it is run.

// brace reads the tag of a template or a list of attributes, and leaves only what a page would show.
func (p *parser) brace(start int) int {
	if p.mdx && hasPrefix(p.text[start:], "{/*") {
		return p.comment(start, "*/}")
	}
	tag := bracedAt(p.text, start)
	shown := ""
	switch name := tagName(tag); {
	case tag == nil:
		return 0
	case isShortcode(tag), hasPrefix(tag, "{%") && isLiquid(name):
		shown = " " + shownArguments(tag)
	case hasPrefix(tag, "{{"+name+`("`): // as in {{domxref("Element", "the element")}}
		count := 0
		for _, value := range quoted(tag) {
			if count++; count <= 2 && value != "" {
				shown = value
			}
		}
	case !isAttributeList(tag, at(p.text, start-1)):
		return 0
	}
	return p.add(mark{start: start, end: start + len(tag), value: shown})
}

// bracedAt returns the "{...}" or "{{...}}" that begins at start, or nil.
func bracedAt(text []byte, start int) []byte {
	text = text[start:min(len(text), start+longestLabel)]
	end := bytes.IndexByte(text, '}') + 1
	if end == 0 || at(text, 0) != '{' {
		return nil
	}
	if at(text, 1) == '{' && at(text, end) == '}' {
		end++
	}
	if bytes.IndexByte(bytes.TrimPrefix(text[1:end], []byte("{")), '{') >= 0 {
		return nil
	}
	return text[:end]
}

func tagName(tag []byte) string {
	tag = bytes.TrimLeft(tag, "{<%- ")
	if end := bytes.IndexAny(tag, " (%>}"); end >= 0 {
		return string(tag[:end])
	}
	return ""
}

func isShortcode(tag []byte) bool { return hasPrefix(tag, "{{<") || hasPrefix(tag, "{{%") }

// isLiquid takes the tags that Jekyll's pages use. A note may mean any other as text.
func isLiquid(name string) bool {
	switch name {
	case "include", "include_relative", "raw", "endraw":
		return true
	}
	return false
}

// isAttributeList takes "{: .wide}" and "{:toc}", and `{ width="300" }` after a link or an image.
func isAttributeList(tag []byte, before byte) bool {
	inside := trim(tag[1 : len(tag)-1])
	first := at(bytes.TrimLeft(inside, ": "), 0)
	if at(tag, 1) != ':' && before != ')' {
		return false
	}
	return first == '.' || first == '#' || bytes.Contains(inside, []byte(`="`)) || string(inside) == ":toc"
}

func shownArguments(tag []byte) string {
	var shown strings.Builder
	for key, value := range quoted(tag) {
		switch key {
		case "", "text", "title", "caption", "alt", "content", "name", "label":
			shown.WriteString(value + " ")
		}
	}
	return shown.String()
}

// quoted yields the strings of a tag, each with the key that it has before an "=", if any.
func quoted(tag []byte) iter.Seq2[string, string] {
	return func(yield func(key, value string) bool) {
		for pieces := strings.Split(string(tag), `"`); len(pieces) > 2; pieces = pieces[2:] {
			key, isNamed := strings.CutSuffix(pieces[0][strings.LastIndexByte(pieces[0], ' ')+1:], "=")
			if !isNamed {
				key = ""
			}
			if !yield(key, pieces[1]) {
				return
			}
		}
	}
}

// generatedAddress reads the tag that a link's address may begin with, and returns what it stands
// for: nothing for {{ site.baseurl }}, and the file that {{< ref "a.md" >}} or {% link a.md %} names.
func generatedAddress(text []byte, start int) (address string, end int) {
	if next := at(text, start+1); next != '{' && next != '%' {
		return "", start
	}
	tag := bracedAt(text, start)
	for _, value := range quoted(tag) {
		return value, start + len(tag)
	}
	const wordsOfLiquid = 4 // the two ends, a name and its argument
	if words := strings.Fields(string(tag)); len(words) == wordsOfLiquid && words[1] == "link" {
		address = "/" + words[2]
	} else if len(words) == wordsOfLiquid && words[1] == "post_url" {
		address = words[2] + ".md"
	}
	return address, start + len(tag)
}

// beginsHighlight takes the line with which Hugo or Jekyll begins code.
func (p *parser) beginsHighlight(indent int, content []byte) bool {
	if tag := bracedAt(content, 0); tagName(tag) != "highlight" || len(tag) != len(trim(content)) || !isShortcode(tag) && tag[1] != '%' {
		return false
	}
	p.beginCode(fencedCode)
	p.fence, p.inset = nil, indent
	return true
}

func endsHighlight(content []byte) bool {
	name := tagName(bracedAt(content, 0))
	return name == "/highlight" || name == "endhighlight"
}

// beginsWithImport reports whether a .md file is MDX, as those of Docusaurus are.
func beginsWithImport(text []byte) bool {
	for line := range bytes.Lines(text) {
		if line = trim(line); len(line) > 0 && line[0] != '#' {
			return hasPrefix(line, "import ") && (bytes.Contains(line, []byte(" from '")) || bytes.Contains(line, []byte(` from "`)))
		}
	}
	return false
}
