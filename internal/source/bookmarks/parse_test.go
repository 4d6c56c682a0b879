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
		{`{"url":`, "JSON is broken"},
		{"SQLite format 3\x00", "export the bookmarks"},
	} {
		marks, err := parse(strings.NewReader(c.file))
		if got := fmt.Sprint(marks, err); !strings.Contains(got, c.want) {
			t.Errorf("%q gives %s, want %s", c.file, got, c.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"- [a](http://a.test/) b.test", `<DT><A HREF="http://a.test/">a`, `{"a":[{"url":"http://a.test/"}]}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, file string) {
		if marks, err := parse(strings.NewReader(file)); err != nil && marks != nil || len(marks) > len(file) {
			t.Errorf("%d bookmarks, and error %v", len(marks), err)
		}
	})
}
