package passage

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"websearch/internal/doc"
	"websearch/internal/weburl"
)

// What speaks for a block that has a quotation's letters, from the least to the most.
const (
	hasLetters = 1 << iota
	isContent
	hasSameCase
	hasWholeWords
	hasNothingElse // a quotation is short only when its block is
	hasContext
)

// textDirective begins a fragment that quotes a page.
const textDirective = "#:~:text="

// A quotation is the words of a text fragment, which is text=[before-,]start[,end][,-after].
type quotation struct {
	before, text, after string
	source              string // the part of its block that it was made from
}

func parseQuotation(fragment string) (q quotation) {
	_, directive, _ := strings.Cut(fragment, ":~:")
	directive, _, _ = strings.Cut(directive, "&")
	directive, isText := strings.CutPrefix(directive, "text=")
	if !isText {
		return q
	}
	terms := strings.Split(directive, ",")
	if text, ok := strings.CutSuffix(terms[0], "-"); ok && len(terms) > 1 {
		q.before, terms = weburl.Unescape(text), terms[1:]
	}
	if text, ok := strings.CutPrefix(terms[len(terms)-1], "-"); ok && len(terms) == 2 {
		q.after = weburl.Unescape(text)
	}
	q.text = weburl.Unescape(terms[0])
	return q
}

// String returns the quotation as a fragment, with its "#".
func (q quotation) String() string {
	fragment := textDirective
	if q.before != "" {
		fragment += escape(q.before) + "-,"
	}
	fragment += escape(q.text)
	if q.after != "" {
		fragment += ",-" + escape(q.after)
	}
	return fragment
}

// inContext returns all of its words, squeezed.
func (q quotation) inContext() []byte {
	words := make([]byte, 0, len(q.before)+len(q.text)+len(q.after))
	return appendSqueezed(appendSqueezed(appendSqueezed(words, q.before), q.text), q.after)
}

// hasContextAt reports whether a block has the quotation with its context, which may be in the blocks beside it.
func (q quotation) hasContextAt(blocks []doc.Block, i int) bool {
	text := squeezed(blocks[i].Text)
	if before := squeezed(q.before); i > 0 && strings.HasSuffix(squeezed(blocks[i-1].Text), before) {
		text = before + text
	}
	if after := squeezed(q.after); i+1 < len(blocks) && strings.HasPrefix(squeezed(blocks[i+1].Text), after) {
		text += after
	}
	return strings.Contains(text, string(q.inContext()))
}

// Find returns the block that a text fragment quotes, or -1.
func Find(blocks []doc.Block, fragment string) int {
	q := parseQuotation(fragment)
	start, wanted := q.text, squeezed(q.text)
	if wanted == "" {
		return -1
	}
	best, bestScore := -1, 0
	for i := range blocks {
		text := squeezed(blocks[i].Text)
		if !strings.Contains(text, wanted) {
			continue
		}
		score := hasLetters
		for merit, has := range map[int]bool{
			isContent:      blocks[i].Role == doc.Content,
			hasSameCase:    strings.Contains(blocks[i].Text, start),
			hasWholeWords:  containsWords(strings.ToLower(blocks[i].Text), strings.ToLower(start)),
			hasNothingElse: text == wanted,
			hasContext:     q.hasContextAt(blocks, i),
		} {
			if has {
				score += merit
			}
		}
		if score > bestScore {
			best, bestScore = i, score
		}
	}
	return best
}

// squeezed drops all in which a browser's text may differ from ours: case, spaces, and the signs
// of raised and lowered text.
func squeezed(text string) string { return string(appendSqueezed(make([]byte, 0, len(text)), text)) }

// squeezedASCII has what each ASCII character becomes, or 0 if it is dropped.
var squeezedASCII = func() (table [utf8.RuneSelf]byte) {
	for c := '!'; c < utf8.RuneSelf; c++ {
		table[c] = byte(unicode.ToLower(c))
	}
	table['^'], table['_'] = 0, 0
	return table
}()

func appendSqueezed[T string | []byte](out []byte, text T) []byte {
	for len(text) > 0 {
		// A branch for each space would be guessed wrong at every word.
		out = slices.Grow(out, len(text))
		room, size, i := out[:cap(out)], len(out), 0
		for ; i < len(text) && text[i] < utf8.RuneSelf; i++ {
			c := squeezedASCII[text[i]]
			room[size] = c
			size += (int(c) + math.MaxUint8) >> 8
		}
		r, width := utf8.DecodeRuneInString(string(text[i:min(i+utf8.UTFMax, len(text))]))
		out, text = room[:size], text[i+width:]
		if width > 0 && !unicode.IsSpace(r) {
			out = utf8.AppendRune(out, unicode.ToLower(r))
		}
	}
	return out
}

// containsWords reports whether words stand in a text with no letter or digit on either side.
func containsWords(text, words string) bool {
	for {
		before, after, found := strings.Cut(text, words)
		if !found {
			return false
		}
		last, _ := utf8.DecodeLastRuneInString(before)
		next, _ := utf8.DecodeRuneInString(after)
		if !isAlphanumeric(last) && !isAlphanumeric(next) {
			return true
		}
		_, size := utf8.DecodeRuneInString(words)
		text = text[len(before)+size:]
	}
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
