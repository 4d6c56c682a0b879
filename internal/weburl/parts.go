package weburl

import (
	"net/url"
	"path/filepath"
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
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

// EscapePath writes a path with forward slashes as part of a URL.
func EscapePath(slashed string) string {
	return (&url.URL{Path: slashed}).EscapedPath()
}

// FileURL returns the file:// URL of an absolute path.
func FileURL(absolute string) string {
	return "file://" + EscapePath("/"+strings.TrimPrefix(filepath.ToSlash(absolute), "/"))
}
