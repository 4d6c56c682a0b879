package doc

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"
)

// IsPlaceholderTitle reports whether a program, and not the author, filled in a declared title. A
// program writes a file's name, its own name, or a noun and a counter in the user's language. Such a
// title counts only if the text that the document opens with says it too, as with "Apollo11".
func IsPlaceholderTitle(title, opening string) bool {
	title = strings.ToLower(Line(title))
	if !HasWord(title) {
		return true
	}
	if !isFileName(title) && !namesProgram(title) && !isCounted(title) && !isNameless(title) {
		return false
	}
	return !strings.Contains(strings.ToLower(Line(opening)), title)
}

// Opening returns the text of the first blocks, up to about a page of it.
func Opening(blocks []Block) string {
	const page = 4 << 10
	var text strings.Builder
	for i := 0; i < len(blocks) && text.Len() < page; i++ {
		text.WriteString(blocks[i].Text + " ")
	}
	return text.String()
}

func isFileName(title string) bool {
	const extensions = ".doc .docx .odt .rtf .txt .dvi .tex .ps .pdf .indd .qxd .qxp .ppt .pptx .odp .xls .xlsx .ods .htm .html"
	return slices.Contains(strings.Fields(extensions), path.Ext(title))
}

// namesProgram takes "Présentation PowerPoint" and "Microsoft Word - draft".
func namesProgram(title string) bool {
	const mostWords = 4 // "Presentazione standard di PowerPoint"
	program, _, printed := strings.Cut(title, " - ")
	if printed && strings.HasPrefix(program, "microsoft ") && len(strings.Fields(program)) <= 3 {
		return true
	}
	return strings.Contains(title, "powerpoint") && len(strings.Fields(title)) <= mostWords
}

// isCounted takes "Folie 1", "幻灯片 1" and "Dokument12", but not "Lecture 3", "Budget2024" or "Q3".
func isCounted(title string) bool {
	const mostDigits, mostWords, shortestNoun = 2, 2, 3 // in bytes, so one Han character will do
	noun := strings.TrimRight(title, "0123456789")
	counter := title[len(noun):]
	if counter == "" || len(counter) > mostDigits || len(noun) < shortestNoun || strings.ContainsAny(noun, "0123456789") {
		return false
	}
	words := len(strings.Fields(noun))
	if last, _ := utf8.DecodeLastRuneInString(noun); isWordy(last) {
		return words == 1
	}
	return counter == "1" && words <= mostWords
}

// isNameless takes what libraries write, in English whatever the user's language, for no title.
func isNameless(title string) bool {
	switch strings.Trim(title, "0123456789-_() ") {
	case "untitled", "untitled document", "document", "word document", "unknown", "anonymous", "about:blank":
		return true
	}
	return false
}
