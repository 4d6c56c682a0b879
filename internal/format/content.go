package format

import (
	"bytes"
	"net/http"
	"strings"
	"unicode"

	"websearch/internal/doc"
	"websearch/internal/fetch"
	"websearch/internal/format/mail"
)

// isInDoubt reports whether a file's start must be seen, given the row that its name leads to or nil.
func isInDoubt(f File, named *row) bool {
	if named == nil {
		return mayBeKnownByContent(f) || mayBeMail(f)
	}
	isBare := named.name == doc.Text && !f.Served && f.ContentType == "" && hasNoType(baseName(f)) // a mailbox may be called News
	return named.confirm != nil || isBare || named.each == nil && mayBeMail(f)
}

// settle returns the row of a file that is in doubt, or nil.
func settle(f File, named *row, start []byte) *row {
	if named != nil && named.confirm != nil && named.confirm(start) {
		return named
	}
	if r := mailRowByContent(start); r != nil && (mayBeMail(f) || hasNoType(baseName(f)) || f.AnyText) {
		if r.name == mailbox && mail.InMaildir(f.Name) { // some programs leave a postmark on what they deliver
			return rowNamed(doc.Message)
		}
		return r
	}
	switch {
	case named != nil && named.confirm == nil:
		return named
	case named != nil || mayBeKnownByContent(f):
		return rowByContent(f, start)
	}
	return nil
}

// rowByContent goes by how a file begins, as a browser does when a server does not say what it is.
func rowByContent(f File, start []byte) *row {
	start = bytes.TrimPrefix(start, []byte("\uFEFF"))
	name, mediaType := baseName(f), fetch.MediaType(http.DetectContentType(start))
	isText := strings.HasPrefix(mediaType, "text/")
	isHTML := mediaType == "text/html" || mediaType == "text/xml" && bytes.Contains(start, []byte("<html")) ||
		isText && isSavedQuery(name) && bytes.Contains(start, []byte("<"))
	switch {
	case isHTML && (mayBePage(name) || f.Served):
		return rowNamed(doc.HTML)
	case !isText && mediaType != "application/octet-stream":
		return rowByMediaType(mediaType)
	case f.AnyText, isText && (isSavedQuery(name) || isProseName(name) || fetch.MediaType(f.ContentType) == "text/plain"):
		return rowNamed(doc.Text)
	case isText && (typesetReader(name, start) != nil || hasNoType(name) && !isProgram(name, start) && readsAsProse(start)):
		return rowNamed(doc.Text)
	}
	return nil
}

// readsAsProse reports whether a fair part of a text is in sentences that are not a program's
// comments. It keeps scripts, settings and keys out of the index.
func readsAsProse(text []byte) bool {
	const (
		sentenceWords = 5 // in a row
		leastShare    = 5 // one word in so many is in a sentence
	)
	commentSigns := "#/;%"
	if bytes.Contains(text, []byte("/*")) { // otherwise a star begins an item
		commentSigns += "*"
	}
	words, inSentences := 0, 0
	for line := range bytes.Lines(text) {
		line = bytes.TrimSpace(line)
		isComment := len(line) > 0 && strings.IndexByte(commentSigns, line[0]) >= 0
		run := 0
		for word := range bytes.FieldsSeq(line) {
			count, isWord := wordsIn(word)
			if words += count; isComment || !isWord {
				run = 0
			} else if run += count; run-count >= sentenceWords {
				inSentences += count
			} else if run >= sentenceWords {
				inSentences += run
			}
		}
	}
	return inSentences > 0 && inSentences*leastShare >= words
}

// wordsIn counts the words in what lies between two spaces, and reports whether it is made of words.
func wordsIn(text []byte) (count int, isWord bool) {
	const lettersPerWord = 2 // in a script that has no spaces
	unspaced, others := 0, 0
	for _, r := range string(bytes.Trim(text, `.,!?()"`)) {
		if doc.RunsOn(r) {
			unspaced++
		} else if !unicode.IsLetter(r) && !unicode.IsMark(r) && r != '\'' && r != '’' {
			others++
		}
	}
	return max(unspaced/lettersPerWord, 1), others <= unspaced
}
