package passage

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"websearch/internal/doc"
)

// quoteSize is about how many bytes a text fragment quotes: enough to be unique in its page.
const quoteSize = 50

// A seam is a place where a block's text may differ from what a browser has.
type seam struct {
	Mark
	// A loose seam is some white space or none. A text fragment can bridge that with a word of
	// context on each side: before-,quote,-after.
	loose bool
}

// isShownAsTyped reports whether a browser shows the file itself, with all of its signs.
func isShownAsTyped(t doc.Type) bool { return t == doc.Text || t == doc.Markdown }

// quotationAt quotes the whole words around a match. A browser follows that in the types of file that
// it shows, and `webSearch show` in all.
func quotationAt(block *doc.Block, seams []seam, f Mark) quotation {
	// run returns the text between a seam and the one before it.
	run := func(next int) Mark { return Mark{seams[next-1].End, max(seams[next-1].End, seams[next].Start)} }
	// The match's own run, or the nearest if it is in a picture's description.
	next := 0
	for i := 1; i < len(seams) && (next == 0 || run(next).End <= f.Start); i++ {
		if r := run(i); strings.TrimSpace(block.Text[r.Start:r.End]) != "" {
			next = i
		}
	}
	if next == 0 {
		return quotation{}
	}
	own := run(next)
	text := block.Text[:own.End]
	start := min(max(f.Start, own.Start), own.End)
	end := edgeAfter(text, max(f.End, start+quoteSize))
	start = max(own.Start, edgeBefore(text, min(start, end-quoteSize)))
	q := quotation{text: quote(block, Mark{start, end})}
	if q.text == "" {
		return quotation{}
	}
	if start == own.Start && seams[next-1].loose {
		q.before, start = quote(block, run(next-1)), run(next-1).Start
	}
	if end == own.End && seams[next].loose {
		q.after, end = quote(block, run(next+1)), run(next+1).End
	}
	q.source = block.Text[start:end]
	return q
}

// seamsOf returns a block's seams in order, with one at each end. A browser shows a plain file as
// it was typed, so there any space may be the end of a line, and any style is made of signs.
func seamsOf(block *doc.Block, fileType doc.Type) []seam {
	text, isPlainFile := block.Text, isShownAsTyped(fileType)
	room := 2 + 2*len(block.Spans)
	if isPlainFile {
		room += strings.Count(text, " ")
	}
	seams := make([]seam, 1, room)
	for i := range len(text) {
		if c := text[i]; c == '\n' || c <= ' ' && isPlainFile {
			seams = append(seams, seam{Mark{i, i + 1}, c != '\n'})
		}
	}
	linkEnd := -1
	for _, span := range block.Spans {
		start, end := int(span.Start), int(span.End)
		switch {
		case span.Style == doc.Image, span.Style == doc.Label:
			seams = append(seams, seam{Mark: Mark{start, end}})
		case isPlainFile:
			seams = append(seams, seam{Mark: Mark{start, start}}, seam{Mark: Mark{end, end}})
		case span.Style == doc.Hyper:
			if linkEnd >= 0 && start == linkEnd+1 && text[linkEnd] == ' ' { // only a style sheet may part them
				seams = append(seams, seam{Mark{linkEnd, start}, true})
			}
			linkEnd = end
		}
	}
	slices.SortStableFunc(seams, func(a, b seam) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	for i := 1; i < len(seams); i++ {
		seams[i].End = max(seams[i].End, seams[i-1].End) // it may be inside a picture's description
	}
	return append(seams, seam{Mark: Mark{len(text), len(text)}})
}

// quote returns a part of a block, without the signs that stand for raised and lowered text.
func quote(block *doc.Block, part Mark) string {
	var text strings.Builder
	for _, span := range block.Spans {
		at := int(span.Start)
		if at >= part.Start && at < part.End && (span.Style == doc.Superscript && block.Text[at] == '^' ||
			span.Style == doc.Subscript && block.Text[at] == '_') {
			text.WriteString(block.Text[part.Start:at])
			part.Start = at + 1
		}
	}
	text.WriteString(block.Text[part.Start:part.End])
	return strings.TrimSpace(text.String())
}

// isEdge reports whether a browser surely sees the end of a word before a character. It matches
// whole words only, and has a dictionary to find them in Chinese, Japanese and Thai.
func isEdge(r rune) bool {
	return strings.ContainsRune(" \t()[]{}<>\"/，。、；：！？（）「」", r)
}

func edgeAfter(text string, at int) int {
	if at < len(text) {
		if length := strings.IndexFunc(text[at:], isEdge); length >= 0 {
			return at + length
		}
	}
	return len(text)
}

func edgeBefore(text string, at int) int {
	for at > 0 && at < len(text) && !utf8.RuneStart(text[at]) {
		at--
	}
	return len(strings.TrimRightFunc(text[:max(at, 0)], func(r rune) bool { return !isEdge(r) }))
}

// escape also escapes the dash and the comma, which are a text fragment's own syntax.
func escape(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(url.QueryEscape(text), "+", "%20"), "-", "%2D")
}
