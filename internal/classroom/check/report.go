package check

import (
	"bytes"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"websearch/internal/printable"
)

// The most that a report shows.
const (
	shownLines = 16  // of each list
	shownWidth = 200 // bytes of a line
	pieceWidth = 80  // bytes of a page
)

// A failure is a case that a program got wrong.
type failure struct {
	of   *Case
	want *expectation
	got  *outcome
}

// result says what went wrong and how to see it again. In full, its report also says what led there.
func (f *failure) result(inFull bool, replay string) Result {
	result := Result{Name: f.of.Name, Status: failed, Reason: "its output is right"}
	d := compare(f.want, f.got.output)
	if d != nil {
		result.Line, result.Reason = d.number, fmt.Sprintf("line %d differs: %s", d.number, d.what)
	}
	if f.got.fault != "" {
		result.Reason = f.got.fault + "; " + result.Reason
	}
	var report strings.Builder
	fmt.Fprintf(&report, "FAIL %s\n", visible(f.of.Name+": "+result.Reason))
	if inFull {
		f.explain(&report, d)
	}
	field(&report, "replay", replay)
	if inFull {
		fmt.Fprintln(&report)
	}
	result.Report = report.String()
	return result
}

func (f *failure) explain(out io.Writer, d *difference) {
	if d != nil {
		cause := f.findCause(d)
		field(out, "expected", quote(d.want, d.column))
		field(out, "from", cause.wantFrom)
		field(out, "got", quote(d.got, d.column))
		field(out, "from", cause.gotFrom)
		field(out, "note", f.notes(d, cause)...)
		field(out, "links", cause.links...)
		field(out, "trace", excerpt(f.want.traceBefore(f.reached(d)))...)
	}
	if f.got.fault != "" && f.got.lastRequest != "" {
		field(out, "last URL", excerpt([]string{f.got.lastRequest})...)
	}
	if len(f.got.errors) == 0 {
		field(out, "stderr", "(empty)")
	}
	field(out, "stderr", excerpt(slices.Collect(strings.Lines(string(f.got.errors))))...)
	field(out, "case", fmt.Sprintf("MAXPAGES %d, SEED %s, in the dialect %s", f.of.maxPages, f.of.seed, f.want.dialect))
}

// A cause is what the pages show about a difference.
type cause struct {
	wantFrom, gotFrom string // the piece of the page that each line comes from
	links, notes      []string
}

// findCause returns nothing if the engine cannot speak for the right line, or the program was cut off.
func (f *failure) findCause(d *difference) cause {
	switch {
	case f.isCutOff() || d.start+len(d.want) > f.want.explained:
		return cause{}
	case d.inTerms:
		return f.termCause(d)
	case d.inWalk && d.got != "" && len(strings.Fields(d.got)) <= 1:
		return f.walkCause(d)
	}
	return cause{}
}

// isCutOff reports whether the output is right as far as it goes, and the program had no chance to flush the rest.
func (f *failure) isCutOff() bool {
	return f.got.stopped && bytes.HasPrefix(f.want.output, f.got.output)
}

// reached returns an offset in the right output that lies in the step which went wrong.
// Where output was lost, the program's last request may show that it got further.
func (f *failure) reached(d *difference) int {
	offset := d.start + max(len(d.want), 1)
	line := []byte("\n" + f.got.lastRequest + "\n")
	if at := bytes.Index(f.want.output, line); f.isCutOff() && f.got.lastRequest != "" && at >= 0 {
		return max(offset, at+len(line))
	}
	return offset
}

func (f *failure) notes(d *difference, cause cause) []string {
	var notes []string
	if f.isCutOff() {
		notes = append(notes, "It may have got further: output that it had not flushed is lost.")
	} else if d.hint != "" {
		notes = append(notes, d.hint)
	}
	notes = append(notes, cause.notes...)
	if f.got.lastRequest == "" && f.got.fault == "" && f.of.maxPages > 0 {
		notes = append(notes, "It asked for no page. It must fetch through the proxy that $http_proxy names, as curl does.")
	}
	return notes
}

// field prints the lines that are not empty under one label. They may come from the program, so none can act on a terminal.
func field(out io.Writer, label string, lines ...string) {
	label += ":"
	for _, line := range lines {
		if line == "" {
			continue
		}
		fmt.Fprintf(out, "     %-9s %s\n", label, visible(line))
		label = ""
	}
}

// visible percent-encodes whatever could act on a terminal, or reorder its line.
func visible(text string) string {
	var shown strings.Builder
	for _, r := range printable.String(text) {
		if unicode.Is(unicode.Bidi_Control, r) {
			shown.WriteString(url.PathEscape(string(r)))
		} else {
			shown.WriteRune(r)
		}
	}
	return shown.String()
}

// quote shows the part of a line around column, with its white space made visible.
func quote(line string, column int) string {
	if line == "" {
		return "(the end of the output)"
	}
	line, complete := strings.CutSuffix(line, "\n")
	text := window(line, column, shownWidth)
	if !complete && !strings.HasSuffix(text, "...") {
		text += " (and then the output ends)"
	}
	return text
}

// window quotes up to width bytes of text, around an offset.
func window(text string, offset, width int) string {
	start := max(0, min(offset-width/2, len(text)-width))
	end := min(len(text), start+width)
	quoted := strconv.Quote(text[start:end])
	if start > 0 {
		quoted = "..." + quoted
	}
	if end < len(text) {
		quoted += "..."
	}
	return quoted
}

// clip keeps the start of a long line.
func clip(line string) string {
	if len(line) > shownWidth {
		return strings.ToValidUTF8(line[:shownWidth], "") + "..."
	}
	return line
}

// excerpt keeps the two ends of a long list, where a cause tends to be, and the start of each line.
func excerpt(lines []string) []string {
	if len(lines) > shownLines {
		lines = slices.Concat(lines[:shownLines/2], []string{"..."}, lines[len(lines)-shownLines/2:])
	}
	var shown []string
	for _, line := range lines {
		line = strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    ")
		shown = append(shown, clip(line))
	}
	return shown
}
