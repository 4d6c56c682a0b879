package remote

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"runtime"
	"time"

	"websearch/internal/fetch"
	"websearch/internal/source/site/robots"
)

const (
	// maxWait is the longest Crawl-delay or Retry-After that is sat out.
	maxWait = 5 * time.Minute
	// maxFirstWait is the longest Retry-After for a host that has no Home yet.
	maxFirstWait = 10 * time.Second
)

// A Host makes the requests to one server: politely, and again when they fail.
type Host struct {
	// Home is a page that answers while the server is up. If it is set, many failures in a row are
	// checked against it. Set it before requests are made concurrently.
	Home string

	// Trusted is the origin that the user's header is for.
	Trusted string

	header http.Header
	client *Client
	pace   *pace
	stop   context.CancelCauseFunc
}

// NewHost returns a Host that uses so many connections at most. It calls stop, which must end
// the context of its requests, when the server is down or asks for a long wait.
func (c *Client) NewHost(connections int, stop context.CancelCauseFunc) *Host {
	return &Host{client: c, pace: newPace(connections), stop: stop}
}

// LoadRobots gets the rules of an origin, and slows down to its Crawl-delay or the user's delay.
func (h *Host) LoadRobots(ctx context.Context, origin string, delay time.Duration) (*robots.Rules, error) {
	h.pace.setDelay(delay)
	rules, err := robots.Load(origin, robots.Parse, func(address *url.URL) (*fetch.Response, error) {
		return h.Download(ctx, address.String())
	})
	if _, answered := errors.AsType[robots.StatusError](err); answered {
		return nil, fmt.Errorf("%s/%w, so nothing may be fetched for now", origin, err)
	} else if err != nil {
		return nil, fmt.Errorf("cannot get %s/robots.txt, so nothing was fetched: %s", origin, Describe(err))
	}
	if rules.Delay > max(maxWait, delay) {
		return nil, fmt.Errorf("%s/robots.txt asks for %v between requests; give --delay %[2]v to crawl that slowly", origin, rules.Delay)
	}
	h.pace.setDelay(max(rules.Delay, delay))
	return rules, nil
}

// get completes a request for an address, and calls use once with the last answer. The Body is lent
// for that call.
func (h *Host) get(ctx context.Context, address string, request fetch.Request, use func(*fetch.Response, error)) {
	request, err := h.request(address, request)
	if err != nil {
		use(nil, err)
		return
	}
	for attempt := 0; ; attempt++ {
		request.Buffer = <-h.client.buffers
		response, err := h.try(ctx, request, attempt)
		last := ctx.Err() != nil || !worthRetrying(response, err, attempt)
		if last {
			runtime.Gosched() // let the next request go out before this core is busy reading the page
			use(response, err)
		}
		if response != nil && response.Body != nil && cap(response.Body) <= 4<<20 {
			request.Buffer = response.Body
		}
		if h.client.buffers <- request.Buffer; last {
			return
		}
		sleep(ctx, h.client.waits.BackOff<<attempt)
	}
}

// Download gets a file of any type, such as robots.txt, for the caller to keep.
func (h *Host) Download(ctx context.Context, address string) (response *fetch.Response, err error) {
	request := fetch.Request{WantBody: func(r *fetch.Response) bool { return r.Status < 300 }}
	h.get(ctx, address, request, func(r *fetch.Response, e error) {
		if response, err = r, e; r != nil {
			kept := *r
			kept.Body, response = bytes.Clone(r.Body), &kept
		}
	})
	return response, err
}

// try makes one request when the pace allows, and tells the pace how it went.
func (h *Host) try(ctx context.Context, request fetch.Request, attempt int) (*fetch.Response, error) {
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
	response, err := h.client.fetcher.Get(ctx, request)
	if !MayPass(response, err) {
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
			h.pace.spaceOut(h.client.waits.BackOff / 5)
			h.pace.pause(4 * h.client.waits.BackOff << min(attempt, retries-1))
		}
	}
	if h.Home != "" && ctx.Err() == nil && h.pace.failed(timedOut) {
		if trouble := h.CheckHome(ctx); trouble != "" {
			h.stop(fmt.Errorf("the site stopped answering part way through (%s); run the same command again to carry on", trouble))
		}
		h.pace.checked()
	}
	return response, err
}

// obey holds back every request for as long as a Retry-After header asks.
func (h *Host) obey(request fetch.Request, response *fetch.Response) {
	if response == nil {
		return
	}
	wait := retryAfter(response.Header)
	if wait > maxWait || h.Home == "" && wait > maxFirstWait {
		h.stop(fmt.Errorf("%s answered %s and asks for no requests for %v; run the same command again then",
			request.URL, StatusText(response.Status), wait.Round(time.Second)))
	}
	h.pace.pause(wait)
}

// CheckHome returns what is wrong with the start page, or "" if the site is up. Its requests take
// no connection of their own: the caller holds one, or the crawl is over.
func (h *Host) CheckHome(ctx context.Context) string {
	request, _ := h.request(h.Home, fetch.Request{WantBody: func(*fetch.Response) bool { return false }})
	for attempt := 0; ; attempt++ {
		h.pace.awaitTime(ctx)
		response, err := h.client.fetcher.Get(ctx, request)
		switch {
		case ctx.Err() == nil && worthRetrying(response, err, attempt):
			h.obey(request, response)
			sleep(ctx, 4*h.client.waits.BackOff<<attempt) // long enough in all for a server to restart
		case err != nil:
			return Describe(err)
		case response.Status >= 300:
			return StatusText(response.Status)
		default:
			return ""
		}
	}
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
