package warc

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"websearch/internal/format/holder"
)

func record(kind, uri, block string, more ...string) string {
	header := append([]string{"WARC/1.0", "WARC-Type: " + kind, "WARC-Target-URI: " + uri, fmt.Sprint("Content-Length: ", len(block))}, more...)
	return strings.Join(header, "\r\n") + "\r\n\r\n" + block + "\r\n\r\n"
}

func answer(status, body string, header ...string) string {
	return strings.Join(append([]string{"HTTP/1.1 " + status}, header...), "\r\n") + "\r\n\r\n" + body
}

func packed(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return out.String()
}

func chunked(text string) string {
	return fmt.Sprintf("2\r\n%s\r\n%x\r\n%s\r\n0\r\n\r\n", text[:2], len(text)-2, text[2:])
}

func content(m holder.Member) (string, error) {
	body, err := m.Open()
	if err != nil {
		return "", err
	}
	data, err := io.ReadAll(io.LimitReader(body, 2*maxHeader))
	return string(data), err
}

// captures lists what an archive gives. A capture that cannot be read whole ends in "!".
func captures(archive io.Reader) (list []string, err error) {
	err = Each(context.Background(), holder.File{Body: archive}, func(c holder.Member) error {
		said := "-> " + c.Target
		if c.Repeats {
			said = "= " + c.Target
		}
		if c.Open != nil {
			said, c.Err = content(c)
		}
		if c.Err != nil {
			said = "!"
		}
		list = append(list, c.URL+" "+said)
		return nil
	})
	return list, err
}

func TestCaptures(t *testing.T) {
	const a, b = "http://x.org/a", "http://x.org/b"
	const inChunks, inGzip = "Transfer-Encoding: chunked", "Content-Encoding: gzip"
	long := strings.Repeat("tea ", maxHeader/3)
	for name, test := range map[string]struct{ archive, want string }{
		"wget's brackets":  {record("response", "<HTTP://X.org:80/a#top>", answer("200 OK", "tea")), a + " tea"},
		"HTTP/2":           {record("response", a, "HTTP/2 200\r\n\r\ntea"), a + " tea"},
		"early hints":      {record("response", a, answer("103 Early Hints", answer("200 OK", "tea"))), a + " tea"},
		"a long page":      {strings.Repeat(record("response", a, answer("200 OK", long)), 2), a + " " + long + "|" + a + " " + long},
		"chunks and gzip":  {record("response", a, answer("200 OK", chunked(packed("tea")), inChunks, inGzip)), a + " tea"},
		"stored decoded":   {record("response", a, answer("200 OK", "tea leaves", inChunks, inGzip, "Content-Length: 2")), a + " tea leaves"},
		"a resource":       {record("resource", a, "tea"), a + " tea"},
		"a redirect":       {record("response", a, answer("301 Moved", "", "Location: b")), a + " -> " + b},
		"a revisit by URL": {record("revisit", a, "", "WARC-Refers-To-Target-URI: "+b), a + " = " + b},
		"a revisit by digest": {
			record("response", a, answer("200 OK", "tea"), "WARC-Payload-Digest: sha1:A") +
				record("revisit", a, answer("200 OK", ""), "WARC-Payload-Digest: sha1:A") +
				record("revisit", b, answer("200 OK", ""), "WARC-Payload-Digest: sha1:A"),
			a + " tea|" + a + " = " + a + "|" + b + " = " + a,
		},
		"a damaged response costs itself alone": {
			record("response", a, "nonsense") + record("response", b, answer("200 OK", "tea")), a + " !|" + b + " tea",
		},
		"what is not a page": {
			record("warcinfo", "", "software: x") + record("request", a, "GET /a HTTP/1.1\r\n\r\n") +
				record("response", a, answer("404 Not Found", "gone")) + record("resource", "metadata://x.org/log", "log") +
				record("resource", "file:///notes.txt", "notes") + record("response", "http://x.org/robots.txt", answer("200 OK", "Allow: /")),
			"",
		},
	} {
		list, err := captures(strings.NewReader(test.archive))
		if got := strings.Join(list, "|"); got != test.want || err != nil {
			t.Errorf("%s: got %.100q, %v; want %.100q", name, got, err, test.want)
		}
	}
}

func TestEveryCodingIsReadWhetherOrNotItWasStoredDecoded(t *testing.T) {
	file, err := os.Open("testdata/codings.warc")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	list, err := captures(file)
	if err != nil || len(list) != 7 {
		t.Fatalf("got %q, %v", list, err)
	}
	for _, capture := range list {
		if !strings.HasSuffix(capture, "page has some text.</p></body></html>") {
			t.Errorf("got %q", capture)
		}
	}
}

func TestArchiveCutAnywhereKeepsWhatCameBefore(t *testing.T) {
	first, second := record("response", "http://x.org/a", answer("200 OK", "tea")), record("response", "http://x.org/b", answer("200 OK", "milk"))
	for kept := 1; kept < len(strings.TrimSpace(second)); kept++ {
		list, err := captures(strings.NewReader(first + second[:kept]))
		if !errors.Is(err, ErrCutOff) || !slices.Equal(slices.DeleteFunc(list, func(s string) bool { return s == "http://x.org/b !" }), []string{"http://x.org/a tea"}) {
			t.Fatalf("cut after %q: got %q, %v", second[:kept], list, err)
		}
	}
}

type repeated byte

func (r repeated) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = byte(r)
	}
	return len(p), nil
}

func TestEndlessHeaderIsRefused(t *testing.T) {
	for _, start := range []string{"", "WARC/1.0\r\nName: "} {
		for _, filler := range []repeated{0, '\n', 'a'} {
			if _, err := captures(io.MultiReader(strings.NewReader(start), filler)); !errors.Is(err, errMalformed) {
				t.Errorf("%q and then %q: got %v", start, filler, err)
			}
		}
	}
}

func FuzzEach(f *testing.F) {
	f.Add(record("response", "<http://x.org/a>", answer("200 OK", chunked(packed("tea")), "Transfer-Encoding: chunked", "Content-Encoding: gzip")) +
		record("revisit", "http://x.org/b", answer("302 Found", "", "Location: a")))
	f.Fuzz(func(t *testing.T, archive string) {
		list, _ := captures(strings.NewReader(archive))
		for _, capture := range list {
			if !strings.HasPrefix(capture, "http") {
				t.Errorf("not a web page: %q", capture)
			}
		}
	})
}
