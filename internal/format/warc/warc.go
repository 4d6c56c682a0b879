// Package warc reads web archives (ISO 28500) as a stream.
package warc

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/textproto"
	"strings"
	"time"

	"websearch/internal/weburl"
)

// A Capture is what a URL gave when it was archived. It has one of Body, Target and Err.
type Capture struct {
	URL         string // normalized
	Date        time.Time
	ContentType string
	Body        io.Reader // decoded; good until the next capture
	Target      string    // where it redirects, or a URL that gave the same bytes before
	Err         error
}

// Each passes the pages and redirects of an archive to visit, in order. Error pages, requests and
// the crawler's own notes are left out.
func Each(archive io.Reader, visit func(Capture) error) error {
	r := reader{records: newRecords(archive), firstURL: map[string]string{}}
	for {
		header, err := r.next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if c := r.capture(header); c.Body != nil || c.Err != nil || c.Target != "" && c.Target != c.URL {
			if err := visit(c); err != nil {
				return err
			}
		}
	}
}

type reader struct {
	*records
	response bufio.Reader
	firstURL map[string]string // by the digest of a payload
}

func (r *reader) capture(header textproto.MIMEHeader) Capture {
	c := Capture{URL: webAddress(header.Get("WARC-Target-URI"))}
	if c.URL == "" || c.URL == weburl.Origin(c.URL)+"/robots.txt" {
		return Capture{}
	}
	c.Date, _ = time.Parse(time.RFC3339, header.Get("WARC-Date"))
	digest := header.Get("WARC-Payload-Digest")
	switch strings.ToLower(header.Get("WARC-Type")) {
	case "resource":
		c.ContentType, c.Body = header.Get("Content-Type"), &r.block
	case "response":
		r.readResponse(&c)
	case "revisit":
		if r.block.left > 0 { // it may hold the response's header
			if r.readResponse(&c); c.Body == nil {
				break
			}
		}
		c.Body, c.Target = nil, cmp.Or(webAddress(header.Get("WARC-Refers-To-Target-URI")), r.firstURL[digest])
	}
	if _, seen := r.firstURL[digest]; !seen && digest != "" && c.Body != nil {
		r.firstURL[digest] = c.URL
	}
	return c
}

// webAddress normalizes an http or https URL, which WARC 1.0 writes between angle brackets.
func webAddress(uri string) string {
	address, _ := weburl.Normalize(strings.TrimSuffix(strings.TrimPrefix(uri, "<"), ">"))
	if !strings.HasPrefix(address, "http") {
		return ""
	}
	return address
}

func (r *reader) readResponse(c *Capture) {
	budget := &io.LimitedReader{R: &r.block, N: maxHeader}
	r.response.Reset(budget)
	status, header, err := readHeader(&r.response)
	if err != nil {
		c.Err = fmt.Errorf("the archived response is damaged: %w", err)
		return
	}
	budget.N = math.MaxInt64
	switch location := header.Get("Location"); {
	case status == http.StatusOK || status == http.StatusNonAuthoritativeInfo:
		c.ContentType = header.Get("Content-Type")
		if c.Body, c.Err = payload(&r.response, header); c.Err != nil {
			c.Body = nil
		}
	case status >= http.StatusMultipleChoices && status < http.StatusBadRequest && location != "":
		target, _ := weburl.NewBase(c.URL, "").Resolve(location)
		c.Target = webAddress(target)
	}
}
