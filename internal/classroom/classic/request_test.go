package classic

import (
	"bytes"
	"net/http"
	"net/url"
	"strings"
	"testing"
)

// sent returns the request target and the Host header that net/http writes for address.
func sent(address string, viaProxy bool) (string, error) {
	u, err := requestURL(address, func(*http.Request) (proxy *url.URL, _ error) {
		if viaProxy {
			proxy = &url.URL{Scheme: "http", Host: "proxy.test"}
		}
		return proxy, nil
	})
	if err != nil {
		return "", err
	}
	request := &http.Request{URL: u}
	write := request.Write
	if viaProxy {
		write = request.WriteProxy
	}
	var wire bytes.Buffer
	if err := write(&wire); err != nil {
		return "", err
	}
	lines := strings.Split(wire.String(), "\r\n")
	return strings.TrimSuffix(strings.TrimPrefix(lines[0], "GET "), " HTTP/1.1") + strings.TrimPrefix(lines[1], "Host:"), nil
}

// The wants are what curl 7.88 sends. An empty one means that it sends nothing.
func TestRequestMatchesCurl(t *testing.T) {
	for _, c := range []struct{ address, direct, proxied string }{
		{"http://a.test", "/ a.test", "http://a.test/ a.test"},
		{"a.test:81?x#f", "/?x a.test:81", "http://a.test:81/?x a.test:81"},
		{"HTTP:///A.test:80/a?", "/a? A.test", "http://A.test/a A.test"},
		{"http://u:p%@a.test/100%?%", "/100%?% a.test", "http://a.test/100%?% a.test"},
		{"http://a.test/../a/./b//../c/..?x=/../y", "/a/b/?x=/../y a.test", "http://a.test/a/b/?x=/../y a.test"},
		{"http://a.test//a/%2e%2e/...", "//a/%2e%2e/... a.test", "http://a.test//a/%2e%2e/... a.test"},
		{`http://a.test/a|b\"`, `/a|b\" a.test`, `http://a.test/a|b\" a.test`},
		{"http://bücher.test/é?é", "/%c3%a9?é xn--bcher-kva.test", "http://xn--bcher-kva.test/é?é xn--bcher-kva.test"},
		{"http://[::1]:81/", "/ [::1]:81", "http://[::1]:81/ [::1]:81"},
		{address: "http://a.test/#a b"},
		{address: "http://a.test:99999/"},
		{address: "http://a.test:x/"},
		{address: "http://a.test)/"},
		{address: "http:////a.test/"},
		{address: "http://"},
	} {
		for viaProxy, want := range map[bool]string{false: c.direct, true: c.proxied} {
			if got, err := sent(c.address, viaProxy); got != want {
				t.Errorf("%s (proxy: %v): got %q, %v; want %q", c.address, viaProxy, got, err, want)
			}
		}
	}
}

func FuzzRequestURL(f *testing.F) {
	f.Add("http://u@a.test:80//a/../%0d%0a?b#c", true)
	f.Add("[%20]/", false)
	f.Fuzz(func(t *testing.T, address string, viaProxy bool) {
		got, err := sent(address, viaProxy)
		if err == nil && (strings.Count(got, " ") != 1 || strings.ContainsAny(got, "\r\n#")) {
			t.Errorf("a malformed request line: %q", got)
		}
	})
}
