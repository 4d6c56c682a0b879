package check

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"websearch/internal/printable"
)

// The most that a report shows.
const (
	shownLines = 16  // of each list
	shownWidth = 200 // bytes of a line
)

// A failure is a case that a program got wrong.
type failure struct {
	of   *Case
	want *expectation
	got  *outcome
}

// report says what went wrong and how to see it again. In full, it also says what led there.
func (f *failure) report(out io.Writer, inFull bool, replay string) {
	d := compare(f.want, f.got.output)
	var faults []string
	if f.got.fault != "" {
		faults = append(faults, f.got.fault)
	}
	if d == nil {
		faults = append(faults, "its output is right")
	} else {
		faults = append(faults, fmt.Sprintf("line %d differs: %s", d.number, d.what))
	}
	fmt.Fprintf(out, "FAIL %s\n", printable.String(f.of.Name+": "+strings.Join(faults, "; ")))
	if inFull {
		f.explain(out, d)
		defer fmt.Fprintln(out)
	}
	field(out, "replay", replay)
}

func (f *failure) explain(out io.Writer, d *difference) {
	if d != nil {
		field(out, "expected", quote(d.want, d.column))
		field(out, "got", quote(d.got, d.column))
		field(out, "note", f.notes(d)...)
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

func (f *failure) notes(d *difference) []string {
	var notes []string
	if f.isCutOff() {
		notes = append(notes, "It may have got further: output that it had not flushed is lost.")
	} else if d.hint != "" {
		notes = append(notes, d.hint)
	}
	if f.got.lastRequest == "" && f.got.fault == "" && f.of.maxPages > 0 {
		notes = append(notes, "It asked for no page. It must fetch through the proxy that $http_proxy names, as curl does.")
	}
	return notes
}

// field prints lines under one label. They may come from the program, so none can act on a terminal.
func field(out io.Writer, label string, lines ...string) {
	label += ":"
	for _, line := range lines {
		fmt.Fprintf(out, "     %-9s %s\n", label, printable.String(line))
		label = ""
	}
}

// quote shows the part of a line around column, with its white space made visible.
func quote(line string, column int) string {
	if line == "" {
		return "(the end of the output)"
	}
	line, complete := strings.CutSuffix(line, "\n")
	start := max(0, min(column-shownWidth/2, len(line)-shownWidth))
	end := min(len(line), start+shownWidth)
	text := strconv.Quote(line[start:end])
	if start > 0 {
		text = "..." + text
	}
	if end < len(line) {
		text += "..."
	} else if !complete {
		text += " (and then the output ends)"
	}
	return text
}

// excerpt keeps the two ends of a long list, where a cause tends to be, and the start of each line.
func excerpt(lines []string) []string {
	if len(lines) > shownLines {
		lines = slices.Concat(lines[:shownLines/2], []string{"..."}, lines[len(lines)-shownLines/2:])
	}
	var shown []string
	for _, line := range lines {
		line = strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    ")
		if len(line) > shownWidth {
			line = strings.ToValidUTF8(line[:shownWidth], "") + "..."
		}
		shown = append(shown, line)
	}
	return shown
}
