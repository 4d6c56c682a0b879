package check

import (
	"context"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"websearch/internal/classroom/classic"
)

// reportOn returns the report on a program that reads each page only after mistake has changed it.
func reportOn(t *testing.T, suite *Suite, c *Case, dialect classic.Dialect, mistake func(body string) string) string {
	t.Helper()
	want, err := suite.expect(t.Context(), c, dialect)
	if err != nil {
		t.Fatal(err)
	}
	read := func(_ context.Context, url string) (classic.Page, error) {
		name, _ := suite.web.locate(url)
		_, body := suite.web.answer(name)
		return dialect.PageAt(url, []byte(mistake(string(body)))), nil
	}
	walk := classic.Walk{Starts: c.starts, MaxPages: c.maxPages, Read: read, Warn: func(string) {}}
	walk.Seed, _ = classic.ParseSeed(c.seed)
	var got strings.Builder
	if _, err := walk.Run(t.Context(), &got); err != nil {
		t.Fatal(err)
	}
	f := &failure{c, want, &outcome{output: []byte(got.String() + "\n")}}
	return f.result(true, "again").Report
}

func replacing(pattern, with string) func(string) string {
	return func(body string) string { return regexp.MustCompile(pattern).ReplaceAllString(body, with) }
}

func withoutRepeatedLinks(body string) string {
	seen := map[string]bool{}
	return regexp.MustCompile(`href="[^"]*"`).ReplaceAllStringFunc(body, func(href string) string {
		if seen[href] {
			return ""
		}
		seen[href] = true
		return href
	})
}

func wantAll(t *testing.T, report string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(report, want) {
			t.Errorf("the report lacks %q:\n%s", want, report)
		}
	}
}

func TestAReportShowsTheCause(t *testing.T) {
	const python2, python3, browser = classic.Python2, classic.Python3, classic.Browser
	for _, test := range []struct {
		name, of string
		dialect  classic.Dialect
		mistake  func(string) string
		want     []string
	}{
		{"comments dropped", "20-text-nodes", python2, replacing(`<!--.*?-->`, ""),
			[]string{`a comment: "a remark before the root"`, `a title: "Tea & Toast"`, "The words of a comment are terms too"}},
		{"comments dropped under Python 3", "20-text-nodes", python3, replacing(`<!--.*?-->`, ""), []string{`a comment: "b'a remark before the root'"`}},
		{"last comment dropped", "20-text-nodes", python2, replacing(`<!-- and.*-->`, ""), []string{`a comment: "and one after"`, "that whole piece"}},
		{"doctype dropped", "20-text-nodes", python2, replacing(`<!DOCTYPE html>`, ""), []string{`the doctype: "html"`}},
		{"script dropped", "20-text-nodes", python2, replacing(`(?s)<script>.*</script>`, ""), []string{`a script: "var kettle`}},
		{"style dropped", "20-text-nodes", python2, replacing(`<style>.*</style>`, ""), []string{`a style sheet: "p { color: teal }"`}},
		{"attribute read", "20-text-nodes", python2, replacing(`<img alt="(.*?)">`, "$1"), []string{`the page's source: `, `<img alt=\"unseen\">`}},
		{"word not divided", "20-text-nodes", browser, replacing(`Don't`, "Dont"), []string{`text: "Don't mix`}},
		{"redirect followed", "19-responses", python2, replacing(`Moved`, "never"), []string{"is a redirect (301)"}},
		{"links made unique", "08-walk-hop-limits", python2, withoutRepeatedLinks, []string{
			"5 on http://campus.test/room12.html, at hop 2",
			"1 http://campus.test/room25.html (repeats link 0)  <- the draw picks this one",
			"2 http://campus.test/room15.html  <- the program took this one",
			"drops repeated links counts 4 here",
		}},
		{"relative link followed", "18-links", python2, replacing(`href="never`, `href="http://oddities.test/never`),
			[]string{"0 on http://oddities.test/relative.html, where the walk ends", `do not count: "never.html"`, "none of these links"}},
		{"no link found", "03-one-hop", python2, replacing(`href`, "name"), []string{"took no link to a new page", "<- the draw picks this one"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			suite, err := Load("", nil)
			if err != nil {
				t.Fatal(err)
			}
			if err := suite.Keep([]string{test.of}); err != nil {
				t.Fatal(err)
			}
			wantAll(t, reportOn(t, suite, &suite.Cases[0], test.dialect, test.mistake), test.want...)
		})
	}
}

func TestALongListKeepsTheLinksThatMatter(t *testing.T) {
	var page strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&page, `<a href="http://a.test/%d"></a>`, max(i, 500))
	}
	files := fstest.MapFS{
		"web/a.test/index.html": {Data: []byte(page.String())},
		"cases/a/urls.txt":      {Data: []byte("http://a.test/ 1")},
		"cases/a/args":          {Data: []byte("5 1")},
	}
	suite, err := load(files, files, func(string) {})
	if err != nil {
		t.Fatal(err)
	}
	report := reportOn(t, suite, &suite.Cases[0], classic.Python2, withoutRepeatedLinks)
	wantAll(t, report, "1000 on", "840 http://a.test/840  <- the draw", "920 http://a.test/920  <- the program")
	if lines := strings.Count(report, "\n"); lines > 40 {
		t.Errorf("the report has %d lines", lines)
	}
}

func TestEveryTermIsFoundInItsPiece(t *testing.T) {
	suite, err := Load("", nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range suite.web.pages {
		body, err := fs.ReadFile(suite.web.files, name)
		if err != nil {
			t.Fatal(err)
		}
		for _, dialect := range []classic.Dialect{classic.Python2, classic.Python3, classic.Browser} {
			page := dialect.PageAt("http://a.test/", slices.Clone(body))
			explanation := dialect.Explain(page)
			n := 0
			for term := range page.Terms {
				piece, offset, _ := explanation.Term(n)
				if !strings.HasPrefix(strings.ToLower(piece.Text[offset:]), string(term)) {
					t.Fatalf("%s, %s: term %d, %q, is not at %d of %.80q", name, dialect, n, term, offset, piece.Text)
				}
				n++
			}
			if !slices.Equal(page.Body, body) {
				t.Errorf("%s, %s: reading the page changed its bytes", name, dialect)
			}
		}
	}
}
