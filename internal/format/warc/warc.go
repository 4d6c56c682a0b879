// Package warc reads web archives (ISO 28500) as a stream.
package warc

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/textproto"
	"strings"
	"time"

	"websearch/internal/format/holder"
	"websearch/internal/weburl"
)

// Each is a holder.Each for the pages and redirects of an archive. Error pages, requests and the
// crawler's own notes are left out. A member's Stamp is the digest of its payload.
func Each(_ context.Context, f holder.File, visit func(holder.Member) error) error {
	r := reader{records: newRecords(f.Body), firstURL: map[string]string{}}
	for {
		header, err := r.next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if m := r.capture(header); m.Open != nil || m.Err != nil || m.Repeats || m.Target != "" && m.Target != m.URL {
			if err := visit(m); err != nil {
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

func (r *reader) capture(header textproto.MIMEHeader) holder.Member {
	m := holder.Member{URL: webAddress(header.Get("WARC-Target-URI"))}
	if m.URL == "" || m.URL == weburl.Origin(m.URL)+"/robots.txt" {
		return holder.Member{}
	}
	m.Date, _ = time.Parse(time.RFC3339, header.Get("WARC-Date"))
	digest := header.Get("WARC-Payload-Digest")
	m.Stamp = cmp.Or(digest, header.Get("WARC-Date")+m.URL)
	switch strings.ToLower(header.Get("WARC-Type")) {
	case "resource":
		m.ContentType = header.Get("Content-Type")
		m.Open = func() (io.Reader, error) { return &r.block, nil }
	case "response":
		r.readResponse(&m)
	case "revisit":
		if r.block.left > 0 { // it may hold the response's header
			r.readResponse(&m)
			if m.Open == nil {
				break
			}
		}
		m.Open, m.Repeats = nil, true
		m.Target = cmp.Or(webAddress(header.Get("WARC-Refers-To-Target-URI")), r.firstURL[digest])
		m.Stamp = cmp.Or(digest, header.Get("WARC-Refers-To-Date")+m.Target)
	}
	if _, seen := r.firstURL[digest]; !seen && digest != "" && m.Open != nil {
		r.firstURL[digest] = m.URL
	}
	return m
}

// webAddress normalizes an http or https URL, which WARC 1.0 writes between angle brackets.
func webAddress(uri string) string {
	address, _ := weburl.Normalize(strings.TrimSuffix(strings.TrimPrefix(uri, "<"), ">"))
	if !strings.HasPrefix(address, "http") {
		return ""
	}
	return address
}

func (r *reader) readResponse(m *holder.Member) {
	budget := &io.LimitedReader{R: &r.block, N: maxHeader}
	r.response.Reset(budget)
	status, header, err := readHeader(&r.response)
	if err != nil {
		m.Err = fmt.Errorf("the archived response is damaged: %w", err)
		return
	}
	budget.N = math.MaxInt64
	switch location := header.Get("Location"); {
	case status == http.StatusOK || status == http.StatusNonAuthoritativeInfo:
		m.ContentType = header.Get("Content-Type")
		m.Open = func() (io.Reader, error) { return payload(&r.response, header) }
	case status >= http.StatusMultipleChoices && status < http.StatusBadRequest && location != "":
		target, _ := weburl.NewBase(m.URL, "").Resolve(location)
		m.Target = webAddress(target)
	}
}
