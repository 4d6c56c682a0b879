package web

import (
	"net/url"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"websearch/internal/indexer"
)

func (r reply) has(header, want string) reply {
	r.t.Helper()
	if got := r.header.Get(header); got != want {
		r.t.Errorf("%s: %s is %q, want %q", r.path, header, got, want)
	}
	return r
}

func (r reply) isFile(content, media, disposition string) reply {
	r.t.Helper()
	if r.is(200).body != content {
		r.t.Errorf("%s is %.100q, want %.100q", r.path, r.body, content)
	}
	return r.has("Content-Type", media).has("Content-Disposition", disposition).has("X-Content-Type-Options", "nosniff")
}

func TestOriginalsAreShownOrSaved(t *testing.T) {
	const saved = "application/octet-stream"
	s := homeSite(t, Options{})
	original := func(query, text string) reply { return s.get(s.get("/?q=" + url.QueryEscape(query)).link(text)) }
	original("plan", "Open original").isFile(picture(t), "image/png", `inline; filename="roof plan.png"`)
	original("drawing", "Open original").isFile(hostileSVG, "image/svg+xml", "inline; filename=drawing.svg").has("Content-Security-Policy", sandboxPolicy)
	original("booby", "Download original").isFile(hostileHTML, saved, "attachment; filename=trap.html").has("Content-Security-Policy", sandboxPolicy)
	original("cheque", "Download original").isFile(receipt, saved, "attachment; filename=receipt.txt")
	original("scaffolding", "Download original").isFile("Scaffolding for the roof costs 400.\n", saved, `attachment; filename="estimate 1.txt"`)
	original("flashing", "Download original").is(200, "Message-ID: <2@").lacks("Message-ID: <1@").
		has("Content-Disposition", `attachment; filename="Re: A leak in the roof.eml"`)
}

func TestAttachmentIsSavedFromAnyKindOfMailFile(t *testing.T) {
	_, message, _ := strings.Cut(mailbox, "10:30:00 2025\n")
	for _, files := range []map[string]string{
		{"a.eml": message}, {"Inbox": mailbox, "Inbox.msf": ""}, {"mail.zip": zipOf(t, map[string]string{"All.mbox": mailbox})},
		{"cur/1741080600.M1.host": message, "new/.keep": "", "tmp/.keep": ""},
	} {
		s := newSite(t, Options{}, nil)
		s.add("mail", "", files)
		s.get(s.get("/?q=scaffolding").link("Download original")).is(200, "costs 400").lacks("<html", "Subject")
		s.get(s.get("/?q=flashing").link("Download original")).is(200, "Message-ID: <2@")
	}
}

func TestPDFOpensAtItsPageAndComesInRanges(t *testing.T) {
	survey := pdfOf("The marsh was walked in spring.", "A whimbrel was seen near the dyke.")
	s := newSite(t, Options{Path: "/search"}, nil)
	s.add("papers", "https://example.org/papers/", map[string]string{"größe #1?.pdf": survey})
	results := s.get("/?q=whimbrel")
	link := results.link("Open original")
	if inBar := s.get(results.link("Stored copy")).link("Open original"); !strings.HasSuffix(link, "#page=2") || inBar != link {
		t.Errorf("the result leads to %s, and the bar to %s", link, inBar)
	}
	s.get(link).isFile(survey, pdfType, "inline; filename*=utf-8''gr%C3%B6%C3%9Fe%20#1%3F.pdf")
	if part := s.get(link, "Range", "bytes=1-3").is(206).body; part != "PDF" {
		t.Errorf("the range is %q", part)
	}
}

func TestOriginalsAreTheOwnersAlone(t *testing.T) {
	for status, all := range map[int][]Options{401: {{Token: token}}, 404: {{Public: true}, {Remote: true}}} {
		for _, options := range all {
			s := homeSite(t, options)
			for _, file := range []string{"trap.html", "drawing.svg"} {
				s.get("/original/x" + s.entry("home/House/"+file)).is(status).lacks("hacked")
			}
			s.get("/?q=roof").lacks("/original/")
			s.get("/page" + s.entry("home/House/trap.html")).lacks("/original/")
		}
	}
}

func TestOnlyEntriesHaveOriginals(t *testing.T) {
	s := homeSite(t, Options{})
	s.write("", map[string]string{"outside.txt": "sesame", "home/later.txt": "sesame", "home/.ssh/key": "sesame"})
	trap := s.entry("home/House/trap.html")
	for _, query := range []string{
		s.entry("outside.txt"), s.entry("home/later.txt"), s.entry("home/.ssh/key"), s.entry("home/House"), s.entry("home/Tax papers/old.zip/none"),
		trap + "/../../../outside.txt", trap + "%252F..%252F..%252F..%252Foutside.txt", trap + "%00", "?url=" + url.QueryEscape(s.path("outside.txt")), "",
	} {
		s.get("/original/outside.txt"+query).is(404, "not in the index").lacks("sesame")
	}
}

