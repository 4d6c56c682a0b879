package office

import (
	"strings"

	"websearch/internal/doc"
)

// sheetNotes gathers the text that a sheet has outside its cells.
type sheetNotes struct {
	prompts []string // shown when a cell is chosen
	margins []string // the headers and footers of its printed pages
}

func (s *sheetNotes) add(w *writer, n *node) {
	keep := func(list *[]string, text string) {
		if doc.HasWord(text) {
			*list = append(*list, unescape(text))
			w.file.Keep(len(text))
		}
	}
	for rule := range n.All("dataValidation") {
		keep(&s.prompts, titled(rule.Attr("promptTitle"), rule.Attr("prompt")))
	}
	if n.Name == "headerFooter" {
		for _, margin := range n.Children {
			code := margin.Text()
			if text := marginText(code); !strings.Contains(code, "&P") || saysMoreThanPage(text) {
				keep(&s.margins, text)
			}
		}
	}
}

func (s *sheetNotes) write(w *writer) {
	for _, prompt := range s.prompts {
		w.aside(func() { w.plain(role{}, prompt) })
	}
	for _, margin := range s.margins {
		w.margin(margin)
	}
}

// marginText takes the codes out of a header such as `&L&"Arial,Bold"&14Draft&RPage &P`.
func marginText(code string) string {
	var text strings.Builder
	for {
		before, rest, _ := strings.Cut(code, "&")
		text.WriteString(before)
		if rest == "" {
			return text.String()
		}
		code = rest[1:]
		switch c := rest[0]; {
		case c == '&':
			text.WriteByte('&')
		case c == '"': // a font
			_, code, _ = strings.Cut(code, `"`)
		case c == 'K': // a colour
			code = code[min(len(code), len("RRGGBB")):]
		case c >= '0' && c <= '9': // a size
			code = strings.TrimLeft(code, "0123456789")
		case c < 'A' || c > 'Z':
			code = rest
		case !strings.ContainsRune("BIUES", rune(c)): // a section or a field, and no change of style
			text.WriteByte(' ')
		}
	}
}

// comments prefers the threads of newer files, which also have each comment in the old form,
// after a notice.
func (b *workbook) comments(p part) {
	threaded := map[string]bool{}
	write := func(text string) { b.aside(func() { b.plain(role{}, text) }) }
	b.file.With(p.related("threadedComment"), func(root *node) {
		for n := range root.All("threadedComment") {
			threaded[n.Attr("ref")] = true
			write(n.Child("text").Text())
		}
	})
	b.file.With(p.related("comments"), func(root *node) {
		for n := range root.All("comment") {
			if !threaded[n.Attr("ref")] {
				write(richText(n.Child("text")))
			}
		}
	})
}
