package export

import (
	"bytes"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"websearch/internal/doc"
	"websearch/internal/doc/layout"
	"websearch/internal/search"
	"websearch/internal/weburl"
)

// A mark is a style as it is written.
type mark struct {
	style   doc.Style
	address string // of a link or a picture
}

// A run is text that has the same styles all through.
type run struct {
	text  string
	marks []mark // the outermost first
	code  bool   // which is always innermost, as Markdown's code can hold no other style
}

// joined returns the pieces of a block as one.
func (w *writer) joined(from, to int) doc.Block {
	whole := w.Blocks[from]
	whole.Spans = nil
	var text strings.Builder
	for _, piece := range w.Blocks[from:to] {
		for _, span := range piece.Spans {
			span.Start, span.End = span.Start+int32(text.Len()), span.End+int32(text.Len())
			whole.Spans = append(whole.Spans, span)
		}
		text.WriteString(piece.Text)
	}
	whole.Text = text.String()
	return whole
}

// inline returns the pieces of a block as styled text, in which "\n" is still a line break.
func (w *writer) inline(from, to int) string {
	block := w.joined(from, to)
	var style run
	switch {
	case block.Kind == doc.Code:
		style.code = true
	case (block.Kind == doc.Term || block.Kind == doc.Caption) && !slices.ContainsFunc(block.Spans, isStyled):
		style.marks = []mark{{style: doc.Strong}}
	}
	c := cutter{writer: w, text: block.Text, spans: block.Spans}
	c.cutUpTo(len(block.Text), style)
	return writeRuns(c.runs, 0)
}

func isStyled(span doc.Span) bool { return span.Style != doc.Label }

// A cutter cuts a block's text into runs.
type cutter struct {
	*writer
	text  string
	spans []doc.Span // those not yet begun
	at    int
	runs  []run
}

func (c *cutter) cutUpTo(end int, style run) {
	for len(c.spans) > 0 && int(c.spans[0].Start) < end {
		span := c.spans[0]
		c.spans = c.spans[1:]
		c.add(int(span.Start), style)
		if layout.HasSign(span.Style, c.text, c.at) {
			c.at++
		}
		c.cutUpTo(min(int(span.End), end), c.with(style, span))
	}
	c.add(end, style)
}

func (c *cutter) add(end int, style run) {
	if c.at < end {
		style.text, c.at = c.text[c.at:end], end
		c.runs = append(c.runs, style)
	}
}

// with adds a span's style to those around it, unless that would say nothing.
func (c *cutter) with(style run, span doc.Span) run {
	m := mark{style: span.Style}
	if span.Style.IsLink() {
		m = mark{doc.Hyper, c.address(span)}
	} else if span.Style == doc.Image {
		m.address = c.pictureAddress(span)
	}
	switch {
	case m.style == doc.Label, m.style == doc.Embed: // the label is text, and the embedded note a link
	case slices.ContainsFunc(style.marks, func(outer mark) bool { return outer.style == m.style || outer.style == doc.Image }):
	case m.style == doc.Hyper && m.address == "":
	case m.style == doc.InlineCode:
		style.code = true
	default:
		style.marks = append(slices.Clip(style.marks), m)
	}
	return style
}

// address returns where a link leads. It is "" for one that leads nowhere, or to a scheme that
// could run something.
func (w *writer) address(span doc.Span) string {
	target := w.Targets[search.Href{Style: span.Style, Text: span.Href}]
	scheme, _, _ := strings.Cut(strings.ToLower(target.URL), ":")
	switch {
	case !slices.Contains([]string{"http", "https", "file", "ftp", "mailto", "tel"}, scheme):
		return ""
	case target.Fragment == "":
		return escapeAddress(target.URL)
	case target.URL == w.URL && span.Style == doc.Hyper && !w.anchors[target.Fragment] && !strings.HasPrefix(target.Fragment, "page="):
		return "" // some pages link each heading back to a menu, which is not stored
	}
	return escapeAddress(target.URL + "#" + (&url.URL{Fragment: target.Fragment}).EscapedFragment())
}

