package browse

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"

	whatwg "github.com/nlnwa/whatwg-url/url"
)

// Normalize returns the one spelling of an absolute http, https or file URL: without its fragment
// or credentials, and with the same escapes however they were typed. For any other, it returns "".
func Normalize(address string) string { return spell(parse(address)) }

// Resolver returns a function that gives the normalized URL that a link leads to from base, or "".
func Resolver(base string) func(href string) string {
	parsed, err := parse(base)
	return func(href string) string {
		if err != nil {
			return ""
		}
		return spell(parsed.Parse(href))
	}
}

func parse(address string) (*whatwg.Url, error) {
	return whatwg.NewParser(whatwg.WithPercentEncodeSinglePercentSign()).Parse(address)
}

func spell(u *whatwg.Url, err error) string {
	if err != nil || u.Scheme() != "http" && u.Scheme() != "https" && u.Scheme() != "file" {
		return ""
	}
	// RFC 3986 has it that %7e is ~, and %c3 is %C3.
	parts := strings.Split(serialize(u), "%")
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

// serialize is u.Href without the credentials and the fragment. Href copies the whole path once for
// each of its segments, which takes an hour for a link of 3 MB, and no method gives the segments.
func serialize(u *whatwg.Url) string {
	fields := reflect.ValueOf(u).Elem()
	var address strings.Builder
	address.WriteString(u.Scheme() + "://" + u.Host())
	for _, segment := range fields.FieldByName("path").Elem().FieldByName("p").Seq2() {
		address.WriteString("/" + segment.String())
	}
	if query := fields.FieldByName("query"); !query.IsNil() {
		address.WriteString("?" + query.Elem().String())
	}
	return address.String()
}

func isUnreserved(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || strings.IndexByte("-._~", c) >= 0
}
