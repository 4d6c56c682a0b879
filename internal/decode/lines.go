package decode

import "bytes"

// WithLineFeeds mends a text whose lines end in a carriage return alone.
func WithLineFeeds(text []byte) []byte {
	if bytes.IndexByte(text, '\n') >= 0 || bytes.IndexByte(text, '\r') < 0 {
		return text
	}
	return bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
}

// WithoutColours drops a terminal's control sequences, such as ESC [ 1;31 m, whose ends would
// stick to the words of a saved log.
func WithoutColours(text []byte) []byte {
	const opener = "\x1b["
	before, rest, found := bytes.Cut(text, []byte(opener))
	if !found {
		return text
	}
	plain := append(make([]byte, 0, len(text)), before...)
	for found {
		if code := bytes.TrimLeft(rest, "0123456789;:?"); len(code) > 0 && code[0] >= 'A' && code[0] <= 'z' {
			rest = code[1:]
		} else {
			plain = append(plain, opener...)
		}
		before, rest, found = bytes.Cut(rest, []byte(opener))
		plain = append(plain, before...)
	}
	return plain
}
