package markdown

import (
	"bytes"
	"net/url"
	"path"
	"strings"

	"websearch/internal/doc"
)

// autolink reads <https://example.com> and <name@example.com>.
func (p *parser) autolink(start int) int {
	end := start + 1
	for at(p.text, end) > ' ' && p.text[end] != '<' && p.text[end] != '>' {
		end++
	}
	if at(p.text, end) != '>' {
		return 0
	}
	address := p.text[start+1 : end]
	scheme, _, hasColon := bytes.Cut(address, []byte(":"))
	switch {
	case hasColon && len(scheme) > 1 && isLetter(scheme[0]) && !bytes.ContainsAny(scheme, "/@_=") && !hasPrefix(address[len(scheme):], "::"):
		return p.wrap(start, end+1, 1, 1, doc.Hyper, string(address))
	case !hasColon && bytes.IndexByte(address, '@') > 0 && address[len(address)-1] != '@':
		return p.wrap(start, end+1, 1, 1, doc.Hyper, "mailto:"+string(address))
	}
	return 0
}

// bareAddress makes a link of a web address in running text, given the place of its colon.
func (p *parser) bareAddress(colon int) int {
	if len(p.brackets) > 0 || !hasPrefix(p.text[colon:], "://") {
		return 0
	}
	before := bytes.TrimSuffix(p.text[p.batchStart:colon], []byte("s"))
	start := p.batchStart + len(before) - len("http")
	if !bytes.HasSuffix(before, []byte("http")) || isLetter(at(p.text, start-1)) {
		return 0
	}
	end := start + doc.AddressLength(p.text[start:])
	if end <= colon+len("://") {
		return 0
	}
	return p.wrap(start, end, 0, 0, doc.Hyper, string(p.text[start:end]))
}

// wikilink reads [[Note]], [[Note#Heading|its text]], and the same after "!", which embeds.
func (p *parser) wikilink(start int, embeds bool) int {
	if at(p.text, start+1) != '[' {
		return 0
	}
	end := labelEnd(p.text, start+1) + 1
	if end <= start+len("[[]]") || at(p.text, end-1) != ']' || at(p.text, end) == '(' {
		return 0
	}
	inside := p.text[start+len("[[") : end-len("]]")]
	target, shown, _ := bytes.Cut(inside, []byte("|"))
	if isSpace(inside[0]) && isSpace(inside[len(inside)-1]) || bytes.IndexByte(inside, '\n') >= 0 || !doc.HasWord(target) {
		return 0 // such as a shell's [[ -f x ]]
	}
	name, fragment, hasFragment := strings.Cut(string(trim(bytes.TrimSuffix(target, []byte(`\`)))), "#")
	link, text := mark{start: start, action: push, style: doc.NameLink, value: name}, name
	if hasFragment {
		link.value += "#" + fragment
		text = strings.TrimPrefix(name+" > "+strings.ReplaceAll(fragment, "#", " > "), " > ")
	}
	switch {
	case embeds && isPicture(name):
		link.style, link.value = doc.Image, asAddress(name)
		if len(bytes.Trim(shown, "0123456789x")) == 0 { // its size
			shown = nil
		}
	case name == "":
		link.style = doc.Hyper
	}
	if len(trim(shown)) > 0 {
		text = string(trim(shown))
	}
	link.end = start + 1
	if embeds && link.style == doc.Image {
		link.start--
	} else if embeds {
		p.wrap(start-1, end, len("!"), 0, doc.Embed, "")
	}
	p.add(link)
	p.add(mark{start: start + 1, end: end - 1, value: text})
	return p.add(mark{start: end - 1, end: end, action: pop})
}

// asAddress escapes a file's name, in which "%" and "?" stand for themselves.
func asAddress(name string) string { return (&url.URL{Path: name}).String() }

func isPicture(name string) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".avif", ".bmp", ".heic", ".tif", ".tiff":
		return true
	}
	return false
}

// footnote reads a [^label] that has a definition.
func (p *parser) footnote(start int) int {
	if at(p.text, start+1) != '^' {
		return 0
	}
	end := labelEnd(p.text, start)
	if end == 0 {
		return 0
	}
	href, ok := p.definitions[labelKey(p.text[start+1:end-1])]
	if !ok {
		return 0
	}
	p.wrap(start, end, len("["), 0, doc.Superscript, "")
	p.wrap(start+1, end, len("^"), len("]"), doc.Hyper, href)
	return end
}
