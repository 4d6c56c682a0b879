package wikilink

import (
	"math/rand/v2"
	"strings"
	"testing"

	"websearch/internal/weburl"
)

func TestResolve(t *testing.T) {
	const root = "file:///vault/"
	random := rand.New(rand.NewPCG(1, 2))
	for _, c := range []struct{ from, link, files, want string }{
		{"a/b/n.md", "Tea", "Tea.md a/c/Tea.md", "Tea.md"},
		{"a/n.md", "tea", "Tea.md a/Tea.md", "a/Tea.md"},
		{"a/b/n.md", "Tea", "other/Tea.md a/c/d/Tea.md a/c/d/e/Tea.md", "a/c/d/Tea.md"},
		{"n.md", "manual.pdf", "manual.md far/manual.pdf", "far/manual.pdf"},
		{"n.md", "manual.pdf", "manual.md", ""},
		{"n.md", "manual", "manual manual.pdf far/manual.md", "far/manual.md"},
		{"n.md", "manual", "manual.pdf", "manual.pdf"},
		{"n.md", "v1.2", "v1.md v1.2.md", "v1.2.md"},
		{"n.md", "far/Tea", "Tea.md afar/Tea.md x/far/Tea.md", "x/far/Tea.md"},
		{"n.md", "moved/Tea", "here/Tea.md", "here/Tea.md"},
		{"a/b/n.md", "../Tea", "Tea.md a/Tea.md a/b/Tea.md", "a/Tea.md"},
		{"a/n.md", "/b/Tea.md", "b/Tea.md c/b/Tea.md", "b/Tea.md"},
		{"n.md", "CAFE\u0301", "Caf\u00e9.md", "Caf\u00e9.md"},
		{"n.md", "why?100%", "why.md why?100%.md", "why?100%.md"},
		{"n.md", "guide/index", "index.md guide/index.md", "guide/index.md"},
		{"man3/a.3", "printf.1", "de/man1/printf.1.gz man1/printf.1.gz man3/printf.3.gz", "man1/printf.1.gz"},
	} {
		var r Resolver
		r.Want(root+c.from, c.link)
		files := strings.Fields(c.files)
		for _, i := range random.Perm(len(files)) {
			r.Offer(root + weburl.EscapePath(files[i]))
		}
		if got := weburl.Unescape(strings.TrimPrefix(r.Resolve(root+c.from, c.link), root)); got != c.want {
			t.Errorf("[[%s]] in %s, among %s: got %q, want %q", c.link, c.from, c.files, got, c.want)
		}
	}
}
