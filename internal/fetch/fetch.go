// Package fetch turns one URL into bytes, within limits of time and size.
package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"websearch/internal/version"
)

// The limits of a Client whose Options leave them zero.
const (
	DefaultTimeout  = 30 * time.Second
	DefaultMaxBytes = 32 << 20
)

// idleConns is how many connections are kept for one host, or one proxy. net/http keeps
// two, so a third worker would reconnect for most pages.
const idleConns = 64

// Errors for a page that cannot be had. Test for them with errors.Is.
var (
	ErrTimeout  = errors.New("timed out")
	ErrTooLarge = errors.New("over the size limit")
	ErrEncoding = errors.New("sent in an encoding that was not asked for")
)

// Options are the limits that a Client puts on each request.
type Options struct {
	Timeout  time.Duration // from dialling to the body's last byte
	MaxBytes int           // of the body, once decompressed
	Proxy    *url.URL      // for every request, in place of what the environment names

	// Decode undoes the content encodings that some servers send unasked. Otherwise only gzip is undone.
	Decode bool
}

// Client fetches over kept-alive connections, through the proxy that http_proxy, https_proxy
// and no_proxy name. It follows no redirect. It is safe for concurrent use.
type Client struct {
	transport *http.Transport
	timeout   time.Duration
	maxBytes  int
	decode    bool
}

// Request is one GET. Only URL is required.
type Request struct {
	URL    *url.URL    // http or https; a user name and password in it are sent as Basic credentials
	Header http.Header // added to the defaults, or replacing them
	// WantBody is shown the response before its body is read, and may decline the body.
	WantBody func(*Response) bool
	// Buffer is overwritten to hold the body, if it is large enough. Pass the last Body to reuse it.
	Buffer []byte
	// Limit may allow a response more than the Client's MaxBytes. If it does, a large body comes as a Spool.
	Limit func(*Response) int64
}

// Response is a server's answer, whatever its status.
type Response struct {
	Status   int
	Header   http.Header
	Body     []byte
	Spool    *Spool // in place of Body; the caller must close it
	Declined bool   // WantBody said no, so Body is empty
}

// New returns a Client. Close it when done.
func New(options Options) *Client {
	proxy := http.ProxyFromEnvironment
	if options.Proxy != nil {
		proxy = http.ProxyURL(options.Proxy)
	}
	return &Client{
		timeout:  cmp.Or(options.Timeout, DefaultTimeout),
		maxBytes: cmp.Or(options.MaxBytes, DefaultMaxBytes),
		decode:   options.Decode,
		transport: &http.Transport{
			Proxy:                  proxy,
			ForceAttemptHTTP2:      true,
			MaxIdleConns:           4 * idleConns,
			MaxIdleConnsPerHost:    idleConns,
			IdleConnTimeout:        90 * time.Second,
			MaxResponseHeaderBytes: 1 << 20,
			// A handshake outlives the request that began it, so it needs its own deadline.
			TLSHandshakeTimeout: cmp.Or(options.Timeout, DefaultTimeout),
		},
	}
}

// Proxy returns the proxy that a request would go through, or nil.
func (c *Client) Proxy(request *http.Request) (*url.URL, error) { return c.transport.Proxy(request) }

// Close drops the idle connections.
func (c *Client) Close() { c.transport.CloseIdleConnections() }

// UserAgent is sent with every request.
func UserAgent() string { return "webSearch/" + version.Number }

// Get fetches one URL. If the body breaks off or breaks a limit, Get returns both the error
// and a Response with what had arrived. Errors do not repeat the URL.
func (c *Client) Get(ctx context.Context, request Request) (*Response, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	deadline := time.AfterFunc(c.timeout, func() { cancel(ErrTimeout) })
	defer deadline.Stop()

	req := &http.Request{Method: http.MethodGet, URL: request.URL, Header: http.Header{
		"User-Agent": {UserAgent()},
		"Accept":     {"*/*"},
	}}
	if user := request.URL.User; user != nil {
		password, _ := user.Password()
		req.SetBasicAuth(user.Username(), password)
	}
	maps.Copy(req.Header, request.Header)
	req.Host = req.Header.Get("Host") // net/http passes over this one header

	// Not http.Client: it fails on a malformed Location even when told not to follow it.
	resp, err := c.transport.RoundTrip(req.WithContext(ctx))
	if err != nil {
		return nil, c.explain(ctx, err)
	}
	defer resp.Body.Close()

	response := &Response{Status: resp.StatusCode, Header: resp.Header}
	if request.WantBody != nil && !request.WantBody(response) {
		response.Declined = true
		// Reading a short body costs less than the new connection that leaving it would.
		if 0 < resp.ContentLength && resp.ContentLength <= 16<<10 {
			_, _ = io.Copy(io.Discard, resp.Body)
		}
		return response, nil
	}
	var body io.Reader = resp.Body
	if c.decode && resp.ContentLength != 0 {
		if body, err = Decoded(body, resp.Header.Get("Content-Encoding")); err != nil {
			return response, c.explain(ctx, err)
		}
	}
	if request.Limit != nil && request.Limit(response) > int64(c.maxBytes) {
		err = response.readOrSpool(request.Buffer, body, resp.ContentLength, request.Limit(response), func() { deadline.Reset(c.timeout) })
	} else {
		response.Body, err = read(request.Buffer, body, resp.ContentLength, c.maxBytes)
	}
	return response, c.explain(ctx, err)
}

// explain names the deadline when that is what err comes from.
func (c *Client) explain(ctx context.Context, err error) error {
	if err != nil && errors.Is(context.Cause(ctx), ErrTimeout) {
		return fmt.Errorf("%w after %v", ErrTimeout, c.timeout)
	}
	return err
}

// read reads up to limit bytes into buf. A true size, where one is known, makes that one allocation.
func read(buf []byte, r io.Reader, size int64, limit int) ([]byte, error) {
	if size < 0 {
		size = 32 << 10
	}
	// The spare byte lets the last Read report the end, or the excess.
	buf = slices.Grow(buf[:0], int(min(size, int64(limit)))+1)
	for {
		n, err := r.Read(buf[len(buf):min(cap(buf), limit+1)])
		buf = buf[:len(buf)+n]
		switch {
		case len(buf) > limit:
			return buf[:limit], fmt.Errorf("%w of %s", ErrTooLarge, sizeText(limit))
		case err == io.EOF:
			return buf, nil
		case err != nil:
			return buf, err
		case len(buf) == cap(buf):
			buf = slices.Grow(buf, min(len(buf), limit+1-len(buf)))
		}
	}
}

func sizeText(n int) string {
	if n%(1<<20) == 0 {
		return fmt.Sprintf("%d MiB", n>>20)
	}
	return fmt.Sprintf("%d bytes", n)
}

// MediaType returns a Content-Type in lower case, without its parameters.
func MediaType(contentType string) string {
	kind, _, _ := strings.Cut(contentType, ";")
	return strings.ToLower(strings.TrimSpace(kind))
}
