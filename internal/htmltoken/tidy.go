package htmltoken

import (
	"bytes"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// tidyText reads as far as the next "<", which may turn out to be text too.
func (s *Scanner) tidyText() bool {
	if s.rest[0] == '<' {
		return false
	}
	end := bytes.IndexByte(s.rest, '<')
	if end < 0 {
		end = len(s.rest)
	}
	s.Kind, s.Text, s.rest = html.TextToken, s.rest[:end], s.rest[end:]
	if bytes.IndexByte(s.Text, '&') >= 0 {
		s.unescaped = appendUnescaped(s.unescaped[:0], s.Text)
		s.Text = s.unescaped
	}
	return true
}

// appendUnescaped replaces the entities that code is full of, and leaves the rest to the library.
func appendUnescaped(out, text []byte) []byte {
	for {
		at := bytes.IndexByte(text, '&')
		if at < 0 {
			return append(out, text...)
		}
		out, text = append(out, text[:at]...), text[at:]
		end := bytes.IndexByte(text[:min(len(text), len("&quot;"))], ';') + 1
		switch string(text[:end]) {
		case "&lt;":
			out = append(out, '<')
		case "&gt;":
			out = append(out, '>')
		case "&amp;":
			out = append(out, '&')
		case "&quot;":
			out = append(out, '"')
		case "&#39;":
			out = append(out, '\'')
		default:
			return append(out, html.UnescapeString(string(text))...)
		}
		text = text[end:]
	}
}

// tidyTag reads a tag of lower-case names and quoted values that have no entity.
func (s *Scanner) tidyTag() bool {
	rest, kind := s.rest[1:], html.StartTagToken
	if len(rest) > 0 && rest[0] == '/' {
		rest, kind = rest[1:], html.EndTagToken
	}
	if s.Name, rest = cutName(rest); len(s.Name) == 0 || s.Name[0] < 'a' {
		return false
	}
	if s.Tag, s.Attrs = atom.Lookup(s.Name), s.Attrs[:0]; kind == html.StartTagToken && HoldsRawText(s.Tag) {
		return false
	}
	for kind == html.StartTagToken && len(rest) > 0 && isSpace(rest[0]) {
		var key []byte
		if key, rest = cutName(rest[1:]); len(key) == 0 {
			continue
		}
		if len(rest) < 2 || rest[0] != '=' || rest[1] != '"' && rest[1] != '\'' {
			return false
		}
		end := bytes.IndexByte(rest[2:], rest[1]) + 2
		if end < 2 || !isPlain(rest[2:end]) {
			return false
		}
		s.Attrs, rest = append(s.Attrs, Attr{key, rest[2:end]}), rest[end+1:]
	}
	if kind == html.StartTagToken && len(rest) > 0 && rest[0] == '/' {
		rest, kind = rest[1:], html.SelfClosingTagToken
	}
	if len(rest) == 0 || rest[0] != '>' {
		return false
	}
	s.Kind, s.rest = kind, rest[1:]
	return true
}

// isPlain reports whether an attribute's value means just what it says.
func isPlain(value []byte) bool {
	for _, c := range value {
		if c <= '&' && (c == '&' || c == '\r' || c == 0) {
			return false
		}
	}
	return true
}

func cutName(text []byte) (name, rest []byte) {
	end := 0
	for end < len(text) && (text[end]-'a' < 26 || text[end]-'0' < 10 || text[end] == '-') {
		end++
	}
	return text[:end], text[end:]
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }
