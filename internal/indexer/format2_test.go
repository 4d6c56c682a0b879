package indexer

import (
	"reflect"
	"strconv"
	"testing"
	"time"

	"websearch/internal/doc"
	"websearch/internal/source"
)

func TestOverloadedFieldsOfFormat2AreTakenApart(t *testing.T) {
	modified := time.Date(2020, time.May, 6, 12, 0, 0, 0, time.Local)
	stamp := "a " + strconv.FormatInt(modified.UnixNano(), 36) + " b"
	links := func(links ...source.Link) source.Links { return source.PackLinks(links) }
	named, plain := source.Link{URL: "file:///n/Tea.md", Text: "tea"}, source.Link{URL: "file:///n/b.md", Text: "b"}
	pages := []*source.Page{
		{URL: "file:///n/disk/a.md", Text: doc.ID{1}, Links: links(source.Link{URL: "name:tea"}, named, plain)},
		{URL: "file:///n/a.warc", Links: links(source.Link{URL: "http://x.org/"})},
		{URL: "file:///n/.a.jpg", State: source.Skipped, Cause: source.HiddenName},
	}
	want := []*source.Page{
		{
			URL: pages[0].URL, Text: doc.ID{1}, Trail: "/x/y*", Links: links(named, plain),
			ByName: true, Size: 10, Date: doc.DateOf(modified),
		},
		{URL: pages[1].URL, Trail: "/x", ByName: true},
		{URL: pages[2].URL, State: source.Skipped, Cause: source.HiddenName},
	}
	for i, tag := range []string{stamp + "/x/y*", "/x", ""} {
		pages[i].Edit().ETag = tag
	}
	for i, details := range []source.Details{{Names: []string{"tea"}}, {Covered: []string{"http://x.org/"}}, {}} {
		*want[i].Edit() = details
	}
	convertOldPages(Spec{Location: "/n"}, pages)
	for i := range pages {
		if !reflect.DeepEqual(pages[i], want[i]) {
			t.Errorf("got  %+v\nwant %+v", pages[i], want[i])
		}
	}
}

func TestCopiesThatFormat2KeptOfGonePagesBecomeEarlierCopies(t *testing.T) {
	text, updated := doc.ID{1}, time.Date(2026, 3, 14, 12, 0, 0, 0, time.Local)
	for cause, isEarlier := range map[source.Cause]bool{source.Notice: true, source.Gone: true, source.Unreachable: false} {
		pages := []*source.Page{{URL: "http://a.test/", State: source.Failed, Cause: cause, Text: text}}
		convertKeptCopies(Spec{Location: "http://a.test/"}, pages, updated)
		page := pages[0]
		if page.HasText() == isEarlier || isEarlier && (page.Details().Earlier != text || page.Details().LastSeen.String() != "2026-03-14") {
			t.Errorf("cause %d: %+v", cause, page)
		}
	}
}
