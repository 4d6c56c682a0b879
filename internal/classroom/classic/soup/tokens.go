package soup

import (
	"bytes"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

type token struct {
	kind        html.TokenType // never SelfClosingTagToken
	data        []byte         // of text or a comment, valid until the next token; a doctype's whole source
	name        atom.Atom
	selfClosing bool
	hasHref     bool
	href        string
}

// tokens is x/net/html's tokenizer, corrected where it differs from html5lib's.
type tokens struct {
	z      *html.Tokenizer
	source []byte // what z has yet to return
	token  token
	name   []byte               // scratch space
	names  map[string]atom.Atom // made-up atoms for the tags that have none
	// raw is set by the parser if the last tag holds raw text. The tokenizer would go by the
	// tag's name alone, which is wrong for <title> in SVG or <style> in a <select>.
	raw bool
}

func newTokens(text []byte) *tokens {
	if bytes.IndexByte(text, '\r') >= 0 {
		text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	}
	s := &tokens{names: map[string]atom.Atom{}}
	s.restart(text)
	return s
}

func (s *tokens) restart(source []byte) {
	s.source, s.z = source, html.NewTokenizer(bytes.NewReader(source))
}

// next returns the next token. inForeign allows CDATA sections.
func (s *tokens) next(inForeign bool) *token {
	t, raw := &s.token, s.raw
	inScript := raw && t.name == atom.Script
	s.raw = false
	if !raw {
		s.z.NextIsNotRawText()
	}
	s.z.AllowCDATA(inForeign)
	*t = token{kind: s.z.Next()}
	rest := s.source
	source := rest[:len(s.z.Raw())]
	s.source = rest[len(source):]

	switch t.kind {
	case html.TextToken:
		switch {
		case inScript && bytes.Contains(source, []byte("<!--")):
			end := scriptEnd(rest)
			t.data = replaceNULs(rest[:end])
			if end != len(source) {
				s.restart(rest[end:])
			}
		case !raw && bytes.HasPrefix(source, []byte("<![CDATA[")):
			t.data = replaceNULs(bytes.TrimSuffix(source[len("<![CDATA["):], []byte("]]>")))
		case bytes.IndexByte(source, '&') < 0 && bytes.IndexByte(source, 0) < 0:
			t.data = source
		default:
			t.data = s.z.Text()
		}
	case html.CommentToken:
		if string(source) == "</>" {
			t.kind = html.TextToken // with no text: it is no comment, and divides nothing
		} else {
			t.data = replaceNULs(commentText(source))
		}
	case html.DoctypeToken:
		t.data = source
	case html.StartTagToken, html.SelfClosingTagToken, html.EndTagToken:
		s.readTag(t, source)
	}
	return t
}

func (s *tokens) readTag(t *token, source []byte) {
	if t.kind == html.SelfClosingTagToken {
		t.kind, t.selfClosing = html.StartTagToken, true
	}
	name := s.name[:0] // the tokenizer's TagName would allocate
	for _, c := range bytes.TrimPrefix(source[1:], []byte("/")) {
		if endsName(c) {
			break
		}
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		name = append(name, c)
	}
	s.name = name
	if t.name = atom.Lookup(name); t.name == 0 {
		if t.name = s.names[string(name)]; t.name == 0 {
			t.name = atom.Atom(1<<24 + len(s.names)) // above every real atom
			s.names[string(name)] = t.name
		}
	}
	if t.name == atom.A {
		t.href, t.hasHref = s.attribute("href")
	}
}

// attribute returns the value of the current tag's first attribute with one of these names.
// It uses up the attributes that it passes.
func (s *tokens) attribute(names ...string) (string, bool) {
	for more := true; more; {
		var key, value []byte
		if key, value, more = s.z.TagAttr(); slices.Contains(names, string(key)) {
			return string(value), true
		}
	}
	return "", false
}

func (s *tokens) hasAttribute(names ...string) bool {
	_, ok := s.attribute(names...)
	return ok
}

func (s *tokens) isHiddenInput() bool {
	if s.token.name != atom.Input {
		return false
	}
	kind, _ := s.attribute("type")
	return strings.EqualFold(kind, "hidden")
}

// commentText strips a comment's delimiters. The tokenizer's Text would also expand entities.
func commentText(source []byte) []byte {
	text, ok := bytes.CutPrefix(source, []byte("<!--"))
	if !ok { // <?x>, <!x> or </3>
		if text = source[2:]; source[1] == '?' {
			text = source[1:]
		}
		return bytes.TrimSuffix(text, []byte(">"))
	}
	if string(text) == ">" || string(text) == "->" {
		return nil
	}
	// The last three are what is left of a delimiter when the page ends.
	for _, end := range []string{"-->", "--!>", "--!", "--", "-"} {
		if inner, ok := bytes.CutSuffix(text, []byte(end)); ok {
			return inner
		}
	}
	return text
}

// scriptEnd returns the length of the script that source begins with. Between <!-- and -->, an
// inner <script> hides the next </script>. The tokenizer forgets that it is between them at the
// first "<" that opens no tag, as in old pages' `if (a < b) document.write("<script></script>")`.
func scriptEnd(source []byte) int {
	escaped, nested := false, false
	for i := range source {
		switch rest := source[i:]; {
		case rest[0] == '>' && bytes.HasSuffix(source[:i], []byte("--")):
			escaped, nested = false, false
		case rest[0] != '<':
		case bytes.HasPrefix(rest, []byte("<!--")):
			escaped = true
		case hasTag(rest, "<script"):
			nested = escaped
		case hasTag(rest, "</script"):
			if !nested {
				return i
			}
			nested = false
		}
	}
	return len(source)
}

func hasTag(source []byte, opening string) bool {
	n := len(opening)
	return len(source) > n && bytes.EqualFold(source[:n], []byte(opening)) && endsName(source[n])
}

func endsName(c byte) bool { return c == '>' || c == '/' || isSpace(c) }

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\f' || c == '\r' }

// cutSpace divides data after its leading white space.
func cutSpace(data []byte) (space, rest []byte) {
	i := 0
	for i < len(data) && isSpace(data[i]) {
		i++
	}
	return data[:i], data[i:]
}

func isBlank(data []byte) bool {
	_, rest := cutSpace(data)
	return len(rest) == 0
}

func dropNULs(data []byte) []byte    { return swapNULs(data, "") }
func replaceNULs(data []byte) []byte { return swapNULs(data, "\uFFFD") }

func swapNULs(data []byte, with string) []byte {
	if bytes.IndexByte(data, 0) < 0 {
		return data
	}
	return bytes.ReplaceAll(data, []byte{0}, []byte(with))
}
