package format

import (
	"bytes"
	"net/http"
	"strings"
	"unicode"

	"websearch/internal/doc"
	"websearch/internal/fetch"
)

// rowByContent goes by how a file begins, as a browser does when a server does not say what it is.
func rowByContent(f File, start []byte) *row {
	start = bytes.TrimPrefix(start, []byte("\uFEFF"))
	name, mediaType := baseName(f), fetch.MediaType(http.DetectContentType(start))
	isText := strings.HasPrefix(mediaType, "text/")
	isHTML := mediaType == "text/html" || mediaType == "text/xml" && bytes.Contains(start, []byte("<html")) ||
		isText && isSavedQuery(name) && bytes.Contains(start, []byte("<"))
	switch {
	case isHTML && (isLikePage(name) || f.Served):
		return rowNamed(doc.HTML)
	case !isText && mediaType != "application/octet-stream":
		return rowByMediaType(mediaType)
	case f.AnyText, isText && (f.Served || isSavedQuery(name) || isProseName(name)):
		return rowNamed(doc.Text)
	case isText && !strings.Contains(name, ".") && readsAsProse(start):
		return rowNamed(doc.Text)
	}
	return nil
}

// readsAsProse reports whether a fair part of a text is in sentences that are not a program's
// comments. It keeps scripts, settings and keys out of the index.
func readsAsProse(text []byte) bool {
	const (
		sentenceWords = 5  // in a row
		leastWords    = 20 // in sentences
		leastShare    = 5  // one word in so many is in a sentence
	)
	if bytes.HasPrefix(text, []byte("#!")) {
		return false
	}
	words, inSentences := 0, 0
	for line := range bytes.Lines(text) {
		line = bytes.TrimSpace(line)
		isComment := len(line) > 0 && strings.IndexByte("#/*;%", line[0]) >= 0
		run := 0
		for word := range bytes.FieldsSeq(line) {
			words, run = words+1, run+1
			if isComment || bytes.ContainsFunc(bytes.TrimRight(word, ".,"), func(r rune) bool { return !unicode.IsLetter(r) }) {
				run = 0
			}
			if run == sentenceWords {
				inSentences += sentenceWords
			} else if run > sentenceWords {
				inSentences++
			}
		}
	}
	return inSentences >= leastWords && inSentences*leastShare >= words
}
