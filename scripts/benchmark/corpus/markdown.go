package corpus

import (
	"slices"
	"strings"

	"websearch/internal/doc"
)

// appendMarkdown writes a block as a person would in Markdown. Lists are flat, and a table's row
// is one paragraph.
func appendMarkdown(page []byte, block doc.Block) []byte {
	opens := func(shapes ...doc.Shape) bool {
		return slices.ContainsFunc(block.Opens, func(c doc.Container) bool { return slices.Contains(shapes, c.Shape) })
	}
	switch {
	case block.Kind == doc.Heading:
		page = append(page, "\n\n"+strings.Repeat("#", max(int(block.Level), 2))+" "...)
	case block.Kind == doc.Code:
		return append(page, "\n\n~~~~\n"+block.Text+"\n~~~~\n"...)
	case opens(doc.Item):
		page = append(page, "\n\n- "...)
	case opens(doc.Cell, doc.HeaderCell) && !opens(doc.Row):
		page = append(page, " | "...)
	default:
		page = append(page, "\n\n"...)
	}
	return appendStyled(page, block)
}

// appendStyled writes a block's text with its outermost styles. Links within a manual are left
// out, since its pages are cut and renamed. So are those with a query, as Racket has on every name.
func appendStyled(page []byte, block doc.Block) []byte {
	var written int32
	for _, span := range block.Spans {
		before, after := marksOf(span)
		if span.Start < written || before == "" {
			continue
		}
		page = append(appendEscaped(page, block.Text[written:span.Start]), before...)
		if text := block.Text[span.Start:span.End]; span.Style == doc.InlineCode {
			page = append(page, text...)
		} else {
			page = appendEscaped(page, text)
		}
		page, written = append(page, after...), span.End
	}
	return appendEscaped(page, block.Text[written:])
}

func marksOf(span doc.Span) (before, after string) {
	switch {
	case span.Style == doc.InlineCode:
		return "`", "`"
	case span.Style == doc.Emphasis:
		return "*", "*"
	case span.Style == doc.Strong:
		return "**", "**"
	case span.Style == doc.Hyper && strings.HasPrefix(span.Href, "http") && !strings.Contains(span.Href, "?"):
		return "[", "](" + span.Href + ")"
	}
	return "", ""
}

func appendEscaped(page []byte, text string) []byte {
	for i := range len(text) {
		if strings.IndexByte("\\`*[<", text[i]) >= 0 {
			page = append(page, '\\')
		}
		page = append(page, text[i])
	}
	return page
}
