package notebook

import (
	"context"
	"strings"

	"websearch/internal/decode"
	"websearch/internal/doc"
	"websearch/internal/format/html"
)

// How much is kept of a cell's outputs. The rest of a long one is a log or a table of numbers.
const (
	outputLines = 40
	outputBytes = 4 << 10
)

// longestWord is the longest run of letters and digits that is not taken for encoded data.
const longestWord = 200

type output struct {
	Text lines // of a stream
	Data struct {
		Markdown lines   `json:"text/markdown"`
		HTML     lines   `json:"text/html"`
		LaTeX    lines   `json:"text/latex"`
		Plain    lines   `json:"text/plain"`
		PNG      present `json:"image/png"`
		JPEG     present `json:"image/jpeg"`
		SVG      present `json:"image/svg+xml"`
	}
	Error   lines `json:"ename"`
	Message lines `json:"evalue"`
}

func (o output) text(ctx context.Context) string {
	// A plain form of several lines is a table or a report, and one of a single line only names an object.
	if o.Data.HTML != "" && o.Data.Markdown == "" && !strings.Contains(strings.TrimSpace(string(o.Data.Plain)), "\n") {
		if text := htmlText(ctx, o.Data.HTML); text != "" {
			return text
		}
	}
	switch data := o.Data; {
	case o.Error != "":
		return string(o.Error + ": " + o.Message)
	case bool(data.PNG || data.JPEG || data.SVG): // its text is like <Figure size 640x480>
		return ""
	case data.Markdown != "":
		return string(data.Markdown)
	case isPlaceholder(string(data.Plain)):
		return string(data.LaTeX)
	}
	return string(o.Text + o.Data.Plain)
}

// htmlText returns what a piece of HTML shows, with a line for each block or row.
func htmlText(ctx context.Context, markup lines) string {
	d, err := html.Read(ctx, []byte(markup))
	if err != nil {
		return "" // the context has ended, which the caller sees too
	}
	var text strings.Builder
	for i, block := range d.Blocks {
		switch {
		case i == 0, block.Continued:
		case len(block.Opens) > 0 && (block.Opens[0].Shape == doc.Cell || block.Opens[0].Shape == doc.HeaderCell):
			text.WriteString(" | ")
		default:
			text.WriteString("\n")
		}
		text.WriteString(block.Text)
	}
	return text.String()
}

// isPlaceholder reports whether a result is only Python's name for an object.
func isPlaceholder(text string) bool {
	text = strings.Trim(text, "[]")
	return strings.HasPrefix(text, "<") && (strings.HasSuffix(text, " object>") || strings.Contains(text, " at 0x"))
}

// shortOutputs returns the start of what a cell printed, as a terminal would have left it.
func (c cell) shortOutputs(ctx context.Context) string {
	var kept strings.Builder
	count := 0
	for _, o := range c.Outputs {
		for line := range strings.Lines(o.text(ctx)) {
			line = strings.TrimRight(line, "\r\n")
			line = line[strings.LastIndexByte(line, '\r')+1:] // a progress bar writes over itself
			line = withoutEncoded(string(decode.WithoutColours([]byte(line))))
			if room := outputBytes - kept.Len(); count == outputLines || len(line) > room {
				if count < outputLines && room > 0 {
					kept.WriteString(line[:strings.LastIndexByte(line[:room], ' ')+1])
				}
				return kept.String() + "…"
			}
			kept.WriteString(line + "\n")
			count++
		}
	}
	return kept.String()
}

// withoutEncoded drops long runs of base64, as in a picture that was printed or pasted into code.
func withoutEncoded(text string) string {
	var plain strings.Builder
	start := 0
	for i := range len(text) + 1 {
		if i < len(text) && isBase64(text[i]) {
			continue
		}
		if i-start > longestWord {
			plain.WriteString("…")
			start = i
		}
		plain.WriteString(text[start:min(i+1, len(text))])
		start = i + 1
	}
	return plain.String()
}

func isBase64(c byte) bool {
	return c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9' || c == '+' || c == '/'
}
