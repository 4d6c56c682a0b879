package export

import "strings"

// shortestFence is what Markdown asks for around code.
const shortestFence = 3

// lines writes blocks, with the margins of the quotes and lists that they are in.
type lines struct {
	out     strings.Builder
	margins []margin
	gap     bool // a blank line is due before the next

	// Where the output ended after the latest of these.
	listEnd, itemTextEnd position
}

type margin struct {
	first, rest string
	begun       bool
}

type position struct{ length, depth int }

func (l *lines) position() position { return position{l.out.Len(), len(l.margins)} }

// endList notes the end of a list, and whether it had the usual markers.
func (l *lines) endList(usual bool) {
	if usual {
		l.listEnd = l.position()
	}
}

func (l *lines) followsList() bool { return l.out.Len() > 0 && l.listEnd == l.position() }

func (l *lines) followsItemText() bool { return len(l.margins) > 0 && l.itemTextEnd == l.position() }

// indented runs write with one more margin.
func (l *lines) indented(first, rest string, write func()) {
	l.margins = append(l.margins, margin{first: first, rest: rest})
	l.listEnd, l.itemTextEnd = position{}, position{}
	write()
	l.margins, l.gap = l.margins[:len(l.margins)-1], l.out.Len() > 0
}

// block writes finished Markdown, with a blank line on either side.
func (l *lines) block(text string) {
	if l.gap {
		l.line("")
	}
	for line := range strings.SplitSeq(text, "\n") {
		l.line(line)
	}
	l.gap = true
}

func (l *lines) line(text string) {
	prefix := ""
	for i := range l.margins {
		if m := &l.margins[i]; m.begun {
			prefix += m.rest
		} else if text != "" {
			prefix, m.begun = prefix+m.first, true
		}
	}
	if text == "" {
		prefix = strings.TrimRight(prefix, " ")
	}
	l.out.WriteString(prefix + text + "\n")
}

// paragraph writes styled text, in which "\n" is a line break.
func (l *lines) paragraph(text string) {
	if text = strings.TrimSpace(text); text == "" {
		return
	}
	parts := strings.Split(text, "\n")
	for i, line := range parts {
		switch line = escapeStart(strings.Trim(line, " \t")); {
		case line == "":
			line = `\` // a blank line would end the paragraph
		case i < len(parts)-1:
			line += "  "
		}
		parts[i] = line
	}
	l.block(strings.Join(parts, "\n"))
	l.itemTextEnd = l.position()
}

func (l *lines) heading(level int, text string) {
	text = strings.ReplaceAll(strings.TrimSpace(text), "\n", "<br>")
	// Hashes at the end, after a space, would be dropped.
	if start := strings.TrimRight(text, "#"); start != text && (start == "" || strings.TrimRight(start, " \t") != start) {
		text = start + `\` + text[len(start):]
	}
	l.block(strings.Repeat("#", level) + " " + text)
}

func (l *lines) code(text string) {
	fence := strings.Repeat("`", max(shortestFence, mostBackticks(text)+1))
	l.block(fence + "\n" + strings.TrimSuffix(text, "\n") + "\n" + fence)
}

// mostBackticks returns the length of their longest run.
func mostBackticks(text string) (most int) {
	run := 0
	for i := range len(text) {
		if run++; text[i] != '`' {
			run = 0
		}
		most = max(most, run)
	}
	return most
}
