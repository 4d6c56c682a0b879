package cli

import (
	"strings"
	"testing"

	"websearch/internal/search"
)

func TestMatchesAreHighlightedAndTextStaysText(t *testing.T) {
	result := search.Result{Snippet: "a\x1b[2J red fox", Marks: []search.Mark{{Start: 6, End: 13}}}
	if got := (style{colour: true}).marked(result, 0, 9); got != "a%1B[2J \x1b[1;33mred\x1b[0m" {
		t.Errorf("in colour: %q", got)
	}
	if got := (style{}).marked(result, 0, 13); got != "a%1B[2J red fox" {
		t.Errorf("plain: %q", got)
	}
	if got := (style{}).paint(bold, "a\u202eb"); got != "ab" {
		t.Errorf("a title: %q", got)
	}
	if got := (style{colour: true}).link("http://h.test/\x07", "t"); got != "\x1b]8;;http://h.test/%07\x1b\\t\x1b]8;;\x1b\\" {
		t.Errorf("a link: %q", got)
	}
}

func TestLinesBreakAtSpacesAndWideCharacters(t *testing.T) {
	for text, want := range map[string]string{
		"the quick brown fox jumps over": "the quick brown fox",
		"一二三四五六七八九十一二":                   "一二三四五六七八九十",
		"short":                          "short",
	} {
		if got := text[:lineEnd(text, 0, 20)]; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTheHeadingIsShownUnlessItIsTheTitle(t *testing.T) {
	for title, want := range map[string]string{"Installation": "1. Installation › Install\n", "Install": "1. Install\n", "Install | Acme": "1. Install | Acme\n"} {
		var out strings.Builder
		err := printResponse(&out, &search.Response{Results: []search.Result{{Title: title, Section: "Install"}}}, 0)
		if err != nil || !strings.HasPrefix(out.String(), want) {
			t.Errorf("got %q, %v; want %q", out.String(), err, want)
		}
	}
}

func TestAResultNamesItsTypeItsPlaceAndTheWordsThatOthersHave(t *testing.T) {
	var out strings.Builder
	result := search.Result{Title: "Talk", Type: "pptx", Page: 3, Missing: []string{"heron", "xyzzy"}}
	err := printResponse(&out, &search.Response{Missing: []string{"xyzzy"}, Results: []search.Result{result}}, 10)
	if want := "11. Talk\n    \n    (pptx, slide 3, without: heron)\n"; err != nil || !strings.Contains(out.String(), want) {
		t.Errorf("got %q, %v; want %q", out.String(), err, want)
	}
}
