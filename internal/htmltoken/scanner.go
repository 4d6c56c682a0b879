// Package htmltoken splits HTML into the tokens that html.Tokenizer gives, without the comments.
//
// That tokenizer allocates for every attribute, which came to a third of a whole build, so tidy
// tags are read here in place. It is handed all that is hard: comments, scripts, rare entities and
// untidy tags.
package htmltoken

import (
	"bytes"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// A Token is a text or a tag. Its bytes are the page's own wherever they can be, and the others
// last only until the next token is read.
type Token struct {
	Kind  html.TokenType
	Text  []byte
	Tag   atom.Atom // zero if HTML has no tag of this Name
	Name  []byte
	Attrs []Attr
}

// An Attr is an attribute. Its key is in lower case, and its value is never nil.
type Attr struct{ Key, Value []byte }

// Attr returns the first value that a tag gives for a key, or nil if it gives none.
func (t *Token) Attr(key string) []byte {
	for i := range t.Attrs {
		if string(t.Attrs[i].Key) == key {
			return t.Attrs[i].Value
		}
	}
	return nil
}

// A Scanner reads a page's tokens in order.
type Scanner struct {
	Token

	// CDATA makes <![CDATA[...]]> text, as it is in XML. In HTML it is a comment.
	CDATA bool

	rest      []byte
	unescaped []byte
	library   *html.Tokenizer // reading rest, if not nil
	patience  int             // tokens for it to read before tidy tags are tried again
	rawNext   bool            // it has just read a tag such as <script>
}

// patience keeps a page of untidy tags from making a tokenizer for each of them.
const patience = 8

// NewScanner returns a scanner of a page in UTF-8.
func NewScanner(page []byte) *Scanner { return &Scanner{rest: page} }

// Next moves to the next token, and reports whether there is one.
func (s *Scanner) Next() bool {
	for len(s.rest) > 0 {
		if s.CDATA && !s.rawNext && s.characterData() {
			return true
		}
		if s.library == nil {
			if s.tidyText() || s.tidyTag() {
				return true
			}
			s.library, s.patience = html.NewTokenizer(bytes.NewReader(s.rest)), patience
		}
		if s.fromLibrary() {
			return true
		}
	}
	return false
}

// Rest returns the part of the page that follows the token.
func (s *Scanner) Rest() []byte { return s.rest }

// NotRawText says that the element just started holds markup after all.
func (s *Scanner) NotRawText() { s.library, s.rawNext = nil, false }

// HoldsRawText reports whether all up to an element's end tag is text, as in a script.
func HoldsRawText(tag atom.Atom) bool {
	switch tag {
	case atom.Script, atom.Style, atom.Title, atom.Textarea, atom.Xmp, atom.Iframe, atom.Noembed, atom.Plaintext:
		return true
	}
	return false
}

// fromLibrary reads one token, and reports whether it is a text or a tag.
func (s *Scanner) fromLibrary() bool {
	z := s.library
	if s.Kind, s.rawNext = z.Next(), false; s.Kind == html.ErrorToken {
		s.rest = nil
		return false
	}
	s.rest = s.rest[len(z.Raw()):]
	switch s.Kind {
	case html.TextToken:
		s.Text = z.Text()
	case html.StartTagToken, html.SelfClosingTagToken, html.EndTagToken:
		var more bool
		s.Name, more = z.TagName()
		s.Tag, s.Attrs = atom.Lookup(s.Name), s.Attrs[:0]
		for more {
			var attr Attr
			if attr.Key, attr.Value, more = z.TagAttr(); attr.Value == nil {
				attr.Value = []byte{}
			}
			s.Attrs = append(s.Attrs, attr)
		}
	default:
		return false
	}
	if s.rawNext = s.Kind == html.StartTagToken && HoldsRawText(s.Tag); s.rawNext {
		s.patience++ // only this tokenizer knows that raw text comes next
	} else {
		z.NextIsNotRawText() // or <title/> would swallow the rest of the page; and scripting is off
	}
	if s.patience--; s.patience <= 0 {
		s.library = nil
	}
	return true
}

func (s *Scanner) characterData() bool {
	data, ok := bytes.CutPrefix(s.rest, []byte("<![CDATA["))
	if ok {
		s.Kind, s.library = html.TextToken, nil
		s.Text, s.rest, _ = bytes.Cut(data, []byte("]]>"))
	}
	return ok
}
