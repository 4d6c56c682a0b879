package extract

import (
	"bytes"
	"regexp"
	"strings"
	"sync"
)

// longestTitleLine is the longest first line, in bytes, that is taken for a text file's title.
const longestTitleLine = 120

// Plain reads a text file. Blank lines part its blocks, and a short first line that stands
// alone, or is underlined, is its title.
func Plain(text []byte) *Document {
	doc := &Document{}
	var paragraph []byte
	endParagraph := func() {
		if len(paragraph) == 0 {
			return
		}
		if len(doc.Blocks) == 0 {
			doc.Title = titleLine(paragraph)
		}
		doc.Blocks = appendBlock(doc.Blocks, Block{Kind: Code, Text: strings.TrimSuffix(string(paragraph), "\n")})
		paragraph = paragraph[:0]
	}
	for line := range bytes.Lines(withLineFeeds(text)) {
		start := len(paragraph)
		paragraph = appendText(paragraph, start, withoutColours(line), true)
		paragraph = paragraph[:start+len(bytes.TrimRight(paragraph[start:], " \t\n"))]
		if len(paragraph) == start {
			endParagraph()
		} else {
			paragraph = append(paragraph, '\n')
		}
	}
	endParagraph()
	return doc
}

func titleLine(paragraph []byte) string {
	var title []byte
	for line := range bytes.Lines(paragraph) {
		if !hasWord(line) {
			continue
		}
		if title != nil || len(line) > longestTitleLine {
			return ""
		}
		title = line
	}
	return oneLine(title)
}

// withLineFeeds mends a file whose lines end in a carriage return alone.
func withLineFeeds(text []byte) []byte {
	if bytes.IndexByte(text, '\n') >= 0 {
		return text
	}
	return bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
}

// withoutColours drops the colour codes of a saved log, whose ends would stick to its words.
func withoutColours(line []byte) []byte {
	if bytes.IndexByte(line, '\x1b') < 0 {
		return line
	}
	return colourCode().ReplaceAll(line, nil)
}

var colourCode = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b\[[0-9;:]*[mK]`) })
