package passage

import (
	"net/url"
	"strings"
	"unicode/utf8"

	"websearch/internal/doc"
)

const (
	// A match is near an anchor if a small window that starts at the anchor shows it.
	nearColumns = 600
	nearLines   = 12
	// quoteSize is about how much a text fragment quotes: enough to be unique in its page.
	quoteSize = 50
)

// fragment returns the way to a match: the anchor of a term or heading just above it, which
// still works when the page is edited, or else a quotation.
func (m *Marker) fragment(s *section, best match, heading *doc.Block) string {
	own := s.blockAt(best.Start)
	for i := own; i >= 0 && s.isNear(i, best); i-- {
		block := &s.blocks[i]
		if i == 0 && heading != nil && s.beginsWith(heading) {
			block = heading
		}
		if len(block.Anchors) > 0 && (block.Kind == doc.Heading || block.Kind == doc.Term && s.defines(i, own)) {
			return "#" + (&url.URL{Fragment: block.Anchors[0]}).EscapedFragment()
		}
		if block.Kind == doc.Heading {
			break
		}
	}
	inBlock := Mark{best.Start - s.starts[own], best.End - s.starts[own]}
	return textFragment(&s.blocks[own], inBlock)
}

func (s *section) isNear(block int, f match) bool {
	start := s.starts[block]
	lines := s.blockAt(f.Start) - block + strings.Count(s.text[start:f.Start], "\n")
	return lines <= nearLines && s.fits(start, f.Start, nearColumns)
}

// defines reports whether a block is a term or comes after it, with no other term between them.
func (s *section) defines(term, block int) bool {
	for i := term + 1; i <= block; i++ {
		if s.blocks[i].Kind == doc.Term {
			return false
		}
	}
	return true
}

// textFragment quotes the whole words around a match.
func textFragment(block *doc.Block, f Mark) string {
	run := runAround(block, f.Start)
	if run.Start >= run.End {
		return ""
	}
	text := block.Text[run.Start:run.End]
	start := min(max(f.Start-run.Start, 0), len(text))
	end := edgeAfter(text, max(f.End-run.Start, start+quoteSize))
	start = edgeBefore(text, min(start, end-quoteSize))
	quote := strings.TrimSpace(text[start:end])
	if quote == "" {
		return ""
	}
	return "#:~:text=" + escape(quote)
}

// runAround returns the stretch of a block around an offset that the page itself has in one
// piece. Lines, pictures and raised text end it, and so does a space between two links, which
// may be a reader's own. If the offset is in a picture's description, it is the run beside that.
func runAround(block *doc.Block, at int) Mark {
	text := block.Text
	run := Mark{0, len(text)}
	leaveOut := func(start, end int) {
		if end <= at || start <= at && end < run.End {
			run.Start, at = max(run.Start, end), max(at, end)
		} else {
			run.End = min(run.End, start)
		}
	}
	lastEnd := -1
	for _, span := range block.Spans {
		start, end := int(span.Start), int(span.End)
		if lastEnd >= 0 && start == lastEnd+1 && text[lastEnd] == ' ' {
			leaveOut(lastEnd, start)
		}
		switch span.Style {
		case doc.Image:
			leaveOut(start, end)
		case doc.Superscript, doc.Subscript:
			if text[start] == '^' || text[start] == '_' {
				leaveOut(start, start+1)
			}
		}
		lastEnd = end
	}
	if run.Start >= run.End {
		return Mark{}
	}
	at = min(at, run.End-1)
	run.Start += strings.LastIndexByte(text[run.Start:at], '\n') + 1
	if length := strings.IndexByte(text[at:run.End], '\n'); length >= 0 {
		run.End = at + length
	}
	return run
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
