package weburl

import (
	"net/url"
	"testing"
)

func FuzzUnescape(f *testing.F) {
	for _, seed := range []string{"", "a%20b%C3%a9", "%", "%2", "%2g", "%+1", "%_1", "100%25%", "a+b"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		want, err := url.PathUnescape(text)
		if err != nil {
			want = text
		}
		if got := Unescape(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	})
}
