package extract

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"websearch/internal/analyze"
)

// longBlock is about the most that one block holds, in bytes, so that a snippet never has to
// read far for its match.
const longBlock = 1024

// appendText adds raw to text[start:] as a browser would show it: white space is collapsed
// unless keepSpacing is set, and invisible hints such as soft hyphens are dropped. Control
// characters become spaces, so stored text is safe to print.
func appendText(text []byte, start int, raw []byte, keepSpacing bool) []byte {
	for i := 0; i < len(raw); {
		run := i
		for run < len(raw) && raw[run] > ' ' && raw[run] < 0x7f {
			run++
			if run+1 < len(raw) && raw[run] == ' ' && raw[run+1] > ' ' {
				run++
			}
		}
		if run > i {
			text = append(text, raw[i:run]...)
			i = run
			continue
		}
		r, size := rune(raw[i]), 1
		if r >= utf8.RuneSelf {
			r, size = utf8.DecodeRune(raw[i:])
		}
		i += size
		switch {
		case r == '\r' && i < len(raw) && raw[i] == '\n':
		case r == 0, r == '\u00ad', r == '\u200b', r == '\u2060', r == '\ufeff':
		case keepSpacing && (r == '\n' || r == '\t' || r == ' '):
			text = append(text, byte(r))
		case r == '\n' && endsUnspaced(text[start:]):
			text = append(bytes.TrimSuffix(text, []byte(" ")), '\n')
		case r <= '\u00a0' || unicode.IsSpace(r):
			if last := len(text) - 1; last >= start && text[last] != ' ' && text[last] != '\n' {
				text = append(text, ' ')
			}
		default:
			text = utf8.AppendRune(text, r)
		}
	}
	return text
}

// endsUnspaced reports whether a line break after text may fall inside a word, as in Japanese.
// Such a break is kept, to tell it from a space.
func endsUnspaced(text []byte) bool {
	last, _ := utf8.DecodeLastRune(bytes.TrimSuffix(text, []byte(" ")))
	return analyze.RunsOn(last)
}

// Unwrap returns a block's text on one line, with single spaces between its words.
func Unwrap(text string) string {
	if strings.IndexByte(text, '\n') < 0 && strings.IndexByte(text, '\t') < 0 && !strings.Contains(text, "  ") {
		return strings.Trim(text, " ") // as nearly every block is
	}
	var line strings.Builder
	line.Grow(len(text))
	for part := range strings.Lines(text) {
		first := true
		for word := range strings.FieldsSeq(part) {
			if line.Len() > 0 && (!first || !runTogether(line.String(), word)) {
				line.WriteByte(' ')
			}
			line.WriteString(word)
			first = false
		}
	}
	return line.String()
}

func runTogether(before, after string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	return analyze.RunsOn(last) && analyze.RunsOn(next)
}

// oneLine returns raw as a single trimmed line.
func oneLine(raw []byte) string {
	return Unwrap(string(appendText(nil, 0, raw, false)))
}

// appendBlock adds block to blocks, in several pieces if it is long.
func appendBlock(blocks []Block, block Block) []Block {
	for len(block.Text) > 2*longBlock {
		cut := cutPoint(block.Text)
		piece := block
		piece.Text = block.Text[:cut]
		blocks = append(blocks, piece)
		block.Text, block.ID, block.Continued = block.Text[cut:], "", true
		if block.Kind == Heading || block.Kind == Term {
			block.Kind = Prose // an unclosed heading must not make a whole page important
		}
	}
	return append(blocks, block)
}

// cutPoint finds a place between longBlock and twice that where no word is broken. Text with no
// such place, like a long run of base64, is cut between any two characters.
func cutPoint(text string) int {
	for i := longBlock; i < 2*longBlock-1; i++ {
		switch c := text[i]; {
		case c == ' ' || c == '\n' || c == ',' || c == ';':
			return i + 1
		case c >= 0xe4 && c <= 0xe9: // starts a Han character, which is a word to itself
			return i
		}
	}
	cut := 2*longBlock - 1
	for !utf8.RuneStart(text[cut]) {
		cut--
	}
	return cut
}

func hasWord(text []byte) bool {
	for _, r := range string(text) {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return true
		}
	}
	return false
}
