package loss

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"websearch/internal/doc"
	"websearch/internal/index/store"
	"websearch/internal/source"
)

// shelf holds texts as an index does.
type shelf map[doc.ID]*doc.Document

// site returns pages at /page/N. A pattern is a title and a text with "|" between them. In it, N
// stands for the page's number, and OWN for words that no other page has.
func (s shelf) site(count int, pattern string) map[string]*source.Page {
	pages := map[string]*source.Page{}
	for n := range count {
		filled := strings.NewReplacer("N", fmt.Sprint(n), "OWN", fmt.Sprint("own", n, "x"), "HAN", string(rune('一'+n))).Replace(pattern)
		title, text, _ := strings.Cut(filled, "|")
		d := &doc.Document{Title: title, Blocks: []doc.Block{{Text: text}}}
		page := &source.Page{URL: fmt.Sprint("http://site.test/page/", n)}
		page.Text, _ = store.Pack(d, "en", func(doc.ID) bool { return true })
		page.Digest = source.DigestOf(page.URL, d)
		s[page.Text], pages[page.URL] = d, page
	}
	return pages
}

func (s shelf) guard(previous map[string]*source.Page) *Guard {
	return NewGuard("http://site.test/", source.Options{}, previous, func(id doc.ID) (*doc.Document, error) { return s[id], nil })
}

func TestEditsAreToldFromNoticesOnShortPages(t *testing.T) {
	const template = " and the words that every page has"
	for _, c := range []struct {
		was, is string
		refused bool
	}{
		{"Page N|version 1", "Page N|version 2", false},
		{"Page N|walrus", "Page N|narwhal, now with a long banner about our conference", false},
		{"Sensor|N1 N2 N3", "Sensor|N4 N5 N6", false},
		{"Page N|walrus OWN", "Page N|narwhal OWN", false},
		{"Page N|OWNa" + template, "Page N|OWNb" + template, false},
		{"|旧版本HAN说明HAN的方法", "|新版本HAN说明HAN的方法", false},
		{"Page N|walrus N", "Page N|narwhal N", false},
		{"Page N|This is number N" + template, "Page N|This is unavailable", true},
		{"|OWNa is how our widgets work in detail" + template, "|OWNb OWNc OWNd" + template, true},
		{"Page N|Page N", "Error|This page is unavailable, request 77N", true},
		{"Page N|text", "Sign in|Sign in to see /page/N", true},
		{"Page N|OWN" + template, "Page N|Down since 10:77N" + template, true},
		{"OWNa OWNb OWNc OWNd|OWNe OWNf OWNg OWNh", "OWNa OWNb OWNc OWNd|The database is down", true},
		{"|旧版本HAN说明HAN的方法", "|系统维护中，请稍后再试", true},
	} {
		texts := shelf{}
		var result source.Result
		for _, page := range texts.site(30, c.is) {
			result.Pages = append(result.Pages, page)
		}
		_, err := texts.guard(texts.site(30, c.was)).Check(t.Context(), result)
		if _, refused := errors.AsType[*Error](err); refused != c.refused {
			t.Errorf("from %q to %q: %v", c.was, c.is, err)
		}
	}
}

func TestRewritesFromOneTemplateAreToldFromANoticeByAskingAgain(t *testing.T) {
	const was, is = "|OWNa OWNb OWNc OWNd", "|all that we now say here is OWN"
	for again, wantKept := range map[string]bool{is: false, is + "other": true} {
		texts := shelf{}
		result := source.Result{ReadAgain: func(_ context.Context, address string) *doc.Document {
			return texts[texts.site(30, again)[address].Text]
		}}
		pages := texts.site(30, was)
		maps.Copy(pages, texts.site(4, is))
		result.Pages = slices.Collect(maps.Values(pages))
		committed, err := texts.guard(texts.site(30, was)).Check(t.Context(), result)
		if kept := slices.ContainsFunc(committed, func(p *source.Page) bool { return p.Cause == source.Notice }); err != nil || kept != wantKept {
			t.Errorf("asked again, a page says %q: copies kept: %v, %v", again, kept, err)
		}
	}
}

func TestRunThatFoundNothingIsNotResumed(t *testing.T) {
	resumed := map[string]*source.Page{"http://site.test/": {State: source.Skipped, Cause: source.NoIndex}}
	if err := (shelf{}).guard(nil).Distrust(t.Context(), resumed); err != nil || len(resumed) > 0 {
		t.Errorf("%d pages are resumed: %v", len(resumed), err)
	}
}

func TestRefusalGivesACommandThatAShellTakes(t *testing.T) {
	const want = `--accept-losses 'http://site.test/?a=1&b='\''2'`
	if got := (&Error{Location: "http://site.test/?a=1&b='2"}).Error(); !strings.Contains(got, want) {
		t.Error(got)
	}
}
