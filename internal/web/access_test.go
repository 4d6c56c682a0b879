package web

import (
	"net/http"
	"net/url"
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
			{"Host", "localhost", "Cookie", "webSearch="}, {"Host", "localhost", "Cookie", "webSearch=" + proof("")}} {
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
	for _, r := range []reply{post("guess").is(401, "That is not the token"), s.get("/?q=dawn&token=guess").is(303)} {
		if r.lacks("guess").header.Get("Set-Cookie") != "" {
			t.Errorf("%s gave a cookie for a wrong token", r.path)
		}
	}
}
