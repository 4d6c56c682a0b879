package index

import (
	"encoding/binary"
	"hash/fnv"
	"math"
	"path"
	"strings"

	"websearch/internal/analyze"
	"websearch/internal/extract"
	"websearch/internal/weburl"
)

// The weights of BM25F's fields, against 1 for a word of prose. They are applied as pages are
// indexed, so a search reads two bytes a page however many fields there are. docs/ranking.md says
// how they were chosen.
const (
	TitleBoost    = 12
	HeadingBoost  = 10
	TermBoost     = 5
	RowLabelBoost = 3
	LinkTextBoost = 24

	// A menu's link is one mention, not the opinion of every page that carries the menu.
	menuLinkBoost = 1

	// Examples repeat names without saying anything about them.
	codeWeight = 0.5
	// Words in a table of contents are about the pages that it leads to.
	linkListWeight = 0.3
	// The "flush" in flush_all is weaker evidence than the word on its own.
	partWeight = 0.4

	// A word is a larger share of a short heading than of a long one. These are BM25's b, and the
	// number of words at which a boost has the value above.
	boostB     = 0.75
	boostWords = 2
)

// TitleEnd is the first position after the title.
const TitleEnd = 128

// longestName is the most words that a title, heading or link text has when it counts as a name.
const longestName = 12

// A Page is what is indexed under one URL.
type Page struct {
	URL       string
	Text      Text
	LinkTexts []LinkText
}

// A LinkText is a wording that other pages use when they link to a page.
type LinkText struct {
	Text  string
	Pages int // 0 for the wording of a menu, which nearly every page has
}

// A Field is a run of a page's text whose words all weigh the same.
type Field struct {
	Text        string
	Body, Boost float32
}

// Weigh returns what one token of a field with this many words adds to the two weights.
func (f Field) Weigh(kind analyze.Kind, words int) (body, boost float32) {
	body, boost = f.Body, f.Boost/(1-boostB+float32(boostB/boostWords*float32(words)))
	if kind == analyze.Piece || kind == analyze.Hump {
		return float32(body * partWeight), float32(boost * partWeight)
	}
	return body, boost
}

// TitleFields splits a title, so that a site's name at the end of every one weighs nothing.
func TitleFields(title string, boilerplate Boilerplate) []Field {
	var fields []Field
	for _, part := range TitleParts(title) {
		if boilerplate[Repeat{TitlePart, part}] {
			fields = append(fields, Field{Text: part})
		} else {
			fields = append(fields, Field{part, 1, TitleBoost})
		}
	}
	return fields
}

// TitleParts splits a title at the dashes and bars that set a site's name apart.
func TitleParts(title string) []string {
	for _, separator := range []string{" - ", " – ", " — ", " · ", " :: ", " » ", " • "} {
		title = strings.ReplaceAll(title, separator, " | ")
	}
	return strings.Split(title, " | ")
}

// BlockField weighs a block of a page's text.
func BlockField(block extract.Block, boilerplate Boilerplate) Field {
	switch {
	case block.Kind == extract.Footer || boilerplate.has(block):
		return Field{Text: block.Text}
	case block.Kind == extract.Heading:
		return Field{block.Text, 1, HeadingBoost}
	case block.Kind == extract.Term:
		return Field{block.Text, 1, TermBoost}
	case block.Kind == extract.RowLabel:
		return Field{block.Text, 1, RowLabelBoost}
	case block.Kind == extract.LinkList:
		return Field{block.Text, linkListWeight, 0}
	case block.Kind == extract.Code:
		return Field{block.Text, codeWeight, 0}
	}
	return Field{block.Text, 1, 0}
}

// Field weighs a link text. Many pages that say the same count for less than their number.
func (l LinkText) Field() Field {
	if l.Pages == 0 {
		return Field{l.Text, 0, menuLinkBoost}
	}
	return Field{l.Text, 0, LinkTextBoost * float32(math.Sqrt(float64(l.Pages)))}
}

// Title returns a page's title or, if it has none, the last part of its URL.
func Title(title, address string) string {
	if title != "" {
		return title
	}
	return strings.ToValidUTF8(weburl.Unescape(path.Base(address)), "\ufffd")
}

// IsName reports whether a field with this many words is listed under its NameKey.
func (f Field) IsName(words int) bool { return f.Boost > 0 && words <= longestName }

// PageLength returns the length that is kept for a page with this many words of its own.
func PageLength(words int) Weight { return NewWeight(float32(words+1) / wordsPerUnit) }

// NameDigest returns what a word adds to the digest of a name. Digests are summed, so the order
// of words does not matter; numbering and small words add nothing. "5.2. Removing a Column" and
// "how to remove columns" are the same name.
func NameDigest(word, stem string) uint64 {
	if analyze.IsSmallWord(analyze.English, word) || strings.Trim(stem, "0123456789") == "" {
		return 0
	}
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(stem))
	sum := hash.Sum64()
	return (sum ^ sum>>29) * 0xbf58476d1ce4e5b9 // FNV alone is too close to linear to be summed
}

// NameKey returns the term under which pages are listed that have a title, heading, defined term
// or link text with exactly the words of this digest.
func NameKey(digest uint64) string {
	return string(binary.BigEndian.AppendUint64([]byte(nameMark), digest)[:1+6])
}
