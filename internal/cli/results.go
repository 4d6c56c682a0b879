package cli

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/term"
	"golang.org/x/text/width"

	"websearch/internal/printable"
	"websearch/internal/search"
	"websearch/internal/walk"
)

// The parameters of a terminal's "select graphic rendition".
const (
	bold      = "1"
	faint     = "2"
	blue      = "1;34"
	green     = "32"
	highlight = "1;33"
)

// widestText keeps snippets easy to read in a wide window.
const widestText = 100

// style is what the output can show beside plain text.
type style struct {
	colour  bool // and clickable links
	columns int  // 0 for no wrapping
}

func understandsEscapes(out io.Writer) bool {
	return isTerminalStream(out) && os.Getenv("TERM") != "dumb" && enableEscapes(out)
}

func styleOf(out io.Writer) style {
	s := style{colour: os.Getenv("NO_COLOR") == "" && understandsEscapes(out)}
	if file, ok := out.(*os.File); ok {
		columns, _, _ := term.GetSize(int(file.Fd())) // 0 when it is not a terminal
		s.columns = min(max(columns, 0), widestText)
	}
	return s
}

// inert keeps a page's text from acting on a terminal, or from reversing the rest of its line.
func inert(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Bidi_Control, r) {
			return -1
		}
		return r
	}, printable.String(text))
}

// paint makes text safe to print, and colours it.
func (s style) paint(colour, text string) string {
	if text = inert(text); !s.colour || text == "" {
		return text
	}
	return "\x1b[" + colour + "m" + text + "\x1b[0m"
}

func (s style) link(url, painted string) string {
	if !s.colour {
		return painted
	}
	return "\x1b]8;;" + printable.String(url) + "\x1b\\" + painted + "\x1b]8;;\x1b\\"
}

func printQueryHeading(out io.Writer, text string) {
	fmt.Fprintf(out, "%s\n", styleOf(out).paint(bold, "> "+text))
}

// remarks returns the lines that come before the results.
func (s style) remarks(response *search.Response) string {
	var text strings.Builder
	for _, word := range response.Missing {
		fmt.Fprintf(&text, "%s \"%s\".\n", response.Absence(word), s.paint(bold, word))
	}
	if response.Searched != "" {
		fmt.Fprintf(&text, "Searched for: %s\n", s.paint(bold, response.Searched))
	}
	if response.Suggestion != "" {
		fmt.Fprintf(&text, "Did you mean: %s\n", s.paint(bold, response.Suggestion))
	}
	for _, note := range response.Notes {
		fmt.Fprintln(&text, s.paint(faint, note))
	}
	return text.String()
}

// printResponse numbers the results from offset+1.
func printResponse(out io.Writer, response *search.Response, offset int) error {
	s := styleOf(out)
	var text strings.Builder
	text.WriteString(s.remarks(response))
	if len(response.Results) == 0 {
		text.WriteString("No results.\n")
	} else if text.Len() > 0 {
		text.WriteByte('\n')
	}
	for i, result := range response.Results {
		number := fmt.Sprintf("%d. ", offset+i+1)
		indent := strings.Repeat(" ", len(number))
		text.WriteString(number + s.link(result.Link, s.paint(blue, result.Title)))
		if result.Section != "" && !slices.Contains(walk.TitleParts(result.Title), result.Section) && result.Section != result.Title {
			text.WriteString(" › " + s.paint(bold, result.Section))
		}
		fmt.Fprintf(&text, "\n%s%s\n", indent, s.link(result.Link, s.paint(green, result.Link)))
		for start := 0; start < len(result.Snippet); {
			end := lineEnd(result.Snippet, start, s.columns-len(indent))
			fmt.Fprintf(&text, "%s%s\n", indent, s.marked(result, start, end))
			start = len(result.Snippet) - len(strings.TrimLeft(result.Snippet[end:], " "))
		}
		if details := response.Details(result); details != "" {
			fmt.Fprintf(&text, "%s%s\n", indent, s.paint(faint, "("+details+")"))
		}
		for _, section := range result.Sections {
			fmt.Fprintf(&text, "%s› %s %s\n", indent, s.paint(bold, section.Label(result.Type)), s.link(section.Link, s.paint(green, section.Link)))
		}
		if alsoAt := result.AlsoAt(); alsoAt != "" {
			fmt.Fprintf(&text, "%s%s\n", indent, s.paint(faint, alsoAt))
		}
		text.WriteByte('\n')
	}
	_, err := io.WriteString(out, text.String())
	return err
}

// marked returns part of a snippet with its matches highlighted.
func (s style) marked(result search.Result, start, end int) string {
	var text strings.Builder
	for _, mark := range result.Marks {
		if from, to := max(mark.Start, start), min(mark.End, end); from < to {
			text.WriteString(inert(result.Snippet[start:from]) + s.paint(highlight, result.Snippet[from:to]))
			start = to
		}
	}
	return text.String() + inert(result.Snippet[start:end])
}

// lineEnd returns where to break the line of text that begins at start.
func lineEnd(text string, start, columns int) int {
	const narrowest = 20
	if columns < narrowest {
		return len(text)
	}
	used, lastBreak := 0, start
	for i, r := range text[start:] {
		kind := width.LookupRune(r).Kind()
		wide := kind == width.EastAsianWide || kind == width.EastAsianFullwidth
		if r == ' ' || wide {
			lastBreak = start + i
		}
		if used++; wide {
			used++
		}
		if used > columns && lastBreak > start {
			return lastBreak
		}
	}
	return len(text)
}
