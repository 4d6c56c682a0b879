package web

import (
	"context"
	"html/template"
	"net/url"
	"strings"

	"websearch/internal/doc"
	"websearch/internal/extract"
	"websearch/internal/search"
)

type storedView struct {
	Heading   template.HTML
	HeadingID string
	Address   string // to read
	Original  string // to follow, if it may be a link
	Back      string
	Source    string // the filter, which the next search keeps
	Text      template.HTML
}

func (h *handler) storedPage(ctx context.Context, params url.Values, v *view) error {
	resultsPage, err := number(params, "page", 1, 1, lastPage)
	if err != nil {
		return err
	}
	back := address{v.Query, params.Get("source"), resultsPage, params.Has("typing")}
	queryText := v.Query
	if open, word := openEnded(v.Query); back.typing && isTelling(word) {
		queryText = open
	}
	page, err := h.engine.Page(ctx, search.PageRequest{URL: params.Get("url"), Query: queryText})
	if err != nil {
		return err
	}
	v.Title = page.Title
	v.Stored = &storedView{Heading: marked(page.Title, nil), Address: readable(page.URL), Back: back.String(), Source: back.source}
	if isWebAddress(page.URL) {
		v.Stored.Original = page.URL
	}
	title := titleBlock(page)
	if title >= 0 {
		v.Stored.Heading, v.Stored.HeadingID = marked(page.Blocks[title].Text, page.Marks[title]), blockID(search.PassageKey(page.Blocks[title].Text))
	}
	v.Stored.Text = storedText(extract.FromDoc(page.Document).Blocks, page.Marks, title)
	return nil
}

func blockID(key string) string { return "b" + key }

// titleBlock returns the heading that repeats the page's title, or -1.
func titleBlock(page *search.Page) int {
	for i, block := range page.Blocks {
		if block.Kind == doc.Heading {
			if continued := i+1 < len(page.Blocks) && page.Blocks[i+1].Continued; !continued && strings.HasPrefix(page.Title, block.Text) {
				return i
			}
			break
		}
	}
	return -1
}

// storedText writes every block but one, each with an id that a result can link to. A page can have
// tens of thousands, so no template is run for each.
func storedText(blocks []extract.Block, marks [][]search.Mark, skip int) template.HTML {
	var out strings.Builder
	for i := 0; i < len(blocks); i++ {
		if i == skip {
			continue
		}
		tag, attributes := element(blocks[i].Kind)
		out.WriteString("<" + tag + attributes + ` dir="auto" id="` + blockID(search.PassageKey(blocks[i].Text)) + `">`)
		out.WriteString(string(marked(blocks[i].Text, marks[i])))
		for i+1 < len(blocks) && blocks[i+1].Continued {
			i++
			out.WriteString(`<span id="` + blockID(search.PassageKey(blocks[i].Text)) + `">` + string(marked(blocks[i].Text, marks[i])) + "</span>")
		}
		out.WriteString("</" + tag + ">\n")
	}
	return template.HTML(out.String())
}

func element(kind extract.Kind) (tag, attributes string) {
	switch kind {
	case extract.Heading:
		return "h2", ""
	case extract.Code:
		return "pre", ""
	case extract.Term:
		return "p", ` class="term"`
	case extract.RowLabel:
		return "p", ` class="row"`
	case extract.LinkList, extract.Footer:
		return "p", ` class="aside"`
	}
	return "p", ""
}
