package browse

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	whatwg "github.com/nlnwa/whatwg-url/url"
)

// Normalize returns the one spelling of an absolute http, https or file URL: without its fragment
// or credentials, and with the same escapes however they were typed. For any other, it returns "".
func Normalize(text string) string { return address{}.resolve(text).String() }

// Resolver returns a function that gives the normalized URL that a link leads to, or "".
// base is an http, https or file URL.
func Resolver(base string) func(href string) string {
	parsed := address{}.resolve(base)
	return func(href string) string {
		if parsed.scheme == "" {
			return ""
		}
		return parsed.resolve(href).String()
	}
}

// An address is an http, https or file URL of the WHATWG standard. The zero address is no URL.
//
// The library parses hosts and escapes text, but the path is kept here: the library copies a whole
// path once for each of its segments, which takes an hour for a link of 3 MB.
type address struct {
	scheme, host string
	path         []string
	query        string // with its "?"
}

// resolve returns the address that a link leads to from a.
func (a address) resolve(href string) address {
	scheme, rest, query := splitLink(href)
	switch scheme {
	case "", a.scheme:
	case "file":
		a = address{scheme: scheme, path: []string{""}}
	case "http", "https":
		a = address{scheme: scheme}
		rest = "//" + rest
	default:
		return address{}
	}
	if a.scheme == "" || rest == "" && query == "" {
		return a
	}
	a.query = query
	switch {
	case rest == "":
		return a
	case strings.HasPrefix(rest, "//"):
		return a.atHost(rest[2:])
	}
	relative, fromRoot := strings.CutPrefix(rest, "/")
	first, _, _ := strings.Cut(relative, "/")
	switch {
	case a.isDrive(first), fromRoot && !a.isDrive(a.path[0]):
		a.path = nil
	case fromRoot:
		a.path = a.path[:1]
	default:
		a.path = a.parent()
	}
	return a.down(relative)
}

// splitLink returns a link's scheme, if it has one, its host and path, and its query.
func splitLink(href string) (scheme, rest, query string) {
	href = strings.TrimFunc(href, func(r rune) bool { return r <= ' ' })
	for _, ignored := range []string{"\t", "\n", "\r"} {
		href = strings.ReplaceAll(href, ignored, "")
	}
	rest, _, _ = strings.Cut(href, "#")
	if i := strings.IndexByte(rest, '?'); i >= 0 {
		rest, query = rest[:i], rest[i:]
	}
	rest = strings.ReplaceAll(rest, `\`, "/")
	name, after, found := strings.Cut(rest, ":")
	if found && name != "" && isLetter(name[0]) && strings.Trim(name, schemeCharacters) == "" {
		return strings.ToLower(name), after, query
	}
	return "", rest, query
}

const schemeCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-."

// atHost gives a the host and path that follow a link's "//".
func (a address) atHost(rest string) address {
	if a.scheme != "file" {
		rest = strings.TrimLeft(rest, "/")
	}
	authority, path, _ := strings.Cut(rest, "/")
	if a.isDrive(authority) {
		authority, path = "", rest
	}
	parsed, err := whatwg.Parse(a.scheme + "://" + authority + "/")
	if err != nil {
		return address{}
	}
	a.host, a.path = parsed.Host(), nil
	return a.down(path)
}

// down adds the segments of a relative path to a's.
func (a address) down(path string) address {
	a.path = slices.Clone(a.path) // the base's is used again
	endsInDots := false
	for segment := range strings.SplitSeq(path, "/") {
		dots := strings.ReplaceAll(strings.ToLower(segment), "%2e", ".")
		endsInDots = dots == "." || dots == ".."
		switch {
		case dots == "..":
			a.path = a.parent()
		case dots == ".":
		case len(a.path) == 0 && a.isDrive(segment):
			a.path = append(a.path, segment[:1]+":")
		default:
			a.path = append(a.path, segment)
		}
	}
	if endsInDots {
		a.path = append(a.path, "")
	}
	return a
}

// parent returns the path without its last segment. Nothing is above a drive.
func (a address) parent() []string {
	if len(a.path) == 0 || len(a.path) == 1 && a.isDrive(a.path[0]) {
		return a.path
	}
	return a.path[:len(a.path)-1]
}

// isDrive reports whether a segment names a Windows drive, as C: or C| does in a file URL.
func (a address) isDrive(segment string) bool {
	return a.scheme == "file" && len(segment) == 2 && isLetter(segment[0]) && (segment[1] == ':' || segment[1] == '|')
}

func (a address) String() string {
	if a.scheme == "" {
		return ""
	}
	escape := whatwg.NewParser().PercentEncodeString
	path := escape(strings.Join(a.path, "/"), whatwg.PathPercentEncodeSet)
	query := escape(a.query, whatwg.SpecialQueryPercentEncodeSet)
	return normalizeEscapes(a.scheme + "://" + a.host + "/" + path + query)
}

// normalizeEscapes applies RFC 3986's equivalences: %7e is ~, and %c3 is %C3.
func normalizeEscapes(text string) string {
	parts := strings.Split(text, "%")
	for i := 1; i < len(parts); i++ {
		c, rest := byte('%'), parts[i] // a lone % stands for itself
		if len(rest) >= 2 {
			if value, err := strconv.ParseUint(rest[:2], 16, 8); err == nil {
				c, rest = byte(value), rest[2:]
			}
		}
		if isUnreserved(c) {
			parts[i] = string(c) + rest
		} else {
			parts[i] = fmt.Sprintf("%%%02X%s", c, rest)
		}
	}
	return strings.Join(parts, "")
}

func isLetter(c byte) bool { return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' }

func isUnreserved(c byte) bool {
	return isLetter(c) || '0' <= c && c <= '9' || strings.IndexByte("-._~", c) >= 0
}
