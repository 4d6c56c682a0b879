package classic

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/idna"

	"websearch/internal/fetch"
)

// requestURL returns a URL for which net/http sends the request line that curl sends for address.
// url.Parse will not do: it refuses a stray %, and escapes characters that curl leaves alone.
func requestURL(address string, proxyFor func(*http.Request) (*url.URL, error)) (*url.URL, error) {
	if strings.Contains(address, " ") {
		return nil, errors.New("the URL has a space in it")
	}
	address, _, _ = strings.Cut(address, "#")
	address, query, hasQuery := strings.Cut(address, "?")
	scheme, rest := cutScheme(address)
	if scheme != "http" && scheme != "https" {
		return nil, fmt.Errorf("the scheme %q is not http, https or file", scheme)
	}
	authority, path, _ := strings.Cut(rest, "/")
	u, err := parseAuthority(scheme, authority)
	if err != nil {
		return nil, err
	}
	u.RawQuery = query
	path = collapseDots(path)

	proxy, err := proxyFor(&http.Request{URL: u})
	if err != nil {
		return nil, err
	}
	// net/http sends Opaque as it stands, but for putting the scheme before a leading "//".
	if proxy != nil && scheme == "http" && !strings.HasPrefix(proxy.Scheme, "socks") {
		u.Opaque = "//" + u.Host + path
		return u, nil
	}
	u.ForceQuery = hasQuery
	path = escapeNonASCII(path)
	if strings.HasPrefix(path, "//") {
		u.Path, u.RawPath = fetch.Unescape(path), path
		if u.EscapedPath() == path {
			return u, nil
		}
		path = "//" + u.Host + path // the long form is the only way left to keep the path intact
	}
	u.Opaque = path
	return u, nil
}

// cutScheme takes off the scheme, and the one to three slashes after it. The default is http.
func cutScheme(address string) (scheme, rest string) {
	scheme, rest, ok := strings.Cut(address, ":/")
	if !ok || strings.ContainsAny(scheme, "/@") {
		return "http", address
	}
	return strings.ToLower(scheme), strings.TrimPrefix(strings.TrimPrefix(rest, "/"), "/")
}

func parseAuthority(scheme, authority string) (*url.URL, error) {
	u := &url.URL{Scheme: scheme, Host: authority}
	if credentials, host, ok := strings.Cut(authority, "@"); ok {
		user, password, _ := strings.Cut(credentials, ":")
		u.User, u.Host = url.UserPassword(fetch.Unescape(user), fetch.Unescape(password)), host
	}
	name, port := fetch.Unescape(u.Hostname()), u.Port()
	invalid := fmt.Errorf("%q is not a valid host", u.Host)

	switch {
	case strings.HasPrefix(u.Host, "["):
		name = "[" + name + "]"
	case name == "" || strings.ContainsAny(name, " \r\n\t/:#?!@{}[]\\$'\"^`*<>=;,+&()%"):
		return nil, invalid
	case escapeNonASCII(name) != name:
		var err error
		if name, err = idna.Lookup.ToASCII(name); err != nil {
			return nil, invalid
		}
	}
	u.Host = name
	if port != "" {
		number, err := strconv.ParseUint(port, 10, 16)
		if err != nil {
			return nil, invalid
		}
		if isDefault := scheme == "http" && number == 80 || scheme == "https" && number == 443; !isDefault {
			u.Host += fmt.Sprintf(":%d", number)
		}
	}
	return u, nil
}

// collapseDots resolves the . and .. segments of a path that lacks its first slash, and adds the
// slash. Unlike path.Clean, it keeps empty segments and a last slash.
func collapseDots(path string) string {
	var kept []string
	endsInDots := false
	for segment := range strings.SplitSeq(path, "/") {
		if endsInDots = segment == "." || segment == ".."; !endsInDots {
			kept = append(kept, segment)
		} else if segment == ".." && len(kept) > 0 {
			kept = kept[:len(kept)-1]
		}
	}
	if endsInDots {
		kept = append(kept, "")
	}
	return "/" + strings.Join(kept, "/")
}

func escapeNonASCII(s string) string {
	escaped := make([]byte, 0, len(s))
	for _, c := range []byte(s) {
		if c < utf8.RuneSelf {
			escaped = append(escaped, c)
		} else {
			escaped = fmt.Appendf(escaped, "%%%02x", c)
		}
	}
	return string(escaped)
}
