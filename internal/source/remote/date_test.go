package remote

import (
	"testing"

	"websearch/internal/doc"
	"websearch/internal/source"
)

func TestPageKeepsItsDateWhileItsTextIsTheSame(t *testing.T) {
	const address, old, rebuilt = "http://a.test/", doc.Date(1000), doc.Date(2000)
	for text, want := range map[doc.ID]doc.Date{{1}: old, {2}: rebuilt} {
		session := &source.Session{
			Previous: source.Pages{{URL: address, Text: doc.ID{1}, Date: old}},
			Save: func(page *source.Page, _ *doc.Document) error {
				page.Text = text
				return nil
			},
		}
		page := &source.Page{URL: address, Date: rebuilt}
		if err := Save(session, page, &doc.Document{}); err != nil || page.Date != want {
			t.Errorf("got %d and %v, want %d", page.Date, err, want)
		}
	}
}
