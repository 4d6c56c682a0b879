package remote

import (
	"errors"
	"maps"
	"net/http"
	"net/url"
	"strings"

	"websearch/internal/fetch"
	"websearch/internal/weburl"
)

// WithHeader returns a Host that keeps the same pace, and adds a header to its requests for one origin.
func (h *Host) WithHeader(origin string, header http.Header) *Host {
	with := *h
	with.Trusted, with.header = origin, http.Header{}
	for name, values := range header {
		switch name = http.CanonicalHeaderKey(name); name {
		case "Accept-Encoding", "If-None-Match", "If-Modified-Since", "Range":
			// Copied from a browser along with a cookie, these would garble every page.
		default:
			with.header[name] = append(with.header[name], values...)
		}
	}
	return &with
}

// HasHeader reports whether the user gave a header.
func (h *Host) HasHeader() bool { return len(h.header) > 0 }

// Trusts reports whether the user's header goes to an origin.
func (h *Host) Trusts(origin string) bool {
	rest, isPlain := strings.CutPrefix(h.Trusted, "http:")
	return origin == h.Trusted || isPlain && origin == "https:"+rest
}

// request gives a request its URL, and the user's header if it may go there.
func (h *Host) request(address string, request fetch.Request) (fetch.Request, error) {
	parsed, err := url.Parse(address)
	if err != nil {
		return fetch.Request{}, errors.New("its URL is malformed")
	}
	keepSpelling(parsed)
	request.URL = parsed
	if h.HasHeader() && h.Trusts(weburl.Origin(address)) {
		condition := request.Header
		request.Header = maps.Clone(h.header)
		maps.Copy(request.Header, condition)
	}
	return request, nil
}

// keepSpelling has a path sent as it is written. If it holds a character such as "|", net/url would
// spell all of it anew, and turn its "%2F" into a slash.
func keepSpelling(address *url.URL) {
	path := address.RawPath
	if path == "" || path == address.EscapedPath() {
		return
	}
	proxy, _ := http.ProxyFromEnvironment(&http.Request{URL: address})
	if proxy != nil && address.Scheme == "http" || strings.HasPrefix(path, "//") {
		path = "//" + address.Host + path // which sends the whole URL
	}
	address.Opaque = path
}