func TestLinkSwappedInLeadsNowhere(t *testing.T) {
	s := homeSite(t, Options{})
	s.write("", map[string]string{"outside/trap.html": "sesame", "home/.ssh/key": "sesame"})
	trap := "/original/x" + s.entry("home/House/trap.html")
	for _, target := range []string{s.path("outside/trap.html"), "../../outside/trap.html", "../.ssh/key"} {
		s.swap("home/House/trap.html", target)
		s.get(trap).is(403, "through a link", "Read the stored copy").lacks("sesame")
	}
	s.swap("home/House/trap.html", s.path("home/House/drawing.svg"))
	s.get(trap).is(200, "<svg") // which is an entry too
	s.swap("home/House", s.path("outside"))
	s.get(trap).is(403).lacks("sesame")

	s.write("", map[string]string{"one.md": "A linnet."})
	s.index(s.path("one.md"), func(job *indexer.Job) { job.Options.BaseURL = "https://example.org/" })
	alone := s.get("/?q=linnet").link("Download original")
	s.get(alone).is(200, "A linnet.")
	s.swap("one.md", "outside/trap.html")
	s.get(alone).is(403).lacks("sesame")
}

func TestArchivedPageVouchesForNoFile(t *testing.T) {
	const response = "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n<p>A siskin."
	archive := "WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: https://example.org/.ssh/key\r\nWARC-Date: 2020-01-01T00:00:00Z\r\n" +
		"Content-Type: application/http; msgtype=response\r\nContent-Length: " + strconv.Itoa(len(response)) + "\r\n\r\n" + response + "\r\n\r\n"
	s := newSite(t, Options{}, nil)
	s.add("site", "https://example.org/", map[string]string{"a.md": "A linnet.", "crawl.warc": archive, ".ssh/key": "sesame"})
	s.get("/?q=siskin").is(200, "1 result").lacks("/original/")
	s.get("/original/key?url=https://example.org/.ssh/key").is(404).lacks("sesame")
	s.swap("site/a.md", ".ssh/key")
	s.get(s.get("/?q=linnet").link("Download original")).is(403).lacks("sesame")
}

func TestSourceLeadsWhereItDidWhenIndexed(t *testing.T) {
	for source, target := range map[string]string{"notes": "", "a.md": "/a.md"} {
		s := newSite(t, Options{}, nil)
		s.write("", map[string]string{"first/a.md": "A linnet.", "second/a.md": "A linnet."})
		check(t, os.Chtimes(s.path("first/a.md"), time.Time{}, time.Unix(1e9, 0))) // so that only the link differs
		check(t, os.Chtimes(s.path("second/a.md"), time.Time{}, time.Unix(1e9, 0)))
		s.swap(source, "first"+target)
		s.index(s.path(source), func(*indexer.Job) {})
		original := s.get("/?q=linnet").link("Download original")
		s.get(original).is(200, "A linnet.")
		s.swap(source, "second"+target)
		s.get(original).is(403)
		s.index(s.path(source), func(*indexer.Job) {})
		s.await(original, "A linnet.").is(200)
	}
}

func TestLinksAreFollowedWhereTheOwnerAsked(t *testing.T) {
	s := newSite(t, Options{}, nil)
	s.write("", map[string]string{"outside/a.md": "A linnet.", "real/b.md": "A siskin."})
	s.swap("real/more", "../outside")
	s.swap("notes", "real") // the source itself may always be a link
	s.index(s.path("notes"), func(*indexer.Job) {})
	s.get(s.get("/?q=siskin").link("Download original")).is(200, "A siskin.")
	s.index(s.path("notes"), func(job *indexer.Job) { job.Options.FollowLinks = true })
	s.get(s.await("/?q=linnet", "1 result").link("Download original")).is(200, "A linnet.")
}

func TestGoneOriginalOffersTheStoredCopy(t *testing.T) {
	s := homeSite(t, Options{})
	check(t, os.Remove(s.path("home/House/trap.html")))
	s.write("home", map[string]string{"Tax papers/old.zip": zipOf(t, map[string]string{"other.txt": "x"})})
	for _, word := range []string{"booby", "cheque"} {
		gone := s.get(s.get("/?q="+word).link("Download original")).is(404, "The original is gone").has("Content-Disposition", "")
		s.get(gone.link("Read the stored copy")).is(200, word)
	}
	check(t, os.Mkdir(s.path("home/House/trap.html"), 0o700))
	s.get("/original/x"+s.entry("home/House/trap.html")).is(404, "The original is gone")
}
