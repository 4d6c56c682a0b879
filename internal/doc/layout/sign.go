package layout

import (
	"strings"

	"websearch/internal/doc"
)

// HasSign reports whether a span that begins at a place in a text begins with the ^ or _ that
// stands for its style in plain text.
func HasSign(style doc.Style, text string, at int) bool {
	afterDigit := at > 0 && '0' <= text[at-1] && text[at-1] <= '9'
	return style == doc.Superscript && strings.HasPrefix(text[at:], "^") ||
		style == doc.Subscript && afterDigit && strings.HasPrefix(text[at:], "_")
}
