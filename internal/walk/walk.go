// Package walk is the one walk from a document to its terms and its outline. It defines what a
// segment stores, and knows nothing of what a word is worth.
package walk

import (
	"slices"
	"sort"
	"strconv"
	"strings"

	"websearch/internal/analyze"
	"websearch/internal/doc"
	"websearch/internal/index"
	"websearch/internal/index/postings"
)

// version counts the changes to what the walk makes of a page, and to how its lists are written.
// Raise it with any such change.
const version = 4

// Analysis names all that decides the terms and outlines of a language's pages. A segment records
// it, and is made again from its stored text when it is out of date.
func Analysis(lang string) string { return strconv.Itoa(version) + "/" + analyze.Version(lang) }

const (
	// A section ends at a heading, or once it has this many words,
	sectionWords = 120
	// or at a defined term once it has this many.
	definitionWords = 30
	// longestRowLabel has room for a function's signature, but not for a page laid out as a table.
	longestRowLabel = 200
	// entryWords is the most that an entry of a book's index has.
	entryWords = 8
	// languageSample is how many bytes of text are enough to guess a language.
	languageSample = 1500
)

// A Page is a document, with what the rest of its source says about it.
type Page struct {
	*doc.Document
	Entries   []doc.Entry // that have its text
	LinkTexts []LinkText
	Secondary bool // see index.Fingerprint
}

// A LinkText is a wording that other pages use when they link to a page.
type LinkText struct {
	Text  string
	Pages int // 0 for the wording of a menu, which nearly every page has
}

// A Sink takes the mentions of a page.
type Sink interface {
	Add(field postings.Field, spelling []byte, part bool, position int32)
}

// A Walker walks the pages of one source and language.
type Walker struct {
	Lang        string
	Boilerplate Boilerplate

	// What the latest Walk found.
	Title       string // that the page is listed under, if not its own
	Outline     index.Outline
	Fingerprint index.Fingerprint

	sink     Sink
	splitter analyze.Splitter
	sketch   sketcher
	position int32
	section  int   // the run that opened the current one, or -1
	inBody   int32 // its words below its headings
}

// Language returns the language that a document's words are stemmed in.
func Language(d *doc.Document) string {
	var sample strings.Builder
	for i := 0; d.Lang == "" && i < len(d.Blocks) && sample.Len() < languageSample; i++ {
		if block := &d.Blocks[i]; block.Role == doc.Content && block.Kind != doc.Term && !IsLinkList(block) {
			sample.WriteString(block.Text)
			sample.WriteByte(' ')
		}
	}
	return analyze.Language(d.Lang, sample.String())
}

// Stem returns the folded word and the stem that a spelling is listed under.
func (w *Walker) Stem(spelling string) (word, stem string) {
	word = analyze.Fold(spelling)
	return word, analyze.Stem(w.Lang, word)
}

// Walk passes every mention of a page to sink, and outlines the page.
func (w *Walker) Walk(page Page, sink Sink) {
	w.sink, w.position, w.section, w.inBody, w.sketch = sink, 0, -1, 0, sketcher{}
	w.Outline = index.Outline{Runs: w.Outline.Runs[:0]}
	names, places := namesOf(page)
	w.Title = ""
	if page.Title == "" && len(names) > 0 {
		w.addNames(index.Title, names)
		names = nil
	} else {
		w.walkTitle(page.Document)
		w.position++
		w.lastRun().End++
	}
	w.Outline.TitleEnd = w.position - 1

	w.addLabels(index.Alias, page.Aliases...)
	w.addNames(index.FileName, names)
	w.addNames(index.Folder, places)
	w.addLabels(index.Keyword, page.Keywords...)
	for _, link := range page.LinkTexts {
		if link.Pages == 0 {
			w.addLabels(index.MenuLink, link.Text)
		} else {
			w.addLabels(index.LinkText, link.Text)
			w.lastRun().Times = int32(link.Pages)
		}
	}
	if page.Description != "" && !w.Boilerplate[Repeat{InDescription, page.Description}] {
		w.addLabels(index.Description, page.Description)
	}
	if page.Mail != nil {
		w.addLabels(index.Description, page.Mail.From)
		w.addLabels(index.Quoted, page.Mail.To...)
		w.addLabels(index.Quoted, page.Mail.Cc...)
	}
	for i := range page.Blocks {
		w.walkBlock(page.Document, i)
	}
	w.Fingerprint = w.sketch.finish()
	w.Fingerprint.Name = nameDigest(&page.Entries[0])
	w.Fingerprint.Words = uint32(w.Outline.Words)
	w.Fingerprint.Secondary = page.Secondary
}

// walkTitle marks a site's name in a title as repeated. A page whose whole title is repeated goes by
// its first heading.
func (w *Walker) walkTitle(d *doc.Document) {
	isRepeated := func(part string) bool { return w.Boilerplate[Repeat{InTitle, part}] }
	parts := TitleParts(d.Title)
	if !slices.ContainsFunc(parts, func(part string) bool { return !isRepeated(part) }) {
		first := slices.IndexFunc(d.Blocks, func(b doc.Block) bool {
			return b.Kind == doc.Heading && b.Role == doc.Content && !w.Boilerplate.has(&b)
		})
		if first >= 0 {
			w.Title = doc.Line(d.Blocks[first].Text)
			w.addRun(index.Run{Part: index.Title}, w.Title, 0)
		}
	}
	for _, part := range parts {
		isSiteName := isRepeated(part) && d.Type == doc.HTML
		w.addRun(index.Run{Part: index.Title, IsRepeated: isSiteName}, part, 0)
	}
}

func (w *Walker) addLabels(part index.Part, texts ...string) {
	for _, text := range texts {
		w.addRun(index.Run{Part: part}, text, 1)
	}
}

