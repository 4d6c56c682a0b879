package bookmarks

import (
	"fmt"
	"strings"
	"testing"
)

func TestFilesAsPeopleKeepThem(t *testing.T) {
	const both = "[{http://a.test/?x=1&y=2 Tea & cake} {https://b.test/ }]"
	for _, c := range []struct{ file, want string }{
		{`<!DOCTYPE NETSCAPE-Bookmark-file-1><H1>Bookmarks</H1><DL><p><DT><H3>Food</H3><DL><p>
			<DT><A HREF="http://a.test/?x=1&amp;y=2" ICON="data:,x">Tea &amp; cake</A><DD>a note</DL>
			<DT><a href='https://b.test/'>`, both},
		{`{"roots":{"bar":{"children":[{"name":"Tea & cake","url":"http://a.test/?x=1&y=2"}]},"other":{"url":"https://b.test/"}}}`, both},
		{`{"title":"","children":[{"title":"Tea & cake","uri":"http://a.test/?x=1&y=2"},{"uri":"https://b.test/"}]}`, both},
		{"\uFEFF# mine\r\n\r\n\thttp://a.test/?x=1&y=2\tTea & cake \r\nhttps://b.test/", both},
		{"Tea & cake: http://a.test/?x=1&y=2\rb.test/\r", both},
		{"- [Tea & cake](http://a.test/?x=1&y=2)\n2. <https://b.test/>\n", both},
		{"<HTTP://a.test/>, \"http://b.test/\";", "[{HTTP://a.test/ } {http://b.test/ }]"},
		{"http://a.test/wiki/Go_(game) # 100 rules\nlocalhost:81/a", "[{http://a.test/wiki/Go_(game) 100 rules} {http://localhost:81/a }]"},
		{"\xff\xfe" + strings.Join(strings.Split("http://a.test/\n", ""), "\x00") + "\x00", "[{http://a.test/ }]"},
		{"http://a.test/\n\nRecipes\n", "line 3 has no URL"},
		{"2024\n", "line 1 has no URL"},
		{`[{"url":"http://a.test/"}, {"url":"http://b`, "incomplete"},
		{"[1](http://a.test/)", "[{http://a.test/ 1}]"},
		{`{"url":`, "JSON is broken"},
		{"SQLite format 3\x00", "export the bookmarks"},
	} {
		list, err := parse(strings.NewReader(c.file))
		var marks []struct{ href, title string }
		for _, mark := range list.marks {
			marks = append(marks, struct{ href, title string }{mark.href, mark.title})
		}
		if got := fmt.Sprint(marks, err); !strings.Contains(got, c.want) {
			t.Errorf("%q gives %s, want %s", c.file, got, c.want)
		}
	}
}

func TestFoldersTagsNotesAndDates(t *testing.T) {
	const want = "Rye\nTry with caraway\nFood\nBread\n#rye\n#to do"
	for _, file := range []string{
		`<DL><DT><H3 PERSONAL_TOOLBAR_FOLDER="true">Bar</H3><DL><DT><H3>Empty</H3><DL></DL><DT><H3>Food</H3><DD>Not this
			<DL><DT><H3>Bread</H3><DL><p><DT><A HREF="http://a.test/" ADD_DATE="1700000000" TAGS="rye, to do">Rye</A>
			<DD>Try with<br>caraway</DL></DL></DL></DL>`,
		`{"roots":{"bar":{"name":"Bar","children":[{"name":"Food","children":[{"name":"Bread","children":[
			{"name":"Rye","url":"http://a.test/","date_added":"13344473600000000","tags":["rye","to do"],"note":"Try with caraway"}]}]}]}}}`,
		`{"root":"placesRoot","children":[{"title":"menu","root":"bookmarksMenuFolder","children":[{"title":"Food","children":[
			{"title":"Bread","children":[{"title":"Rye","uri":"http://a.test/","dateAdded":1700000000000000,"tags":"rye,to do",
			"annos":[{"name":"bookmarkProperties/description","value":"Try with caraway"}]}]}]}]}]}`,
	} {
		list, err := parse(strings.NewReader(file))
		if err != nil || len(list.marks) != 1 || list.isUnclosed {
			t.Fatalf("%+v, %v", list, err)
		}
		var l label
		l.add(list.marks[0])
		if l.String() != want || l.added.Unix() != 1700000000 {
			t.Errorf("%.20s gives %q, added on %v", file, l.String(), l.added)
		}
	}
}

func TestExportIsKnownToBeCutShortAtAnyByte(t *testing.T) {
	const head = "<!DOCTYPE NETSCAPE-Bookmark-file-1>\n<H1>Bookmarks</H1>\n"
	const file = head + `<DL><p><DT><H3>Food</H3><DL><p><DT><A HREF="http://a.test/">Tea</A></DL><p><DT><A HREF="http://b.test/">Rye</A></DL>`
	for size := len(head) + len("<D"); size <= len(file); size++ {
		if list := parseExport([]byte(file[:size])); list.isUnclosed != (size < len(file)) {
			t.Errorf("%q: unclosed is %v", file[:size], list.isUnclosed)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"- [a](http://a.test/) b.test", `<DT><A HREF="http://a.test/">a`, `{"a":[{"url":"http://a.test/"}]}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, file string) {
		if list, err := parse(strings.NewReader(file)); err != nil && list.marks != nil || len(list.marks) > len(file) {
			t.Errorf("%d bookmarks, and error %v", len(list.marks), err)
		}
	})
}
