package export

import (
	"strings"
	"time"

	"websearch/internal/doc"
	"websearch/internal/search"
)

// mailHeader writes who sent a message, to whom and when, and the stored message that it answers.
func (w *writer) mailHeader() {
	sent := ""
	if !w.Mail.Sent.IsZero() {
		sent = w.Mail.Sent.Format(time.RFC1123Z)
	}
	parent := w.Targets[search.Href{Style: doc.Hyper, Text: w.Mail.Parent()}]
	for _, field := range [][2]string{
		{"From", w.Mail.From},
		{"To", strings.Join(w.Mail.To, ", ")},
		{"Cc", strings.Join(w.Mail.Cc, ", ")},
		{"Date", sent},
	} {
		if label, text := field[0], field[1]; text != "" {
			w.paragraph(label + ": " + escape(text, false))
		}
	}
	if parent.URL != "" {
		w.paragraph("In reply to: <" + parent.URL + ">")
	}
}
