package loss

import (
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

// A site has pages at /page/N, and holds their texts as an index does.
type site struct {
	texts map[doc.ID]*doc.Document
	pages map[string]*source.Page
	day   doc.Date
}

const (
	sitePages = 30
	first     = "http://site.test/page/0"
)

func newSite(pattern string) *site {
	s := &site{texts: map[doc.ID]*doc.Document{}, pages: map[string]*source.Page{}}
	s.serve(s.pages, sitePages, pattern)
	return s
}

// serve sets the first pages. A pattern is a title and a text with "|" between them. In it, N
// stands for the page's number, and OWN for a word that no other page has.
func (s *site) serve(pages map[string]*source.Page, count int, pattern string) {
	for n := range count {
		filled := strings.NewReplacer("N", fmt.Sprint(n), "OWN", fmt.Sprint("own", n, "x"), "HAN", string(rune('一'+n))).Replace(pattern)
		title, text, _ := strings.Cut(filled, "|")
		d := &doc.Document{Title: title, Blocks: []doc.Block{{Text: text}}}
		page := &source.Page{URL: fmt.Sprint("http://site.test/page/", n)}
		switch pattern {
		case "404":
			page.State, page.Cause = source.Failed, source.Gone
		case "500":
			*page = *s.pages[page.URL]
			page.State, page.Cause = source.Failed, source.Unreachable
		default:
			page.Text, _ = store.Pack(d, "en", func(doc.ID) bool { return true })
			page.Edit().Digest = source.DigestOf(page.URL, d)
			s.texts[page.Text] = d
		}
		pages[page.URL] = page
	}
}

// refresh has the first pages answer anew, a day later.
func (s *site) refresh(t *testing.T, count int, pattern string) error {
	pages := maps.Clone(s.pages)
	s.serve(pages, count, pattern)
	return s.settle(t, pages)
}

func (s *site) settle(t *testing.T, pages map[string]*source.Page) error {
	s.day++
	r := &Refresh{Previous: slices.SortedFunc(maps.Values(s.pages), source.ByURL), Updated: s.day, Load: func(id doc.ID) *doc.Document { return s.texts[id] }}
	settled, err := r.Settle(t.Context(), source.Result{Pages: slices.Collect(maps.Values(pages))})
	if err == nil {
		clear(s.pages)
	}
	for _, page := range settled {
		s.pages[page.URL] = page
	}
	return err
}

// prose returns so many words that only one page has.
func prose(name string, words int) (text string) {
	for i := range words {
		text += fmt.Sprintf(" OWN%s%c%c", name, 'g'+i/20, 'g'+i%20)
	}
	return text
}

func TestEditsAreToldFromLosses(t *testing.T) {
	const edit, kept, refused = "an edit", "kept", "refused"
	template := " and the words that every page has" + strings.ReplaceAll(prose("t", 100), "OWN", "")
	readings := ""
	for n := range 100 {
		readings += fmt.Sprint(" N00", n)
	}
	for _, c := range []struct{ was, is, want string }{
		{"Page N|version 1", "Page N|version 2", edit},
		{"Page N|walrus", "Page N|narwhal, now with a long banner about our conference", edit},
		{"Sensor|N1 N2 N3", "Sensor|N4 N5 N6", edit},
		{"Page N|walrus OWN", "Page N|narwhal OWN", edit},
		{"Page N|OWNa" + template, "Page N|OWNb" + template, edit},
		{"|旧版本HAN说明HAN的方法", "|新版本HAN说明HAN的方法", edit},
		{"|" + prose("a", 60), "|" + prose("a", 48) + prose("b", 12), edit},
		{"|" + prose("a", 20) + template, "|A new design" + prose("a", 20), edit},
		{"|" + prose("a", 60) + template, "|" + prose("a", 30) + " subscribe" + template, kept},
		{"|" + prose("a", 60), "|" + prose("a", 40), kept},
		{"Sensor|Readings of the day" + readings, "Sensor|Readings of the day: none", refused},
		{"OWNa OWNb OWNc OWNd|OWNe OWNf OWNg OWNh", "OWNa OWNb OWNc OWNd|The database is down", kept},
		{"|OWNa is how our widgets work in detail" + template, "|OWNb OWNc OWNd" + template, refused},
		{"|Sum due by the day: N07, N11 and N13" + template, "|Unavailable" + template, refused},
		{"Page N|Page N", "Error|This page is unavailable, request 77N", refused},
		{"Page N|text", "Sign in|Sign in to see /page/N", refused},
		{"|旧版本HAN说明HAN的方法", "|系统维护中，请稍后再试", refused},
		{"Page N|OWN", "404", refused},
	} {
		s := newSite(c.was)
		got := edit
		if _, isRefusal := errors.AsType[*Error](s.refresh(t, sitePages, c.is)); isRefusal {
			got = refused
		} else if s.pages[first].HasEarlier() {
			got = kept
		}
		if got != c.want {
			t.Errorf("from %.50q to %.50q: %s, want %s", c.was, c.is, got, c.want)
		}
	}
}

func TestWhichTextIsKept(t *testing.T) {
	original, rewritten := "OWN|"+prose("a", 60), "OWN|"+prose("b", 60)
	const notice = "Sorry|We will be back soon"
	advert := "For sale|" + prose("c", 300)
	article, retitled := "Herons|"+prose("a", 150), "Wading birds|"+prose("b", 150)
	placeholder := "Soon|" + prose("p", 20)
	for name, c := range map[string]struct {
		texts    []string
		kept     int // its number in texts, or -1
		lastSeen doc.Date
	}{
		"a run of notices":             {[]string{original, notice, advert, "404", "500", notice}, 0, 1},
		"a paywall and then a notice":  {[]string{original, "OWN|" + prose("a", 20) + " subscribe", notice}, 0, 1},
		"failures before it went":      {[]string{original, original, "500", "500", "404"}, 0, 2},
		"a rewritten page that goes":   {[]string{original, rewritten, "404"}, 1, 2},
		"a stub, the text, the stub":   {[]string{notice, advert, notice}, 1, 2},
		"a new title, then a notice":   {[]string{article, retitled, notice, advert, "404"}, 1, 2},
		"a placeholder, the text, 404": {[]string{placeholder, article, "404"}, 1, 2},
		"a large edit, then 404":       {[]string{"OWN|" + prose("a", 150), "OWN|" + prose("a", 100) + prose("b", 50), "404"}, 1, 2},
		"it dwindles":                  {[]string{article, "Herons|" + prose("a", 100), "Herons|" + prose("a", 70), "Herons|" + prose("a", 45)}, 0, 1},
		"two thirds come back":         {[]string{article, "404", "Herons|" + prose("a", 100)}, 0, 1},
		"it comes back":                {[]string{original, advert, original}, -1, 0},
		"it comes back edited":         {[]string{original, "404", original + " and more"}, -1, 0},
		"it comes back from a draft":   {[]string{original, rewritten, original}, -1, 0},
	} {
		s := newSite(c.texts[0])
		ids := []doc.ID{{}, s.pages[first].Text}
		for _, text := range c.texts[1:] {
			if err := s.refresh(t, 1, text); err != nil {
				t.Fatal(err)
			}
			ids = append(ids, s.pages[first].Text)
		}
		if page := s.pages[first]; page.Details().Earlier != ids[c.kept+1] || page.Details().LastSeen != c.lastSeen {
			t.Errorf("%s: text %d is kept, last seen on day %d", name, slices.Index(ids, page.Details().Earlier)-1, page.Details().LastSeen)
		}
	}
}

func TestTextThatOtherPagesShowNeverPushesOutACopy(t *testing.T) {
	s := newSite("Acme|" + prose("a", 150))
	original := s.pages[first].Text
	wall := "Acme|Request N7" + strings.ReplaceAll(prose("wall", 150), "OWN", "")
	for _, text := range []string{wall, "404"} {
		if err := s.refresh(t, 2, text); err != nil || s.pages[first].Details().Earlier != original {
			t.Errorf("%+v: %v", s.pages[first], err)
		}
	}
}

func TestNoticeUnderTheTitleOfEveryPageNeverPushesOutACopy(t *testing.T) {
	s := newSite("Acme|" + prose("a", 80))
	original := s.pages[first].Text
	for _, text := range []string{"Acme|" + prose("b", 50), "Acme|Not found"} {
		if err := s.refresh(t, 1, text); err != nil || s.pages[first].Details().Earlier != original {
			t.Errorf("%+v: %v", s.pages[first], err)
		}
	}
}

// branchOut has the first page lose its text, and link to so many new pages of a pattern.
func (s *site) branchOut(t *testing.T, count int, pattern string) (added []string) {
	all := map[string]*source.Page{}
	s.serve(all, sitePages+count, pattern)
	pages := maps.Clone(s.pages)
	s.serve(pages, 1, "News|"+prose("news", 60))
	var links []source.Link
	for address, page := range all {
		if pages[address] == nil {
			page.Edit().Referrer, pages[address] = first, page
			links, added = append(links, source.Link{URL: address}), append(added, address)
		}
	}
	pages[first].Links = source.PackLinks(links)
	if err := s.settle(t, pages); err != nil {
		t.Fatal(err)
	}
	return added
}

func TestPagesBehindARewrittenOneAreGuarded(t *testing.T) {
	s := newSite("|" + prose("a", 60))
	added := s.branchOut(t, sitePages, "|"+prose("b", 60))
	pages := maps.Clone(s.pages)
	for _, address := range added {
		pages[address] = &source.Page{URL: address, State: source.Failed, Cause: source.Gone}
	}
	if _, isRefusal := errors.AsType[*Error](s.settle(t, pages)); !isRefusal {
		t.Error("half of the site was let go")
	}
}

func TestOnlyAShortPageGoesWithTheNoticeThatLedToIt(t *testing.T) {
	for words, wantsCopy := range map[int]bool{20: false, 200: true} {
		s := newSite("|" + prose("a", 60))
		whole := maps.Clone(s.pages)
		added := s.branchOut(t, 1, "|"+prose("b", words))
		if err := s.settle(t, whole); err != nil || s.pages[added[0]].HasEarlier() != wantsCopy {
			t.Errorf("%d words: %+v: %v", words, s.pages[added[0]], err)
		}
	}
}

func TestNoticeInATemplateThatNoOtherPageShows(t *testing.T) {
	template := prose("t", 300)
	s := newSite("Herons|" + prose("a", 60) + template)
	if err := s.refresh(t, 1, "Not found|Sorry"+template); err != nil || !s.pages[first].HasEarlier() {
		t.Errorf("%+v: %v", s.pages[first], err)
	}
}

func TestTextThatComesBackIsNoLoss(t *testing.T) {
	original := "|" + prose("a", 60)
	s := newSite(original)
	for count := 5; count <= sitePages; count += 5 {
		if err := s.refresh(t, count, "|"+prose("b", 60)); err != nil {
			t.Fatal(err)
		}
	}
	if err := s.refresh(t, sitePages, original); err != nil || s.pages[first].HasEarlier() {
		t.Errorf("%+v: %v", s.pages[first], err)
	}
}

func TestRunThatFoundNothingIsNotResumed(t *testing.T) {
	resumed := map[string]*source.Page{"http://site.test/": {State: source.Skipped, Cause: source.NoIndex}}
	if new(Refresh).Distrust(resumed); len(resumed) > 0 {
		t.Errorf("%d pages are resumed", len(resumed))
	}
}

func TestRefusalGivesACommandThatAShellTakes(t *testing.T) {
	const want = `--accept-losses 'http://site.test/?a=1&b='\''2'`
	if got := (&Error{Location: "http://site.test/?a=1&b='2"}).Error(); !strings.Contains(got, want) {
		t.Error(got)
	}
}
