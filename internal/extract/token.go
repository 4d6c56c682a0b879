package extract

import (
	"bytes"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// The tokenizer copies every name, attribute and text that it is asked for, which takes a third
// of its time. These functions look at the raw token first.

// tagOf returns the tag whose name starts raw, and what follows the name.
func tagOf(raw []byte) (tag atom.Atom, rest []byte) {
	var name [len("blockquote")]byte // the longest that matters
	end := 0
	for ; end < len(raw) && raw[end] > ' ' && raw[end] != '>' && raw[end] != '/'; end++ {
		if end < len(name) {
			name[end] = raw[end] | 0x20 // lower case; digits have this bit already
		}
	}
	if end > len(name) {
		return 0, raw[end:]
	}
	return atom.Lookup(name[:end]), raw[end:]
}

func tokenText(z *html.Tokenizer) []byte {
	if raw := z.Raw(); bytes.IndexByte(raw, '&') < 0 && bytes.IndexByte(raw, '\r') < 0 {
		return raw
	}
	return z.Text()
}

// attributes holds those of a start tag that matter to its text and links.
type attributes struct {
	id, name, href, src, rel, role, lang, alt, content, httpEquiv string

	hasHref, hidden bool
}

func (a *attributes) read(z *html.Tokenizer) {
	for more := true; more; {
		var key, value []byte
		key, value, more = z.TagAttr()
		switch string(key) {
		case "id":
			a.id = string(value)
		case "name":
			a.name = string(value)
		case "href":
			a.href, a.hasHref = string(value), true
		case "src":
			a.src = string(value)
		case "rel":
			a.rel = strings.ToLower(string(value))
		case "role":
			a.role = strings.ToLower(string(value))
		case "lang", "xml:lang":
			a.lang = string(value)
		case "alt":
			a.alt = string(value)
		case "content":
			a.content = string(value)
		case "http-equiv":
			a.httpEquiv = strings.ToLower(string(value))
		case "hidden":
			a.hidden = true
		case "style":
			style := bytes.ToLower(bytes.ReplaceAll(value, []byte(" "), nil))
			a.hidden = a.hidden || bytes.Contains(style, []byte("display:none"))
		}
	}
}

// onlyHasClass recognises <span class="x">, the bulk of highlighted code, from the raw text that
// follows the tag's name.
func onlyHasClass(raw []byte) bool {
	value, ok := bytes.CutPrefix(raw, []byte(` class="`))
	return ok && bytes.IndexByte(value, '"') == len(value)-2
}