func (w *Walker) lastRun() *index.Run { return &w.Outline.Runs[len(w.Outline.Runs)-1] }

func (w *Walker) walkBlock(d *doc.Document, i int) {
	blocks := d.Blocks
	block, previous := &blocks[i], *w.lastRun()
	if block.Text == "" {
		if w.section >= 0 {
			w.lastRun().ToBlock++
		}
		return
	}
	linked := linkedBytes(block)
	part := partOf(block, linked)
	isRepeated := block.Role == doc.Content && w.Boilerplate.has(block)
	if isRepeated && isFrame(block, d.Type) {
		part, isRepeated = index.Frame, false
	}
	isHeading := block.Kind == doc.Heading && block.Role == doc.Content
	// A label stays with what it names.
	opens := w.section < 0 || isHeading && w.inBody > 0 ||
		w.inBody >= 2*sectionWords ||
		!previous.Part.IsLabel() && (w.inBody >= sectionWords || part == index.Term && w.inBody >= definitionWords)
	if opens {
		w.section, w.inBody, w.sketch.section = len(w.Outline.Runs), 0, 0
	}
	gap := int32(1) // so that no phrase runs from one block into the next
	if i+1 < len(blocks) && blocks[i+1].Continued {
		gap = 0
	}
	words := w.addRun(index.Run{Part: part, IsRepeated: isRepeated}, block.Text, gap)
	if part != index.Frame {
		if words <= entryWords && leadsToLink(blocks[i:]) {
			linked = len(block.Text)
		}
		if part != index.Quoted {
			w.Outline.Linked += int32(int(words) * linked / len(block.Text))
		}
		if !isHeading {
			w.inBody += words
		}
	}

	run := w.lastRun()
	run.Opens, run.IsHeading = opens, isHeading
	run.FromBlock, run.ToBlock = int32(i), int32(i+1)
	if !opens && !part.IsLabel() && !isHeading && part == previous.Part && isRepeated == previous.IsRepeated {
		w.Outline.Runs = w.Outline.Runs[:len(w.Outline.Runs)-1]
		w.lastRun().End, w.lastRun().ToBlock = run.End, run.ToBlock
	}
	w.Outline.Runs[w.section].Digest = uint16(w.sketch.section >> 48)
}

// leadsToLink reports whether the first of some blocks ends in a link, or has only links after it.
// An entry of an index is as much about another page whether its words are the link or its number is.
func leadsToLink(blocks []doc.Block) bool {
	block := &blocks[0]
	if linkedBytes(block) == 0 {
		return len(blocks) > 1 && blocks[1].Text != "" && IsLinkList(&blocks[1])
	}
	return slices.ContainsFunc(block.Spans, func(s doc.Span) bool { return s.Style == doc.Hyper && int(s.End) == len(block.Text) })
}

func partOf(block *doc.Block, linked int) index.Part {
	opens := len(block.Opens)
	switch {
	case block.Role == doc.Quoted:
		return index.Quoted
	case block.Role != doc.Content:
		return index.Frame
	case block.Kind == doc.Code:
		return index.Code
	case block.Kind == doc.Heading:
		return index.Heading
	case mostlyLinks(linked, len(block.Text)):
		return index.LinkList
	case block.Kind == doc.Term:
		return index.Term
	case opens >= 2 && block.Opens[opens-2].Shape == doc.Row && block.Opens[opens-1].Shape == doc.Cell && len(block.Text) <= longestRowLabel:
		return index.RowLabel
	}
	return index.Prose
}

// fieldOf returns the count of a posting that a run's words add to.
func fieldOf(run *index.Run) postings.Field {
	if run.IsRepeated && run.Part.IsLabel() {
		return postings.Frame // a heading "Name" on every page must not make "name" a common word
	}
	switch run.Part {
	case index.Title, index.Alias:
		return postings.Title
	case index.FileName, index.Folder, index.Keyword, index.Heading, index.Term, index.Description:
		return postings.Heading
	case index.LinkText:
		return postings.Link
	case index.MenuLink, index.Frame, index.Quoted:
		return postings.Frame
	default:
		return postings.Body
	}
}

// IsOwn reports whether a position is in a page's own words, and not in its frame or in a link to it.
func IsOwn(outline *index.Outline, position int32) bool {
	field := fieldOf(runAt(outline, position))
	return field != postings.Link && field != postings.Frame
}

func runAt(outline *index.Outline, position int32) *index.Run {
	r := sort.Search(len(outline.Runs)-1, func(r int) bool { return outline.Runs[r].End > position })
	return &outline.Runs[r]
}

// addRun adds a text's mentions and a run for them, and returns its number of words.
func (w *Walker) addRun(run index.Run, text string, gap int32) int32 {
	tokens, words := w.splitter.Split(text)
	run.Start = w.position
	field := fieldOf(&run)
	isLabel, isOwnBlock := run.Part.IsLabel(), w.section >= 0 && field != postings.Frame
	for i := range tokens {
		token := &tokens[i]
		spelling := w.splitter.Spelling(*token)
		w.sink.Add(field, spelling, token.Kind == analyze.Piece || token.Kind == analyze.Hump, w.position+token.Position)
		if !token.TakesPosition() {
			continue
		}
		if isOwnBlock {
			w.sketch.add(spelling)
		}
		if isLabel {
			if term := string(w.splitter.Term(*token)); !analyze.IsNumber(term) && !analyze.IsSmallWord(w.Lang, term) {
				run.ContentWords++
			}
		}
	}
	if isOwnBlock {
		w.Outline.Words += int32(words)
	}
	w.position += int32(words) + gap
	run.End = w.position
	w.Outline.Runs = append(w.Outline.Runs, run)
	return int32(words)
}
