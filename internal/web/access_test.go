package web

import (
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
)

const token = "correct+horse/battery="

func TestForeignHostIsRefused(t *testing.T) {
	s := stockedSite(t, Options{Hosts: []string{"search.example.org"}})
	for _, path := range []string{"/?q=heron", "/api/search?q=heron", "/opensearch.xml"} {
		for _, host := range []string{"localhost", "LOCALHOST.:9", "127.0.0.1:80", "127.0.1.1", "[::1]:8642", "[::1]", "Search.example.org"} {
			s.get(path, "Host", host).is(200)
		}
		for _, host := range []string{"example.org", "localhost.example.org", "127.0.0.1.example.org:8642", "192.0.2.1", "0.0.0.0"} {
			s.get(path, "Host", host).is(403).lacks("Heron")
		}
	}
	newSite(t, Options{AnyHost: true, Public: true}, nil).get("/", "Host", "example.org").is(200)
}

func TestOtherSitesMayOnlyLink(t *testing.T) {
	s := stockedSite(t, Options{})
	for _, from := range []string{"cross-site", "same-site"} {
		s.get("/?q=heron", "Sec-Fetch-Site", from, "Sec-Fetch-Dest", "document").is(200)
		for _, use := range []string{"empty", "iframe", "script", "image", "object"} {
			s.get("/api/search?q=heron", "Sec-Fetch-Site", from, "Sec-Fetch-Dest", use).is(403)
		}
	}
}

func TestNothingIsShownWithoutTheToken(t *testing.T) {
	s := stockedSite(t, Options{Token: token})
	stored := s.get("/?q=sticklebacks", "Authorization", "Bearer "+token).is(200).link("Heron")
	for _, path := range []string{"/", "/?q=dawn", "/?q=%", stored, "/api/search?q=dawn", "/api/search?q=dawn&token=", "/api/search?q=dawn&token=wrong"} {
		for _, header := range [][]string{nil, {"Authorization", "Bearer"}, {"Authorization", "Bearer " + token[:5]},
			{"Host", "localhost", "Cookie", "webSearch="}, {"Host", "localhost", "Cookie", "webSearch=." + proof("", "", "")}} {
			s.get(path, header...).is(401).lacks("Heron", "26 pages", "horse")
		}
	}
	s.get("/api/search?q=dawn", "Authorization", "bearer "+token).is(200, "Heron")
	s.get("/api/search?q=dawn&token="+url.QueryEscape(token)).is(200, "Heron")
}

func TestTokenIsExchangedForACookie(t *testing.T) {
	s := stockedSite(t, Options{Token: token, Origin: "https://search.example.org"})
	post := func(text string) reply {
		return s.send("POST", "/?q=dawn", "token="+url.QueryEscape(text), "Content-Type", "application/x-www-form-urlencoded")
	}
	for _, r := range []reply{post(token), post(token + "\r\n"), s.get("/?q=dawn&token=" + token), s.get("/?token=" + url.QueryEscape(token) + "&q=dawn")} {
		if to := r.is(303).header.Get("Location"); to != "/?q=dawn" {
			t.Errorf("%s leads to %s", r.path, to)
		}
		cookie, err := http.ParseSetCookie(r.header.Get("Set-Cookie"))
		check(t, err)
		if !cookie.HttpOnly || !cookie.Secure || cookie.SameSite != http.SameSiteLaxMode || strings.Contains(cookie.Value, "horse") {
			t.Errorf("the cookie is %v", cookie)
		}
		s.get("/?q=dawn", "Cookie", cookie.Name+"="+cookie.Value).is(200, "Heron")
		s.get("/api/search?q=dawn", "Cookie", cookie.Name+"="+cookie.Value).is(200, "Heron")
	}
	for _, r := range []reply{post("guess"), s.get("/?q=dawn&token=guess")} {
		if r.is(303).lacks("guess").header.Get("Set-Cookie") != "" {
			t.Errorf("%s gave a cookie for a wrong token", r.path)
		}
		s.get(r.header.Get("Location")).is(401, "That token is wrong").lacks("guess")
	}
}

func TestSigningOutEndsOneSessionForGood(t *testing.T) {
	options := Options{Token: token, SignOuts: filepath.Join(t.TempDir(), "tokens", "signed-out")}
	s := newSite(t, options, nil)
	signIn := func(cookie string) string {
		cookie, _, _ = strings.Cut(s.get("/?token="+token, "Host", "localhost", "Cookie", cookie).header.Get("Set-Cookie"), ";")
		return cookie
	}
	laptop, phone := signIn(""), signIn("")
	s.send("POST", "/sign-out", "", "Host", "localhost", "Cookie", signIn(laptop)).is(303)
	for _, server := range []*site{s, newSite(t, options, nil)} {
		server.get("/", "Host", "localhost", "Cookie", laptop).is(401)
		server.get("/", "Host", "localhost", "Cookie", "webSearch=x"+strings.TrimPrefix(laptop, "webSearch=")).is(401)
		server.get("/", "Host", "localhost", "Cookie", phone).is(200)
	}
}

// A browser shows its cookie to every port of the host, where another user's server may listen.
func TestCookieIsNoGoodToAnotherUser(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux tells whose connection it is")
	}
	s := stockedSite(t, Options{Token: token})
	for user, status := range map[string]int{strconv.Itoa(os.Geteuid()): 200, strconv.Itoa(os.Geteuid() + 1): 401, "": 401} {
		s.get("/api/search?q=dawn", "Host", "localhost", "Cookie", "webSearch=x; webSearch=id."+proof(token, user, "id")).is(status)
	}
	for _, host := range []string{"127.0.0.1", "[::1]"} {
		listener, err := net.Listen("tcp", host+":0")
		if err != nil {
			continue // there may be no IPv6
		}
		defer listener.Close()
		client, err := net.Dial("tcp", listener.Addr().String())
		check(t, err)
		defer client.Close()
		from, to := netip.MustParseAddrPort(client.LocalAddr().String()), netip.MustParseAddrPort(listener.Addr().String())
		if got := connectedUser(from, to); got != strconv.Itoa(os.Geteuid()) {
			t.Errorf("the connection to %s is of user %q", to, got)
		}
		if got := connectedUser(to, to); got != "" {
			t.Errorf("a connection that was never made is of user %q", got)
		}
	}
}

func TestOnlyAPublicAPIAllowsOtherOrigins(t *testing.T) {
	const allow = "Access-Control-Allow-Origin"
	fromDocs := []string{"Origin", "https://docs.example.org", "Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "empty", "Authorization", "Bearer " + token}
	public, private := stockedSite(t, Options{Public: true}), stockedSite(t, Options{Token: token})
	for _, r := range []reply{
		public.get("/api/search?q=heron", fromDocs...).is(200, "Heron"),
		public.get("/api/search", fromDocs...).is(400),
		public.send("OPTIONS", "/api/search", "", fromDocs...).is(200),
	} {
		if r.header.Get(allow) != "*" {
			t.Errorf("%s: a public API has the headers %v", r.path, r.header)
		}
	}
	for _, r := range []reply{
		private.get("/api/search?q=heron", fromDocs...).is(403),
		private.get("/api/search?q=heron&token="+token, fromDocs[:2]...).is(200),
		private.send("OPTIONS", "/api/search", "", fromDocs[:2]...).is(405),
		private.send("POST", "/sign-out", "", "Sec-Fetch-Site", "same-site", "Sec-Fetch-Dest", "document").is(403),
	} {
		if r.header.Get(allow) != "" {
			t.Errorf("%s: a private server allows %s", r.path, r.header.Get(allow))
		}
	}
}
