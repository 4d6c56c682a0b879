package robots

import (
	"errors"
	"math/rand/v2"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"websearch/internal/fetch"
)

func TestAllows(t *testing.T) {
	const all = "User-agent: *\n"
	for _, c := range []struct{ name, file, allowed, refused string }{
		{"empty", "", "/ /a", ""},
		{"empty rule", all + "Disallow:", "/ /a", ""},
		{"prefix", all + "Disallow: /a", "/ /b/a /A", "/a /ab /a/b /a?x"},
		{"longest wins", all + "Allow: /a/b\nDisallow: /a\nDisallow: /a/b/c", "/a/b", "/a /a/b/c"},
		{"allow wins a tie", all + "Disallow: /a\nAllow: /a", "/a", ""},
		{"root alone", all + "Disallow: /\nAllow: /$", "/ /robots.txt", "/a /?x"},
		{"wildcards", all + "Disallow: *.gif$\nDisallow: /a*b*c\nDisallow: /*?", "/x.gifs /acb", "/x.gif /x.gif.gif /abc /a/b/cd /p?"},
		{"our group replaces *", all + "Disallow: /\nUser-agent: WebSearch/1.0\nDisallow: /a", "/b", "/a"},
		{"our empty group", all + "Disallow: /\nUser-agent: websearch", "/a", ""},
		{"groups combine", "User-agent: websearch\nDisallow: /a\nUser-agent: x\nDisallow: /b\nUser-agent: websearch\nDisallow: /c", "/b", "/a /c"},
		{"agents share a group", "User-agent: x\n\nUser-agent: *\nSitemap: /s\nUser-agent: y\nDisallow: /a", "/b", "/a"},
		{"a delay does not end a group", all + "Crawl-delay: 1\nUser-agent: x\nDisallow: /", "", "/a"},
		{"other names", "User-agent: web\nUser-agent: websearcher\nDisallow: /", "/a", ""},
		{"rule before any group", "Disallow: /a\n" + all + "Disallow: /b", "/a", "/b"},
		{"escapes", all + "Disallow: /é\nDisallow: /%7ea\nDisallow: /x%2fy\nDisallow: /a b", "/x/y", "/%C3%A9 /~a /x%2Fy /a%20b"},
		{"escaped specials", all + "Disallow: /a%2A\nDisallow: /b%24\nDisallow: /c$d", "/ab /b", "/a* /b$ /c$d"},
		{"query escapes", all + "Disallow: /p?to=https://a", "/p", "/p?to=https%3A%2F%2Fa"},
		{"as typed", "\uFEFF\tUSER-AGENT\t: * # caf\xe9\r\n\r\n  disallow :\t/a  # why\rDisallow: b", "/c", "/a /b"},
		{"UTF-16", "\xff\xfe" + strings.Join(strings.Split(all+"Disallow: /a\n", ""), "\x00") + "\x00", "/b", "/a"},
		{"cut at a line", all + "Disallow: /a\n#" + strings.Repeat("x", MaxSize-40) + "\nDisallow: /bbbbbbbbbbbbbbbbbbbb", "/b /bbb", "/a"},
	} {
		rules := Parse([]byte(c.file))
		for want, paths := range map[bool]string{true: c.allowed, false: c.refused} {
			for path := range strings.FieldsSeq(paths) {
				if rules.Allows(path) != want {
					t.Errorf("%s: Allows(%s) = %v", c.name, path, !want)
				}
			}
		}
	}
}

func TestDelayAndSitemaps(t *testing.T) {
	for value, want := range map[string]time.Duration{
		"5": 5 * time.Second, "5s": 5 * time.Second, "5 seconds": 5 * time.Second, "0.5": time.Second / 2,
		"0,5": time.Second / 2, "500ms": time.Second / 2, "-3s": 0, "soon": 0, "": 0,
	} {
		rules := Parse([]byte("User-agent: x\nCrawl-delay: 99\nSitemap: http://a/s.xml\nUser-agent: *\nCrawl-delay: " + value))
		if rules.Delay != want || !slices.Equal(rules.Sitemaps, []string{"http://a/s.xml"}) {
			t.Errorf("%q gives %v and %v", value, rules.Delay, rules.Sitemaps)
		}
	}
}

func TestDelayEndsAGroupForTheClassroom(t *testing.T) {
	if !ParseDelayAsRule([]byte("User-agent: *\nCrawl-delay: 1\nUser-agent: x\nDisallow: /")).Allows("/a") {
		t.Error("the next group's rule was taken")
	}
}

func TestWildcardsMatchAsARegexp(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	word := func(letters string) string {
		out := "/"
		for range random.IntN(7) {
			out += string(letters[random.IntN(len(letters))])
		}
		return out
	}
	for range 3000 {
		pattern, path := word("ab/*")+[]string{"", "$"}[random.IntN(2)], word("ab/")
		want := regexp.MustCompile("^" + strings.ReplaceAll(pattern, "*", ".*")).MatchString(path)
		if Parse([]byte("User-agent: *\nDisallow: "+pattern)).Allows(path) == want {
			t.Fatalf("%s against %s: want a match to be %v", pattern, path, want)
		}
	}
}

func TestTags(t *testing.T) {
	for line, want := range map[string][2]bool{
		"NOINDEX": {true, false}, "noarchive, nofollow": {false, true}, "none": {true, true}, "all": {},
		"otherbot: noindex, nofollow": {}, "otherbot: noindex, webSearch: nofollow": {false, true},
		"max-image-preview: none": {}, "unavailable_after: Sat, 1 Jan 2050 10:00:00 GMT, noindex": {true, false},
	} {
		if noIndex, noFollow := Tags(http.Header{"X-Robots-Tag": {line}}); [2]bool{noIndex, noFollow} != want {
			t.Errorf("%q gives %v, %v", line, noIndex, noFollow)
		}
	}
}

func TestLoad(t *testing.T) {
	for _, c := range []struct {
		status   int
		location string
		want     string
	}{
		{200, "", "refused"}, {404, "", "allowed"}, {403, "", "allowed"}, {429, "", "error"}, {503, "", "error"},
		{301, "https://cdn.test/rules", "refused"}, {301, "/robots.txt", "allowed"},
		{301, "file:///rules", "allowed"}, {301, "http://127.0.0.1/rules", "allowed"},
	} {
		rules, err := Load("http://a.test", Parse, func(address *url.URL) (*fetch.Response, error) {
			response := &fetch.Response{Status: 200, Body: []byte("User-agent: *\nDisallow: /")}
			if address.Path == "/robots.txt" {
				response.Status, response.Header = c.status, http.Header{"Location": {c.location}}
			}
			return response, nil
		})
		got := "error"
		if !errors.Is(err, StatusError(c.status)) {
			got = map[bool]string{true: "allowed", false: "refused"}[rules.Allows("/")]
		}
		if got != c.want {
			t.Errorf("%d %s: %s, want %s", c.status, c.location, got, c.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("User-agent: *\nDisallow: /a*b$\nAllow: /%7e\nCrawl-delay: 1.5s\nSitemap: /s", "/a%2Fb?%")
	f.Fuzz(func(t *testing.T, file, path string) {
		rules := Parse([]byte(file))
		if rules.Delay < 0 || !rules.Allows("/robots.txt") {
			t.Errorf("delay %v, or robots.txt refuses itself", rules.Delay)
		}
		plain := Parse([]byte("#\n" + file))
		if crlf := Parse([]byte("#\r\n" + strings.ReplaceAll(file, "\n", "\r\n"))); crlf.Allows(path) != plain.Allows(path) {
			t.Error("line endings change the answer")
		}
	})
}
