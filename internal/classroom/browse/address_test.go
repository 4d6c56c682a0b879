package browse

import (
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	whatwg "github.com/nlnwa/whatwg-url/url"
)

// agreeWithLibrary holds Normalize and Resolver to the library's own reading of a whole URL.
func agreeWithLibrary(t *testing.T, base string, hrefs ...string) {
	t.Helper()
	spell := func(u *whatwg.Url, err error) string {
		if err != nil || u.Scheme() != "http" && u.Scheme() != "https" && u.Scheme() != "file" {
			return ""
		}
		u.SetUsername("")
		u.SetPassword("")
		return normalizeEscapes(u.Href(true))
	}
	parsed, err := whatwg.NewParser(whatwg.WithPercentEncodeSinglePercentSign()).Parse(base)
	want := spell(parsed, err)
	if got := Normalize(base); got != want {
		t.Fatalf("%q is spelt %q, want %q", base, got, want)
	}
	if want == "" {
		return
	}
	resolve := Resolver(base)
	for _, href := range hrefs {
		if got, want := resolve(href), spell(parsed.Parse(href)); got != want {
			t.Fatalf("from %q, %q leads to %q, want %q", base, href, got, want)
		}
	}
}

func TestAddressesAgreeWithTheLibrary(t *testing.T) {
	schemes := []string{"", "", "", "http:", "HTTPS:", "file:", "http://", "http://a.test/", "file://", "file:///", "ftp:"}
	parts := []string{"/", "/", "/", "//", `\`, ".", "..", "%2e", "%2E.", "a", "B", "c:", "D|", "?", "#", "%", "%7e", "%c3", "4",
		" ", "\t", "\n", "\x00", "\x7f", "é", "\xc3", "\xa9", "@", ":", ":80", "localhost", "[::1]", "'", "{", "^", "+", "=", "&"}
	random := rand.New(rand.NewPCG(1, 2))
	link := func() string {
		text := schemes[random.IntN(len(schemes))]
		for range random.IntN(8) {
			text += parts[random.IntN(len(parts))]
		}
		return text
	}
	for range 5000 {
		agreeWithLibrary(t, link(), link(), link(), link())
	}
}

func FuzzAddressesAgreeWithTheLibrary(f *testing.F) {
	f.Add("http://ann:pw@A.test:80/a/b?q#f", "../%2e/c d?'%")
	f.Add("file:///C|/a/b", `\..\x`)
	f.Fuzz(func(t *testing.T, base, href string) { agreeWithLibrary(t, base, href, "x") })
}

func TestADeepPathCostsNoMoreThanItsLength(t *testing.T) {
	deep := strings.Repeat("a/", 50_000)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	got := Resolver("http://a.test/" + deep)("../" + deep)
	runtime.ReadMemStats(&after)
	if got != "http://a.test/"+deep[2:]+deep {
		t.Errorf("got the wrong URL, of %d bytes", len(got))
	}
	if used := after.TotalAlloc - before.TotalAlloc; used > 500*uint64(len(got)) {
		t.Errorf("allocated %d bytes for a URL of %d", used, len(got))
	}
}
