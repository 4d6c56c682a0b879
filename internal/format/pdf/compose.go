package pdf

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"websearch/internal/doc"
)

const (
	// indent is how far in, in sizes of its letters, a line begins to open a paragraph.
	indent = 0.8
	// slack allows, in the same unit, for not knowing how wide a word is.
	slack = 2
	// bullets begin the items of lists.
	bullets = "•◦▪‣●○■□\uf0b7"
)

// A composer makes paragraphs of lines.
type composer struct {
	doc.Builder
	measures
	compounds map[string]bool
}

func compose(about reply, pages [][]line) *doc.Document {
	c := composer{measures: measure(pages), compounds: compoundsOf(pages)}
	frames := takeFrames(pages, c.measures)
	bookmarks := map[int][]bookmark{}
	for _, b := range about.Outline {
		bookmarks[b.Page] = append(bookmarks[b.Page], b)
	}
	for i, lines := range pages {
		c.Page = int32(i + 1)
		if i+1 < len(pages) {
			c.finishWord(lines, pages[i+1])
		}
		if len(bookmarks) == 0 {
			c.addPage(lines, largeRuns(lines, c.measures))
		} else if len(lines) > 0 { // the outline of a scan is not its text
			c.addPage(lines, headingsOf(lines, bookmarks[i+1]))
		}
		c.Role = doc.Frame
		for _, l := range frames[i] {
			c.Add(doc.Paragraph, 0, unmarked(l.Text))
		}
		c.Role = doc.Content
	}
	d := &doc.Document{Title: titleOf(about.Title, pages, c.measures), Blocks: c.Finish()}
	if subject := doc.Line(about.Subject); !doc.IsPlaceholderTitle(strings.TrimPrefix(subject, "unspecified"), "") {
		d.Description = subject
	}
	for keyword := range strings.FieldsFuncSeq(about.Keywords, func(r rune) bool { return r == ',' || r == ';' }) {
		if keyword = doc.Line(keyword); keyword != "" {
			d.Keywords = append(d.Keywords, keyword)
		}
	}
	return d
}

// takeFrames moves the running heads and page numbers out of the pages, and puts the rest in order.
func takeFrames(pages [][]line, m measures) [][]line {
	frames := make([][]line, len(pages))
	for page, places := range findFrames(pages, m) {
		slices.Sort(places)
		var body []line
		for i, l := range pages[page] {
			if _, isFrame := slices.BinarySearch(places, i); isFrame {
				frames[page] = append(frames[page], l)
			} else {
				l.Text = withShortLeader(l.Text)
				body = append(body, l)
			}
		}
		pages[page] = inReadingOrder(body)
	}
	return frames
}

func (c *composer) addPage(lines []line, headings []heading) {
	at := 0
	for _, h := range headings {
		c.addText(lines[at:max(at, h.start)])
		c.Start(doc.Heading, h.level)
		c.write(h.text)
		c.End()
		at = max(at, h.end)
	}
	c.addText(lines[at:])
}

// addText adds the lines between two headings.
func (c *composer) addText(lines []line) {
	for start, end := 0, 1; start < len(lines); start, end = end, end+1 {
		for end < len(lines) && !isEntry(lines[end-1].Text) && c.continues(lines[end], lines[end-1]) {
			end++
		}
		if isEntry(lines[end-1].Text) { // so that a search leads to the chapter, and not to the contents
			c.Role = doc.Frame
		}
		c.addParagraph(lines[start:end])
		c.Role = doc.Content
	}
}

func (c *composer) addParagraph(lines []line) {
	var right float32
	for i, l := range lines {
		if i == 0 || l.Y < lines[i-1].Y {
			right = rightEdge(lines[i:])
		}
		if c.write(l.Text); i+1 < len(lines) {
			c.join(l, lines[i+1], right)
		} else if l.Hyphen {
			c.Text("-")
		}
	}
	c.End()
}

// rightEdge returns how far some lines reach, up to the foot of their first column.
func rightEdge(lines []line) float32 {
	right := lines[0].Right
	for i := 1; i < len(lines) && lines[i].Y >= lines[i-1].Y; i++ {
		right = max(right, lines[i].Right)
	}
	return right
}

// continues reports whether a line is in the same paragraph as the one before it.
func (c *composer) continues(l, previous line) bool {
	first, _ := utf8.DecodeRuneInString(l.Text)
	switch drop := l.Y - previous.Y; {
	case previous.Hyphen && unicode.IsLower(first):
		return true
	case isOnSameRow(l, previous):
		return true
	case strings.ContainsRune(bullets, first):
		return false
	case drop < 0: // the next column
		return !differInSize(l, previous) && !endsSentence(previous.Text) && unicode.IsLower(first)
	}
	opensParagraph := l.Left-previous.Left > indent*l.Size && endsSentence(previous.Text)
	return c.follows(l, previous) && !opensParagraph
}

// isOnSameRow allows for PDFium, which ends a line at a raised or lowered letter.
func isOnSameRow(l, previous line) bool {
	size := max(l.Size, previous.Size)
	return max(l.Y-previous.Y, previous.Y-l.Y) < size*leastPitch*2/3 && l.Left > previous.Left
}

// join writes what lies between two lines of a paragraph that reaches to right.
func (c *composer) join(l, next line, right float32) {
	word, _, _ := strings.Cut(next.Text, " ")
	share := float32(len(word)) / float32(len(next.Text))
	if first, _ := utf8.DecodeRuneInString(word); doc.RunsOn(first) {
		share = 0
	}
	wouldFit := l.Right+share*(next.Right-next.Left)+slack*l.Size < right
	switch {
	case l.Hyphen:
		c.Text(c.hyphenBetween(l.Text, next.Text))
	case wouldFit && !isOnSameRow(next, l) && next.Y > l.Y: // so the line was ended on purpose
		c.LineBreak()
	default:
		c.Text("\n")
	}
}

func (c *composer) write(text string) {
	for {
		before, rest, found := strings.Cut(text, string(raise))
		if c.Text(before); !found {
			return
		}
		var raised string
		raised, text, _ = strings.Cut(rest, string(lower))
		c.Push(doc.Superscript, "")
		c.Text(raised)
		c.Pop()
	}
}
