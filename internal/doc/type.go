package doc

import (
	"fmt"
	"strings"
)

// A Type is a kind of file, by the name that follows "type:" in a query.
type Type string

// The types.
const (
	HTML     Type = "html"
	Markdown Type = "markdown"
	Text     Type = "text"
	PDF      Type = "pdf"
	DOCX     Type = "docx"
	ODT      Type = "odt"
	PPTX     Type = "pptx"
	ODP      Type = "odp"
	XLSX     Type = "xlsx"
	ODS      Type = "ods"
	CSV      Type = "csv"
	EPUB     Type = "epub"
	Notebook Type = "notebook"
	Man      Type = "man"
	Message  Type = "mail"
	Zip      Type = "zip"
)

// TypeNamed returns the type that a user means by a word, and whether the word names one.
func TypeNamed(word string) (Type, bool) {
	switch t := Type(strings.ToLower(word)); t {
	case HTML, Markdown, Text, PDF, DOCX, ODT, PPTX, ODP, XLSX, ODS, CSV, EPUB, Notebook, Message, Zip, Man:
		return t, true
	case "htm":
		return HTML, true
	case "md":
		return Markdown, true
	case "tsv":
		return CSV, true
	case "txt":
		return Text, true
	case "email", "eml", "emlx", "mbox":
		return Message, true
	case "ipynb":
		return Notebook, true
	}
	return "", false
}

// Place names a Block's Page as a reader of this type would: "page 3", "slide 3" or "sheet 3".
func (t Type) Place(page int) string {
	unit := "page"
	switch t {
	case PPTX, ODP:
		unit = "slide"
	case XLSX, ODS:
		unit = "sheet"
	}
	return fmt.Sprintf("%s %d", unit, page)
}
