package weburl

import (
	"net/netip"
	"net/url"
	"path/filepath"
	"strconv"
	"strings"
)

// Origin returns the scheme, host and port of a normalized URL.
func Origin(address string) string {
	scheme, rest, _ := strings.Cut(address, "://")
	host, _, _ := strings.Cut(rest, "/")
	return address[:min(len(address), len(scheme)+len("://")+len(host))]
}

// Unescape undoes percent-encoding. Text with a malformed escape is returned as it is.
func Unescape(text string) string {
	before, rest, found := strings.Cut(text, "%")
	if !found {
		return text
	}
	// url.PathUnescape goes byte by byte, twice, and this is called several times for each file of a folder.
	var plain strings.Builder
	plain.Grow(len(text))
	for found {
		const digits = 2
		value, err := strconv.ParseUint(rest[:min(len(rest), digits)], 16, 8)
		if err != nil || len(rest) < digits {
			return text
		}
		plain.WriteString(before)
		plain.WriteByte(byte(value))
		before, rest, found = strings.Cut(rest[digits:], "%")
	}
	plain.WriteString(before)
	return plain.String()
}

// EscapePath writes a path with forward slashes as part of a URL.
func EscapePath(slashed string) string {
	return (&url.URL{Path: slashed}).EscapedPath()
}

// FileURL returns the file:// URL of an absolute path.
func FileURL(absolute string) string {
	return "file://" + EscapePath("/"+strings.TrimPrefix(filepath.ToSlash(absolute), "/"))
}

// WithoutQuery returns an address up to its question mark.
func WithoutQuery(address string) string {
	address, _, _ = strings.Cut(address, "?")
	return address
}

// MayLead reports whether a redirect may be followed from one URL to another: to http or https, and
// not from the web to an address on the user's own machine or network.
func MayLead(from, to string) bool {
	a, errA := url.Parse(from)
	b, errB := url.Parse(to)
	return errA == nil && errB == nil && (b.Scheme == "http" || b.Scheme == "https") && (isLocal(a) || !isLocal(b))
}

func isLocal(address *url.URL) bool {
	host := strings.ToLower(strings.TrimSuffix(address.Hostname(), "."))
	if ip, err := netip.ParseAddr(host); err == nil {
		return !ip.Unmap().IsGlobalUnicast() || ip.Unmap().IsPrivate()
	}
	return !strings.Contains(host, ".") || strings.HasSuffix(host, ".localhost")
}