// pictureAddress returns the file of a note's own picture. One on another host is left out, since
// whatever shows the Markdown would request it.
func (w *writer) pictureAddress(span doc.Span) string {
	if span.Href == "" {
		return ""
	}
	address := w.Targets[search.Href{Style: span.Style, Text: span.Href}].URL
	if address == "" {
		address, _ = weburl.NewBase(w.URL, "").Resolve(span.Href)
	}
	if !strings.HasPrefix(address, "file:///") {
		return ""
	}
	return escapeAddress(address)
}

// writeRuns writes runs that share their first depth marks, without those.
func writeRuns(runs []run, depth int) string {
	var out bytes.Buffer
	for len(runs) > 0 {
		first, length := runs[0], 1
		for length < len(runs) && goTogether(first, runs[length], depth) {
			length++
		}
		group := runs[:length]
		runs = runs[length:]
		if len(first.marks) == depth {
			writeText(&out, group)
			continue
		}
		after := ' ' // or some markup, which serves as well
		if len(runs) > 0 && len(runs[0].marks) == depth && !runs[0].code {
			after = firstRune(runs[0].text)
		}
		writeMarked(&out, first.marks[depth], writeRuns(group, depth+1), after)
	}
	return out.String()
}

func goTogether(a, b run, depth int) bool {
	if len(a.marks) == depth || len(b.marks) == depth {
		return len(a.marks) == len(b.marks) && a.code == b.code
	}
	return a.marks[depth] == b.marks[depth]
}

// writeText writes runs that have the same styles.
func writeText(out *bytes.Buffer, runs []run) {
	var text strings.Builder
	for _, r := range runs {
		text.WriteString(r.text)
	}
	inBrackets := slices.ContainsFunc(runs[0].marks, func(m mark) bool { return m.style == doc.Hyper || m.style == doc.Image })
	if !runs[0].code {
		out.WriteString(escape(text.String(), inBrackets))
		return
	}
	for line := range strings.Lines(text.String()) {
		code := strings.TrimRightFunc(line, unicode.IsSpace)
		if inBrackets && strings.Contains(code, "]:") { // even in backticks, this would define a link
			out.WriteString("<code>" + escape(code, true) + "</code>")
		} else if code != "" {
			ticks, pad := strings.Repeat("`", mostBackticks(code)+1), ""
			if code[0] == '`' || code[len(code)-1] == '`' {
				pad = " "
			}
			out.WriteString(ticks + pad + code + pad + ticks)
		}
		out.WriteString(line[len(code):])
	}
}

// writeMarked writes Markdown inside a mark. Spaces at its ends stay outside.
func writeMarked(out *bytes.Buffer, m mark, text string, after rune) {
	inner := strings.TrimSpace(text)
	if inner == "" {
		out.WriteString(text)
		return
	}
	lead, trail, _ := strings.Cut(text, inner)
	out.WriteString(lead)
	before := ' '
	if out.Len() > 0 {
		before, _ = utf8.DecodeLastRune(out.Bytes())
	}
	if trail != "" {
		after = ' '
	}
	tag, sign := markup(m.style)
	switch {
	case m.style == doc.Hyper:
		if before == '!' { // which would make it an image
			out.Truncate(out.Len() - 1)
			out.WriteString(`\!`)
		}
		out.WriteString("[" + inner + "](" + m.address + ")")
	case m.style == doc.Image:
		out.WriteString("![" + inner + "](" + m.address + ")")
	case sign != "" && canStandBetween(before, firstRune(inner)) && canStandBetween(after, lastRune(inner)):
		out.WriteString(sign + inner + sign)
	default:
		out.WriteString("<" + tag + ">" + inner + "</" + tag + ">")
	}
	out.WriteString(trail)
}

// markup returns a style's element in HTML, and its sign in Markdown if it has one.
func markup(style doc.Style) (tag, sign string) {
	switch style {
	case doc.Emphasis:
		return "em", "*"
	case doc.Strong:
		return "strong", "**"
	case doc.Struck:
		return "del", "~~"
	case doc.Superscript:
		return "sup", ""
	}
	return "sub", ""
}

// canStandBetween reports whether a sign such as * surely begins or ends a style, between a
// character outside that and one inside.
func canStandBetween(outside, inside rune) bool {
	if strings.ContainsRune("*~", outside) || strings.ContainsRune("*~", inside) {
		return false
	}
	return isAlphanumeric(inside) || unicode.IsSpace(outside) || unicode.IsPunct(outside)
}
