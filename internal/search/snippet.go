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
	// followingBlocks is how far a snippet looks for more text: past a chapter's table of contents.
	followingBlocks = 100
)

// describe fills in a result's link, section and snippet. read returns a block by its number.
func (m *marker) describe(result *Result, o *outline, read func(int) extract.Block) {
	result.Link = result.URL
	best := m.bestBlock(o)
	matched := best >= 0
	if !matched {
		if best = o.leadBlock(); best < 0 {
			return
		}
	}
	result.Block = best

	var id string
	for i := best; i >= 0 && matched; i-- {
		if o.isHeading(i) {
			heading := read(i)
			result.Section, id = heading.Text, heading.ID
			break
		}
	}
	block := read(best)
	if block.Kind == extract.Term && block.ID != "" {
		id = block.ID // one function among the hundreds under a heading
	}

	text := o.passage(best, read)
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
		result.Link += m.textFragment(strings.Join(strings.Fields(block.Text), " "))
	}
}

// passage returns a block on one line, with the prose after it if it is short. A heading is shown
// above the snippet already, so it is left out if the text under it soon has a match of its own.
func (o *outline) passage(best int, read func(int) extract.Block) string {
	first, end := best, min(len(o.slots), best+followingBlocks)
	for i, prose := best+1, 0; o.isHeading(first) && i < end && prose < 4; i++ {
		if o.isProse(i) && o.hasMatch(i) {
			first = i
		} else if o.isProse(i) {
			prose++
		} else if o.isHeading(i) && o.isOwn(i) && prose > 0 {
			break
		}
	}
	var text strings.Builder
	for i := first; i < end && text.Len() < snippetSize; i++ {
		if i > first && !o.isProse(i) {
			if text.Len() > snippetSize/3 && (!o.isHeading(i) || o.isOwn(i)) {
				break
			}
			continue
		}
		for word := range strings.FieldsSeq(read(i).Text) {
			if text.Len() > 0 {
				text.WriteByte(' ')
			}
			text.WriteString(word)
		}
		if o.isHeading(i) {
			text.WriteString(" ·")
		}
	}
	return strings.TrimSuffix(text.String(), " ·")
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
		if weight := m.weigh(has); weight > bestWeight {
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
	first := m.bestMatch(m.find(text))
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
