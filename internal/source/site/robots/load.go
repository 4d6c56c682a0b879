package robots

import (
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"websearch/internal/fetch"
)

// maxRedirects is the number that the RFC asks a crawler to follow.
const maxRedirects = 5

// Load gets the rules of an origin, such as "https://example.org". A missing file allows
// everything. An error means that the file could not be had, and then nothing may be fetched.
func Load(origin string, get func(*url.URL) (*fetch.Response, error)) (*Rules, error) {
	first, err := url.Parse(origin + "/robots.txt")
	if err != nil {
		return nil, err
	}
	address := first
	for range maxRedirects + 1 {
		response, err := get(address)
		if err != nil {
			return nil, err
		}
		switch status := response.Status; {
		case status >= 500 || status == http.StatusTooManyRequests:
			return nil, StatusError(status)
		case status >= 400:
			return &Rules{}, nil
		case status < 300:
			return Parse(response.Body), nil
		}
		location := response.Header.Get("Location")
		address, err = address.Parse(location)
		if location == "" || err != nil || !mayFollow(first, address) {
			break
		}
		address.User = nil
	}
	return &Rules{}, nil
}

// A StatusError is an answer to robots.txt that forbids crawling for now.
type StatusError int

func (e StatusError) Error() string {
	return strings.TrimSpace(fmt.Sprintf("robots.txt answered %d %s", int(e), http.StatusText(int(e))))
}

// mayFollow lets robots.txt live on another host, as the RFC does, but not send the crawler
// from the web to an address on the user's own machine or network.
func mayFollow(from, to *url.URL) bool {
	return (to.Scheme == "http" || to.Scheme == "https") && (isLocal(from) || !isLocal(to))
}

func isLocal(address *url.URL) bool {
	host := strings.ToLower(strings.TrimSuffix(address.Hostname(), "."))
	if ip, err := netip.ParseAddr(host); err == nil {
		return !ip.Unmap().IsGlobalUnicast() || ip.Unmap().IsPrivate()
	}
	return !strings.Contains(host, ".") || strings.HasSuffix(host, ".localhost")
}
