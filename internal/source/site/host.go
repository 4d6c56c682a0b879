package site

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"runtime"
	"strconv"
	"strings"
	"time"

	"websearch/internal/fetch"
	"websearch/internal/format"
	"websearch/internal/weburl"
)

// retries is how many more times a request is made after a failure that may pass.
const retries = 3

// A host makes a crawl's requests: politely, again when they fail, and with the user's header
// only where it belongs.
type host struct {
	client  *fetch.Client
	pace    *pace
	backOff time.Duration
	stop    context.CancelCauseFunc // ends the crawl with an error

	header  http.Header
	trusted string // the origin that header is for
	home    string // the start page once it is known: while it answers, the site is up

	// Each request takes a buffer, and keeps it until its body has been read into a page. There
	// are more of them than connections, so that the next request need not wait for that.
	buffers chan []byte
}

func newHost(origin string, header http.Header, connections int, waits timing, stop context.CancelCauseFunc) *host {
	h := &host{
		client:  fetch.New(fetch.Options{Timeout: waits.timeout, MaxBytes: format.MaxSize}),
		pace:    newPace(connections),
		backOff: waits.backOff,
		stop:    stop,
		header:  http.Header{},
		trusted: origin,
		buffers: make(chan []byte, connections+runtime.GOMAXPROCS(0)),
	}
	for range cap(h.buffers) {
		h.buffers <- nil
	}
	for name, values := range header {
		switch name = http.CanonicalHeaderKey(name); name {
		case "Accept-Encoding", "If-None-Match", "If-Modified-Since", "Range":
			// Copied from a browser along with a cookie, these would garble every page.
		default:
			h.header[name] = append(h.header[name], values...)
		}
	}
	return h
}

func (h *host) trusts(origin string) bool {
	return origin == h.trusted || strings.HasPrefix(h.trusted, "http:") && origin == "https:"+h.trusted[len("http:"):]
}

func (h *host) request(address string, condition http.Header, wantBody func(*fetch.Response) bool) (fetch.Request, error) {
	parsed, err := url.Parse(address)
	if err != nil {
		return fetch.Request{}, errors.New("its URL is malformed")
	}
	request := fetch.Request{URL: parsed, Header: condition, WantBody: wantBody}
	if len(h.header) > 0 && h.trusts(weburl.Origin(address)) {
		request.Header = maps.Clone(h.header)
		maps.Copy(request.Header, condition)
	}
	return request, nil
}

// get requests an address, and calls use once with the last answer. The body is lent for that call.
func (h *host) get(ctx context.Context, address string, condition http.Header, wantBody func(*fetch.Response) bool, use func(*fetch.Response, error)) {
	request, err := h.request(address, condition, wantBody)
	if err != nil {
		use(nil, err)
		return
	}
	for attempt := 0; ; attempt++ {
		request.Buffer = <-h.buffers
		response, err := h.try(ctx, request, attempt)
		last := ctx.Err() != nil || !worthRetrying(response, err, attempt)
		if last {
			runtime.Gosched() // let the next request go out before this core is busy reading the page
			use(response, err)
		}
		if response != nil && response.Body != nil && cap(response.Body) <= 4<<20 {
			request.Buffer = response.Body
		}
		if h.buffers <- request.Buffer; last {
			return
		}
		sleep(ctx, h.backOff<<attempt)
	}
}

// download gets a file of any type, such as robots.txt, for the caller to keep.
func (h *host) download(ctx context.Context, address string) (response *fetch.Response, err error) {
	h.get(ctx, address, nil, func(r *fetch.Response) bool { return r.Status < 300 }, func(r *fetch.Response, e error) {
		if response, err = r, e; r != nil {
			kept := *r
			kept.Body, response = bytes.Clone(r.Body), &kept
		}
	})
	return response, err
}

