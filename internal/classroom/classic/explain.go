package classic

import (
	"bytes"
	"slices"

	"websearch/internal/classroom/browse"
	"websearch/internal/classroom/classic/soup"
	"websearch/internal/fetch"
)

// An Explanation says where a page's terms come from, and which of its hrefs are no links.
type Explanation struct {
	Pieces  []Piece  // those that have terms, in order, and past the cut too
	Ignored []string // the hrefs of <a> that the original's dialects do not follow
}

// A Piece is a text node, a comment or the doctype. In the browser dialect, it is a block of text.
type Piece struct {
	Kind   soup.Kind
	Text   string // as the dialect prints it, before it is divided into terms
	Starts []int  // the offset in Text of each term
}

// Explain reads the Body of a page again, to keep what the walk has no need of.
func (d Dialect) Explain(page Page) Explanation {
	var e Explanation
	if d == Browser {
		text := browse.UTF8(page.Body, page.contentType)
		if fetch.MediaType(page.contentType) != "text/plain" {
			text = browse.HTML(text).Text
		}
		for line := range bytes.Lines(text) {
			e.add(soup.Text, line)
		}
		return e
	}
	parsed := soup.Parse(d.decode(page.Body), func(piece []byte, kind soup.Kind) {
		e.add(kind, d.appendPiece(nil, piece))
	})
	e.Ignored = slices.DeleteFunc(parsed.Hrefs, isLink)
	return e
}

func (e *Explanation) add(kind soup.Kind, line []byte) {
	piece := Piece{Kind: kind, Text: string(bytes.TrimSuffix(line, []byte("\n")))}
	for i, c := range line {
		if isLetter(c) && (i == 0 || !isLetter(line[i-1])) {
			piece.Starts = append(piece.Starts, i)
		}
	}
	if len(piece.Starts) > 0 {
		e.Pieces = append(e.Pieces, piece)
	}
}

// Term returns the piece that holds the page's term n, from 0, and the term's offset in its text.
func (e Explanation) Term(n int) (piece Piece, offset int, ok bool) {
	for _, piece := range e.Pieces {
		if n < len(piece.Starts) {
			return piece, piece.Starts[n], true
		}
		n -= len(piece.Starts)
	}
	return Piece{}, 0, false
}
