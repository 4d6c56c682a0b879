package check

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

// A difference is the first line at which a program's output is wrong.
type difference struct {
	number    int    // from 1
	start     int    // the offset of the line
	column    int    // of its first wrong byte
	want, got string // each with its newline; empty at the end of the output
	what      string // the part that the right line plays
	hint      string

	inWalk  bool   // the line is among the pages, or is the empty one after them
	inTerms bool   // the right line or the program's is a term of page
	page    string // the URL of the latest page before the line
	term    int    // how many of its terms come before the line
}

// compare returns nil if got is right.
func compare(e *expectation, got []byte) *difference {
	if bytes.Equal(e.output, got) {
		return nil
	}
	agreed := e.agreed(got)
	start := bytes.LastIndexByte(got[:agreed], '\n') + 1
	d := &difference{
		number: 1 + bytes.Count(got[:start], []byte("\n")), start: start, column: agreed - start,
		want: firstLine(e.output[start:]), got: firstLine(got[start:]),
	}
	lines := slices.Collect(strings.Lines(string(e.output)))
	// The output is a heading, the pages with their terms, an empty line, and the queries.
	switch i, walkEnd := d.number-1, slices.Index(lines, "\n"); {
	case i == len(lines):
		d.what = "the end of the output"
	case i == 0:
		d.what = "the opening line"
	case i <= walkEnd:
		d.explainWalk(lines[1:walkEnd], i-1)
	default:
		d.explainQuery()
	}
	if d.got != "" && withoutSpace(d.want) == withoutSpace(d.got) {
		d.hint = "The two differ only in white space."
		if _, echo, ok := strings.Cut(d.want, "Query is "); ok && !strings.Contains(d.got, strings.TrimSpace(echo)) {
			d.hint += " A query is echoed untrimmed, with a space for each tab or other white space."
		}
	}
	return d
}

func withoutSpace(line string) string { return strings.Join(strings.Fields(line), "") }

func firstLine(text []byte) string {
	for line := range bytes.Lines(text) {
		return string(line)
	}
	return ""
}

func isTerm(line string) bool { return strings.HasPrefix(line, "\t") }

// explainWalk describes line i of the pages, or the empty line after them.
func (d *difference) explainWalk(lines []string, i int) {
	pages, first := 0, 0 // lines[first] is the URL of the latest page before line i
	for at, line := range lines[:i] {
		if !isTerm(line) {
			pages, first = pages+1, at
		}
	}
	d.inWalk = true
	if pages > 0 {
		d.inTerms = isTerm(d.want) || isTerm(d.got)
		d.page, d.term = strings.TrimSpace(lines[first]), i-first-1
	}
	if isTerm(d.want) {
		end := i
		for end < len(lines) && isTerm(lines[end]) {
			end++
		}
		d.what = fmt.Sprintf("a term, number %d of %d on %s", i-first, end-first-1, clip(d.page))
		switch {
		case isTerm(d.got) || d.got == "":
		case end == i+1:
			d.hint = "The page's last term is missing."
		default:
			d.hint = "The page's terms stop here, too early."
		}
		return
	}
	d.what = fmt.Sprintf("a URL, page %d of the walk", pages+1)
	if i == len(lines) {
		d.what = "the empty line that ends the walk"
	}
	switch {
	case isTerm(d.got) && pages > 0:
		d.hint = fmt.Sprintf("%s has no more terms.", clip(d.page))
	case d.got == "\n":
		d.hint = "The program's walk ended too early."
	case slices.Contains(lines[:i], d.got):
		d.hint = "That page has been printed already. Meeting it again uses up a hop, and prints nothing."
	case strings.HasPrefix(d.got, "http") && i == len(lines):
		d.hint = "The program's walk goes on, or it took another link."
	case strings.HasPrefix(d.got, "http"):
		d.hint = "The program went to another page. Compare its draws and its counts of links with the trace."
	}
}

// explainQuery tells the lines of an answer apart by the original's format, which is fixed.
func (d *difference) explainQuery() {
	url, score, isResult := strings.Cut(d.want, " (score: ")
	gotURL, gotScore, gotResult := strings.Cut(d.got, " (score: ")
	switch {
	case isResult:
		d.what = "a score"
		if gotResult && gotURL != url && gotScore == score {
			d.hint = "Another page with the same score is in this place. A tie goes to the page that was indexed first."
		} else if gotResult && gotURL != url {
			d.hint = "Another page is in this place."
		}
	case strings.HasPrefix(d.want, "IDF("):
		d.what = "an IDF"
	case d.want == "\n":
		d.what = "the empty line that ends an answer"
		if gotResult {
			d.hint = "At most three pages are listed, and only those that score above zero."
		}
	case strings.HasSuffix(d.want, ":\n") || strings.HasPrefix(d.want, "IDF "):
		d.what = "a heading of an answer"
	default:
		d.what = "the prompt and its reply"
	}
}
