package weburl

import (
	"math/rand/v2"
	"testing"
)

func TestResolve(t *testing.T) {
	const page = "http://h.test/docs/a/page.html?x=/y"
	for _, c := range []struct{ base, href, want string }{
		{"", "b.html#top", "http://h.test/docs/a/b.html"},
		{"", "../../../b", "http://h.test/b"},
		{"/v2/", "a.html", "http://h.test/v2/a.html"},
		{"", " b\n.html\t", "http://h.test/docs/a/b.html"},
		{"", "?q=é", "http://h.test/docs/a/page.html?q=%C3%A9"},
		{"", "?q=%c3%a9", "http://h.test/docs/a/page.html?q=%C3%A9"},
		{"", "/100%", "http://h.test/100%25"},
		{"", `\%7Euser\x`, "http://h.test/~user/x"},
		{"", "//me:secret@OTHER.test:80", "http://other.test/"},
		{"", "mailto:a@h.test", ""},
		{"", "javascript:alert(1)", ""},
		{"", "http://[", ""},
	} {
		if got, _ := NewBase(page, c.base).Resolve(c.href); got != c.want {
			t.Errorf("base %q, href %q: got %q, want %q", c.base, c.href, got, c.want)
		}
	}
}

var bases = []string{"http://h.test/", "https://h.test:8443/a//b/c.html?d/e", "file:///home/me/x.html", "file:///C:/x/y"}

func checkShortcut(t *testing.T, href string) {
	t.Helper()
	for _, page := range bases {
		base := NewBase(page, "")
		if got, ok := base.resolvePlain(href); ok {
			if want, _ := base.resolveAny(href); got != want {
				t.Fatalf("%q from %q: got %q, the full parser gives %q", href, page, got, want)
			}
		}
	}
}

func TestShortcutAgreesWithTheFullParser(t *testing.T) {
	pieces := []string{"a", "B.html", "/", "../", "./", ".", "..", "#x", "?q", "http://h.test", "file://", "~", "%2e", ":", " "}
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		href := ""
		for range random.IntN(6) {
			href += pieces[random.IntN(len(pieces))]
		}
		checkShortcut(t, href)
	}
}

func FuzzShortcut(f *testing.F) {
	f.Add("../a/b.html#c")
	f.Fuzz(checkShortcut)
}
