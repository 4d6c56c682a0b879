package browse

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzAnyBytesGiveValidTextAndCleanLinks(f *testing.F) {
	f.Add("<title>日本\n語</title><h1>a<a href=#x>¶</a></h1><p hidden>b<a href='../%7e%?\xff'>")
	f.Fuzz(func(t *testing.T, body string) {
		page := HTML(UTF8([]byte(body), ""))
		if !utf8.Valid(page.Text) {
			t.Errorf("the text %q is not UTF-8", page.Text)
		}
		for _, href := range page.Links {
			if address := Resolver("http://a.test/b/")(href); strings.ContainsAny(address, "#\n ") {
				t.Errorf("%q leads to %q", href, address)
			}
		}
	})
}
