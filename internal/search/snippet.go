package search

import (
	"net/url"
	"strings"
	"unicode"
	"unicode/utf8"

	"websearch/internal/extract"
)

const (
	// snippetSize is about two lines, in bytes. Scripts with larger characters say more with each.
	snippetSize = 220
	// leadIn is how much of a snippet may come before its first match.
	leadIn = 60
)

// describe fills in a result's link, section and snippet.
func (m *marker) describe(result *Result, o *outline) {
	result.Link = result.URL
	var id string
	best, heading, matched := m.bestBlock(o)
	if !matched {
		var ok bool
		if best, ok = o.leadBlock(); !ok {
			return
		}
	} else if heading >= 0 {
		block := o.read(heading)
		result.Section, id = extract.Unwrap(block.Text), block.ID
	}
	block := o.read(best.Block)
	result.Passage = PassageKey(block.Text)
	if block.Kind == extract.Term && block.ID != "" {
		id = block.ID // one function among the hundreds under a heading
	}

	text := o.passage(best)
	matches := m.find(text)
	start, end := m.window(text, matches)
	result.Snippet = text[start:end]
	shift := -start
	if start > 0 {
		result.Snippet, shift = "…"+result.Snippet, shift+len("…")
	}
	if end < len(text) {
		result.Snippet += "…"
	}
	for _, mark := range m.marks(matches) {
		if mark.End > start && mark.Start < end {
			result.Marks = append(result.Marks, Mark{max(mark.Start, start) + shift, min(mark.End, end) + shift})
		}
	}

	if id != "" {
		result.Link += "#" + (&url.URL{Fragment: id}).EscapedFragment()
	} else if matched {
		result.Link += m.textFragment(block.Text)
	}
}

// bestMatch returns the match that starts the richest stretch of a snippet's length.
func (m *marker) bestMatch(matches []found) found {
	var best found
	var bestWeight float32
	for i, first := range matches {
		var has uint64
		for _, f := range matches[i:] {
			if f.Start-first.Start > snippetSize-leadIn {
				break
			}
			has |= 1 << f.clause
		}
		if weight := sumOf(m.weights, has); weight > bestWeight {
			best, bestWeight = first, weight
		}
	}
	return best
}

// window returns the part of text to show.
func (m *marker) window(text string, matches []found) (start, end int) {
	first := m.bestMatch(matches)
	if first.Start > leadIn && len(text) > snippetSize {
		start = first.Start - leadIn
		if sentence := strings.LastIndex(text[start:first.Start], ". "); sentence >= 0 {
			start += sentence + len(". ")
		} else if space := strings.IndexByte(text[start:first.Start], ' '); space >= 0 {
			start += space + 1
		}
		start = characterStart(text, start)
	}
	if end = start + snippetSize; end >= len(text) {
		return start, len(text)
	}
	if space := strings.LastIndexByte(text[end-leadIn/2:end], ' '); space >= 0 {
		return start, end - leadIn/2 + space
	}
	return start, characterStart(text, end)
}

// characterStart moves an offset back to where a character starts, with its accents.
func characterStart(text string, at int) int {
	for ; at > 0; at-- {
		if r, _ := utf8.DecodeRuneInString(text[at:]); utf8.RuneStart(text[at]) && !unicode.IsMark(r) {
			break
		}
	}
	return at
}

// fragmentSize is about how much text a text fragment quotes: enough to be unique in its page.
const fragmentSize = 40

// textFragment returns a fragment that scrolls a browser to the best match in one block.
// Browsers match whole words only.
func (m *marker) textFragment(text string) string {
	var lines []string
	for line := range strings.Lines(text) {
		if line = extract.Unwrap(line); line != "" {
			lines = append(lines, line)
		}
	}
	// A match may run across a line break, which a browser shows as a space.
	text = strings.Join(lines, "\n")
	first := m.bestMatch(m.find(text))
	text = strings.ReplaceAll(text, "\n", " ")
	start := strings.LastIndexByte(text[:first.Start], ' ') + 1
	if first.Start-start > fragmentSize {
		start = first.Start
	}
	end := min(len(text), max(first.End, start+fragmentSize))
	if space := strings.IndexByte(text[end:], ' '); space >= 0 && space < fragmentSize {
		end += space
	} else if len(text)-end < fragmentSize {
		end = len(text)
	} else {
		end = first.End
	}
	if end <= start {
		return ""
	}
	return "#:~:text=" + strings.ReplaceAll(strings.ReplaceAll(url.QueryEscape(text[start:end]), "+", "%20"), "-", "%2D")
}
