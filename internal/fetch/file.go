package fetch

import (
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

// File reads a local file within the Client's size limit. As with Get, an error may come with
// the bytes that were read, and does not repeat the name.
func (c *Client) File(path string) ([]byte, error) {
	// Checked before opening, which on a named pipe would wait for ever.
	info, err := os.Stat(path)
	if err != nil {
		return nil, withoutPath(err)
	}
	if !info.Mode().IsRegular() {
		return nil, errors.New("not a regular file")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, withoutPath(err)
	}
	defer file.Close()
	body, err := read(nil, file, info.Size(), c.maxBytes)
	return body, withoutPath(err)
}

func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// FilePath returns the path that a file: URL names, and whether address is one.
// With no leading slash, as in file://pages/a.html, the path is relative.
func FilePath(address string) (string, bool) {
	scheme, path, ok := strings.Cut(address, ":")
	if !ok || !strings.EqualFold(scheme, "file") {
		return "", false
	}
	if end := strings.IndexAny(path, "?#"); end >= 0 {
		path = path[:end]
	}
	path = strings.TrimPrefix(path, "//")
	if host, rest, _ := strings.Cut(path, "/"); strings.EqualFold(host, "localhost") || host == "127.0.0.1" {
		path = "/" + rest
	}
	path = Unescape(path)
	if rest := strings.TrimPrefix(path, "/"); filepath.VolumeName(rest) != "" {
		path = rest // file:///C:/pages on Windows
	}
	return filepath.FromSlash(path), true
}

// Unescape undoes percent-encoding, and leaves a stray % as it stands.
func Unescape(s string) string {
	var out strings.Builder
	for i := 0; i < len(s); i++ {
		if s[i] == '%' && i+3 <= len(s) {
			if decoded, err := url.PathUnescape(s[i : i+3]); err == nil {
				out.WriteString(decoded)
				i += 2
				continue
			}
		}
		out.WriteByte(s[i])
	}
	return out.String()
}
