package pdf

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"websearch/internal/doc"
)

const (
	// A heading or a title takes at most this many lines and bytes.
	headingLines, headingBytes = 3, 200
	// bookmarkLines is more, since the outline vouches for the heading.
	bookmarkLines = 6
	// labelBytes has room for what a page puts before a bookmark's words, such as "Appendix B".
	labelBytes = 16
	// mostPerPage bounds the bookmarks that are looked for among one page's lines.
	mostPerPage = 200
)

// A heading takes the place of some lines of a page.
type heading struct {
	text       string
	level      int
	start, end int // equal if the page does not show it
}

// headingsOf finds a page's bookmarks among its lines. One that is not there goes where it leads or,
// if it does not say, after the one before.
func headingsOf(lines []line, bookmarks []bookmark) []heading {
	if len(bookmarks) == 0 {
		return nil
	}
	keys := make([]string, len(lines))
	for i, l := range lines {
		if !isEntry(l.Text) {
			keys[i] = keyOf(l.Text)
		}
	}
	var headings []heading
	seen, at := map[string]bool{}, 0
	for _, b := range bookmarks[:min(len(bookmarks), mostPerPage)] {
		h := heading{text: b.Title, level: b.Level, start: at, end: at}
		start, end, ok := locate(lines, keys, keyOf(b.Title))
		if below := slices.IndexFunc(lines[at:], func(l line) bool { return l.Y >= b.Y }); !ok && b.Y != 0 && below >= 0 {
			start, end = at+below, at+below+1
			ok = keys[start] != "" && strings.HasPrefix(keys[start], keyOf(b.Title)) && !lines[start].Hyphen
			h.start, h.end = start, start
		}
		if ok {
			h.text, h.start, h.end, at = joined(lines[start:end]), start, end, end
			clear(keys[start:end])
		} else if seen[b.Title] {
			continue
		}
		headings, seen[b.Title] = append(headings, h), true
	}
	slices.SortStableFunc(headings, func(a, b heading) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	return headings
}

// keyOf keeps the letters and digits of a text.
func keyOf(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKC.String(text))
}

// locate finds the lines that say a title, and of several the largest. The page may put a label
// before it, or leave out its number.
func locate(lines []line, keys []string, title string) (start, end int, found bool) {
	words := cmp.Or(strings.TrimLeftFunc(title, unicode.IsDigit), title)
	bestSize, bestExtra := float32(0), 0
	for first := range lines {
		said := ""
		for last := first; last < min(first+bookmarkLines, len(lines)) && keys[last] != "" && words != ""; last++ {
			said += keys[last]
			extra := len(said) - len(words)
			if extra > labelBytes || extra >= len(keys[first]) || !strings.HasSuffix(said, words) {
				continue
			}
			size := lines[last].Size
			if !found || size > bestSize*largerSize || size*largerSize > bestSize && extra < bestExtra {
				start, end, found, bestSize, bestExtra = first, last+1, true, size, extra
			}
		}
	}
	return start, end, found
}

func joined(lines []line) string {
	var text strings.Builder
	for _, l := range lines {
		text.WriteString(l.Text)
		if l.Hyphen {
			text.WriteString(l.joint)
		} else {
			text.WriteByte('\n')
		}
	}
	return text.String()
}

// largeRuns returns the short runs of large lines, which are the headings of a file with no outline.
func largeRuns(lines []line, m measures) []heading {
	var runs []heading
	for start, end := 0, 1; start < len(lines); start, end = end, end+1 {
		for end < len(lines) && m.follows(lines[end], lines[end-1]) {
			end++
		}
		if !m.isLarge(lines[start]) || end-start > headingLines || isEntry(lines[end-1].Text) {
			continue
		}
		if text := joined(lines[start:end]); len(text) <= headingBytes && strings.ContainsFunc(text, unicode.IsLetter) {
			runs = append(runs, heading{text: text, level: m.levelOf(lines[start]), start: start, end: end})
		}
	}
	return runs
}

func (m measures) levelOf(l line) int {
	const chapterSize, sectionSize = 1.7, 1.3
	switch {
	case l.Size >= m.size*chapterSize:
		return 1
	case l.Size >= m.size*sectionSize:
		return 2
	}
	return 3
}

// titleOf returns the title that a file declares, unless a program made that up, or else the
// largest words of its first page, unless others there are as large.
func titleOf(declared string, pages [][]line, m measures) string {
	if title := doc.Line(declared); !doc.IsPlaceholderTitle(title, joined(pages[0])) {
		return title
	}
	title, largest, asLarge := "", float32(0), 0
	for _, h := range largeRuns(pages[0], m) {
		if size := pages[0][h.start].Size; size > largest*largerSize {
			title, largest, asLarge = h.text, size, 0
		} else if size*largerSize > largest {
			asLarge++
		}
	}
	if asLarge > 0 {
		return ""
	}
	return doc.Line(unmarked(title))
}

func unmarked(text string) string {
	return strings.NewReplacer(string(raise), "^", string(lower), "").Replace(text)
}