// try makes one request when the pace allows, and tells the pace how it went.
func (h *host) try(ctx context.Context, request fetch.Request, attempt int) (*fetch.Response, error) {
	if err := h.pace.acquire(ctx); err != nil {
		return nil, err
	}
	defer h.pace.release()
	began, wantBody := time.Now(), request.WantBody
	var latency time.Duration
	request.WantBody = func(r *fetch.Response) bool {
		latency = time.Since(began)
		return wantBody(r)
	}
	response, err := h.client.Get(ctx, request)
	if !passing(response, err) {
		if err == nil && response.Status < 400 {
			h.pace.answered(latency)
		}
		return response, err
	}
	timedOut := errors.Is(err, fetch.ErrTimeout)
	h.obey(request, response)
	switch {
	case timedOut || err == nil && response.Status == http.StatusServiceUnavailable:
		h.pace.strained(began)
	case err == nil && response.Status == http.StatusTooManyRequests:
		h.pace.strained(began)
		if retryAfter(response.Header) <= 0 { // the server does not say what would suit it
			h.pace.spaceOut(h.backOff / 5)
			h.pace.pause(4 * h.backOff << min(attempt, retries-1))
		}
	}
	if h.home != "" && ctx.Err() == nil && h.pace.failed(timedOut) {
		if trouble := h.checkHome(ctx); trouble != "" {
			h.stop(fmt.Errorf("the site stopped answering part way through (%s); run the same command again to carry on", trouble))
		}
		h.pace.checked()
	}
	return response, err
}

// obey holds back every request for as long as a Retry-After header asks.
func (h *host) obey(request fetch.Request, response *fetch.Response) {
	if response == nil {
		return
	}
	wait := retryAfter(response.Header)
	if wait > maxWait || h.home == "" && wait > maxFirstWait {
		h.stop(fmt.Errorf("%s answered %s and asks for no requests for %v; run the same command again then",
			request.URL, statusText(response.Status), wait.Round(time.Second)))
	}
	h.pace.pause(wait)
}

// checkHome returns what is wrong with the start page, or "" if the site is up. Its requests take
// no connection of their own: the caller holds one, or the crawl is over.
func (h *host) checkHome(ctx context.Context) string {
	request, _ := h.request(h.home, nil, func(*fetch.Response) bool { return false })
	for attempt := 0; ; attempt++ {
		h.pace.awaitTime(ctx)
		response, err := h.client.Get(ctx, request)
		switch {
		case ctx.Err() == nil && worthRetrying(response, err, attempt):
			h.obey(request, response)
			sleep(ctx, 4*h.backOff<<attempt) // long enough in all for a server to restart
		case err != nil:
			return describe(err)
		case response.Status >= 300:
			return statusText(response.Status)
		default:
			return ""
		}
	}
}

// passing reports whether a request failed in a way that another may not.
func passing(response *fetch.Response, err error) bool {
	if err != nil {
		_, badCertificate := errors.AsType[*tls.CertificateVerificationError](err)
		lookup, isLookup := errors.AsType[*net.DNSError](err)
		return !badCertificate && (!isLookup || !lookup.IsNotFound) && !errors.Is(err, fetch.ErrTooLarge)
	}
	status := response.Status
	return status == http.StatusRequestTimeout || status == http.StatusTooManyRequests ||
		status >= 500 && status != http.StatusNotImplemented
}

func worthRetrying(response *fetch.Response, err error, attempt int) bool {
	if errors.Is(err, fetch.ErrTimeout) {
		return attempt == 0 && response == nil // each try costs the whole limit, and a slow body stays slow
	}
	return attempt < retries && passing(response, err)
}

// retryAfter reads seconds or a date. A date is by the server's clock, which may not be ours.
func retryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, 1e9) * float64(time.Second))
	}
	until, err := http.ParseTime(value)
	if err != nil {
		return 0
	}
	if now, err := http.ParseTime(header.Get("Date")); err == nil {
		return until.Sub(now)
	}
	return time.Until(until)
}

// describe words a network error without the ports and addresses that differ from run to run.
func describe(err error) string {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return "the server closed the connection early"
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return strings.TrimPrefix(err.Error(), "tls: ")
	}
	op, ok := errors.AsType[*net.OpError](err)
	if !ok {
		return err.Error()
	}
	lookup, isLookup := errors.AsType[*net.DNSError](err)
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	text := err.Error()
	if isLookup {
		text = "cannot look up " + lookup.Name + ": " + lookup.Err
	}
	if op.Op == "proxyconnect" {
		return "the proxy cannot be reached: " + text
	}
	return text
}

// sleep waits, or returns as soon as ctx ends.
func sleep(ctx context.Context, wait time.Duration) {
	timer := time.NewTimer(wait)
	defer timer.Stop()
	select {
	case <-timer.C:
	case <-ctx.Done():
	}
}
