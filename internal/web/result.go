package web

import (
	"html/template"
	"net/url"
	"strings"

	"websearch/internal/doc"
	"websearch/internal/search"
)

// largestPreview is the size of the largest picture that is sent just to be shown small.
const largestPreview = 20 << 20

type resultView struct {
	Title, Section, Snippet template.HTML
	PlainTitle              string
	Source, Place           string
	Type                    string // unless it is a web page
	Page                    string // such as "slide 3"
	Date                    string
	Earlier                 string // the words that mark an earlier copy
	From, Holder            string
	Missing                 []string

	Href     string
	Stored   string // the stored copy, where that is not Href
	Original link
	Preview  string

	Sections   []sectionView
	Copies     []link
	MoreCopies int
}

type sectionView struct {
	Label, Href string
	Snippet     template.HTML
}

// newResultView takes the query that the result is of, if that is not the one that was typed.
func newResultView(result search.Result, sources sourceList, here address, searched string) resultView {
	from := sources.at(result.Source)
	v := resultView{
		Title: marked(result.Title, result.TitleMarks), PlainTitle: result.Title,
		Source: from.Name, Place: place(result.URL, from), Type: typeLabel(result.Type), From: result.From, Missing: result.Missing,
	}
	if result.Page > 0 {
		v.Page = result.Type.Place(result.Page)
	}
	if !result.NameOnly { // whose snippet has it
		v.Date = result.Date
	}
	v.Section, v.Snippet = headed(search.Section{Section: result.Section, Snippet: result.Snippet, Marks: result.Marks})
	if v.Section == "" && !strings.HasPrefix(result.Title, result.Section) {
		v.Section = marked(result.Section, result.SectionMarks)
	}
	v.Holder = holderWords(result)
	if result.Inside != "" && (result.Type == doc.Message || result.AttachedTo != "") { // the rest of its address is a code
		v.Place = place(result.Inside, from)
	}

	context := "&" + here.encode()
	if searched != "" {
		context += "&" + searchedParameter + "=" + url.QueryEscape(searched)
	}
	stored := storedAddress(here.root, result.URL, from) + context
	if result.Earlier {
		v.Earlier = capitalized(search.EarlierCopy(result.LastSeen))
		stored += "&" + earlierParameter + "=1"
	}
	isOnWeb := isWebAddress(result.Link) && !result.Earlier && !result.NameOnly && memberOf(result.URL, result.Inside) == ""
	v.Href = atPassage(stored, result.Passage)
	if isOnWeb {
		v.Href, v.Stored = result.Link, v.Href
	}
	for _, section := range result.Sections {
		other := sectionView{Label: section.Label(result.Type), Href: atPassage(stored, section.Passage)}
		_, other.Snippet = headed(section)
		if isOnWeb {
			other.Href = section.Link
		}
		v.Sections = append(v.Sections, other)
	}
	for _, address := range result.Copies[:min(len(result.Copies), search.MostCopiesNamed)] {
		v.Copies = append(v.Copies, copyLink(address, sources.holding(address, from), from, here.root, context))
	}
	v.MoreCopies = len(result.Copies) - len(v.Copies)

	file := originalOf(here.root, from, doc.Entry{URL: result.URL, Inside: result.Inside, Type: result.Type})
	v.Original = file.link(result.Page)
	if file.IsPicture() && file.isShown() && result.Size <= largestPreview {
		v.Preview = file.Href
	}
	return v
}

// headed returns a snippet and, if it begins with its heading, that heading apart from it.
func headed(s search.Section) (heading, snippet template.HTML) {
	const between = " · "
	if s.Section == "" || !strings.HasPrefix(s.Snippet, s.Section+between) {
		return "", marked(s.Snippet, s.Marks)
	}
	start := len(s.Section + between)
	return marked(s.Section, marksIn(s.Marks, 0, len(s.Section))), marked(s.Snippet[start:], marksIn(s.Marks, start, len(s.Snippet)))
}

func atPassage(stored string, passage search.Locator) string {
	if passage == "" {
		return stored
	}
	return stored + "&at=" + string(passage) + "#" + passageID(passage.Key())
}

// holderWords says what holds a result. A message needs none, as its mailbox is shown as its place.
func holderWords(result search.Result) string {
	switch {
	case result.AttachedTo != "":
		return "Attached to “" + result.AttachedTo + "”"
	case result.Inside != "" && result.Type != doc.Message:
		return "In " + readablePath(doc.FileName(result.Inside))
	}
	return ""
}

// copyLink names the source of a copy only if that is not the result's.
func copyLink(address string, its, results source, root, context string) link {
	text := place(address, its)
	if its.Name != results.Name && !isWebAddress(address) {
		text = its.Name + "/" + text
	}
	return link{Text: text, Href: storedAddress(root, address, its) + context}
}

// typeLabel is the word that follows "type:" for a file's type. A web page needs none.
func typeLabel(t doc.Type) string {
	if t == doc.HTML {
		return ""
	}
	return string(t)
}

// marksIn returns the marks of the text from start to end, as offsets into that part.
func marksIn(marks []search.Mark, start, end int) (inside []search.Mark) {
	for _, mark := range marks {
		if from, to := max(mark.Start, start), min(mark.End, end); from < to {
			inside = append(inside, search.Mark{Start: from - start, End: to - start})
		}
	}
	return inside
}
