package robots

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"websearch/internal/fetch"
	"websearch/internal/weburl"
)

// maxRedirects is the number that the RFC asks a crawler to follow.
const maxRedirects = 5

// Load gets the rules of an origin, such as "https://example.org". A missing file allows
// everything. An error means that the file could not be had, and then nothing may be fetched.
func Load(origin string, parse func([]byte) *Rules, get func(*url.URL) (*fetch.Response, error)) (*Rules, error) {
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
			return parse(response.Body), nil
		}
		location := response.Header.Get("Location")
		address, err = address.Parse(location)
		if location == "" || err != nil || !weburl.MayLead(origin, address.String()) { // the RFC lets it live on another host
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
