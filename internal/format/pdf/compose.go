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
	*vocabulary
	continued []int // the blocks that go on with the last paragraph of the page before
}

// A paragraph is some lines or, if it has none, a heading.
type paragraph struct {
	lines   []line
	heading heading
}

// A page is ready to be written.
type page struct {
	body   []paragraph
	frames []line
	notes  []string

	// runOn is the paragraph that the next page goes on with. It is written after all the rest.
	runOn       []line
	isContinued bool
}

func compose(about reply, lines [][]line, notes [][]string) *doc.Document {
	c := composer{measures: measure(lines)}
	frames := takeFrames(lines, c.measures)
	c.vocabulary = vocabularyOf(lines)
	joinInitials(lines, c.vocabulary)
	c.settleHyphens(lines)
	bookmarks := map[int][]bookmark{}
	for _, b := range about.Outline {
		bookmarks[b.Page] = append(bookmarks[b.Page], b)
	}
	pages := make([]page, len(lines))
	for i := range pages {
		var headings []heading
		if len(bookmarks) == 0 {
			headings = largeRuns(lines[i], c.measures)
		} else if len(lines[i]) > 0 { // the outline of a scan is not its text
			headings = headingsOf(lines[i], bookmarks[i+1])
		}
		pages[i] = page{body: c.paragraphs(lines[i], headings), frames: frames[i], notes: notes[i]}
	}
	for i := range pages {
		if i+1 < len(pages) {
			c.carryOver(&pages[i], &pages[i+1])
		}
		c.Page = int32(i + 1)
		c.addPage(pages[i])
	}
	d := &doc.Document{Title: titleOf(about.Title, lines, c.measures), Blocks: c.Finish()}
	markContinued(d.Blocks, c.continued)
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

func (c *composer) paragraphs(lines []line, headings []heading) []paragraph {
	var body []paragraph
	at := 0
	for _, h := range headings {
		body = c.appendText(body, lines[at:max(at, h.start)])
		body = append(body, paragraph{heading: h})
		at = max(at, h.end)
	}
	return c.appendText(body, lines[at:])
}

// appendText adds the lines between two headings.
func (c *composer) appendText(body []paragraph, lines []line) []paragraph {
	for start, end := 0, 1; start < len(lines); start, end = end, end+1 {
		for end < len(lines) && !isEntry(lines[end-1].Text) && c.continues(lines[end], lines[end-1]) {
			end++
		}
		body = append(body, paragraph{lines: lines[start:end]})
	}
	return body
}

func (c *composer) addPage(p page) {
	if p.isContinued {
		c.continued = append(c.continued, c.Len())
	}
	for _, part := range p.body {
		if len(part.lines) == 0 {
			c.Start(doc.Heading, part.heading.level)
			c.write(part.heading.text)
			c.End()
			continue
		}
		if isEntry(part.lines[len(part.lines)-1].Text) { // so that a search leads to the chapter, and not to the contents
			c.Role = doc.Frame
		}
		c.addParagraph(part.lines)
		c.Role = doc.Content
	}
	for _, note := range p.notes {
		c.Open(doc.Container{Shape: doc.Aside})
		c.Add(doc.Paragraph, 0, note)
		c.Close()
	}
	c.Role = doc.Frame
	for _, l := range p.frames {
		c.addParagraph([]line{l})
	}
	c.Role = doc.Content
	c.addParagraph(p.runOn)
}

func (c *composer) addParagraph(lines []line) {
	var right float32
	for i, l := range lines {
		if i == 0 || l.Y < lines[i-1].Y {
			right = rightEdge(lines[i:])
		}
		c.write(l.Text)
		if i+1 < len(lines) {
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
		return !differInSize(l, previous) && !endsSentence(previous.Text) && (unicode.IsLower(first) || doc.RunsOn(first))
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
		c.Text(l.joint)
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
