package bookmarks

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/netip"
	"net/url"
	"strings"
	"time"
	"unicode"

	"websearch/internal/decode"
	"websearch/internal/doc"
	"websearch/internal/weburl"
)

// maxSize has room for tens of thousands of bookmarks with their icons.
const maxSize = 256 << 20

// A bookmark is an address as the file has it.
type bookmark struct {
	href, title, note string
	tags              string // with commas between
	folders           []string
	added             time.Time
}

// A listing is what a file holds.
type listing struct {
	marks      []bookmark
	isUnclosed bool // it ends inside a list, as a file does that is cut short or written by hand
	endsInTag  bool
}

// parse reads a browser's HTML export, Firefox's or Chrome's JSON, or a list of URLs.
func parse(file io.Reader) (listing, error) {
	text, err := io.ReadAll(io.LimitReader(decode.Text(file), maxSize+1))
	if err != nil {
		return listing{}, err
	}
	start := bytes.TrimSpace(text)
	switch {
	case len(text) > maxSize:
		return listing{}, fmt.Errorf("it is larger than the limit of %d MB", maxSize>>20)
	case bytes.IndexByte(text, 0) >= 0:
		return listing{}, fmt.Errorf("it %w; export the bookmarks from the browser as HTML", doc.ErrBinary)
	case bytes.HasPrefix(start, []byte("<")) && !isWebAddress(string(start[1:min(len(start), len("<https://"))])):
		return parseExport(text), nil
	case isJSON(start):
		var tree any
		if err := json.Unmarshal(start, &tree); err != nil {
			return listing{}, fmt.Errorf("its JSON is broken or incomplete: %w", err)
		}
		return listing{marks: appendTree(nil, tree, nil)}, nil
	}
	marks, err := parseList(string(text))
	return listing{marks: marks}, err
}

// isJSON takes the start of an array too, but not a Markdown link.
func isJSON(text []byte) bool {
	if !bytes.HasPrefix(text, []byte("[")) {
		return bytes.HasPrefix(text, []byte("{"))
	}
	err := json.NewDecoder(bytes.NewReader(text)).Decode(new(json.RawMessage))
	return errors.Is(err, io.ErrUnexpectedEOF) || json.Valid(text)
}

// parseList reads lines of URLs. Any other words on a line are its title.
func parseList(text string) (marks []bookmark, err error) {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	for i, line := range strings.Split(text, "\n") {
		if line = doc.Line(line); line == "" || line[0] == '#' {
			continue
		}
		found := parseLine(line)
		if len(found) == 0 {
			return nil, fmt.Errorf("line %d has no URL; begin it with # if it is a comment", i+1) // its text may be a secret
		}
		marks = append(marks, found...)
	}
	return marks, nil
}

func parseLine(line string) (marks []bookmark) {
	var title []string
	words := strings.Fields(strings.ReplaceAll(line, "](", "] (")) // a Markdown link comes apart
	for _, word := range words {
		if href := unwrap(word); strings.Contains(href, "://") {
			marks = append(marks, bookmark{href: href})
		} else if len(title) > 0 || !isListMark(word) {
			title = append(title, word)
		}
	}
	if len(marks) == 0 && len(title) > 0 {
		if href, ok := withScheme(unwrap(title[0])); ok {
			marks, title = append(marks, bookmark{href: href}), title[1:]
		}
	}
	if len(marks) == 1 {
		marks[0].title = strings.Trim(strings.Join(title, " "), " []\"#|:,-–—")
	}
	return marks
}

// isListMark takes "-", "*", "1." and the like.
func isListMark(word string) bool {
	return strings.Trim(strings.TrimLeftFunc(word, unicode.IsDigit), "-*+•.)") == "" && !unicode.IsDigit(rune(word[len(word)-1]))
}

// unwrap takes off the brackets, quotes or comma around a URL.
func unwrap(word string) string {
	word = strings.TrimRight(word, ",;")
	for _, pair := range [][2]string{{"(", ")"}, {"<", ">"}, {`"`, `"`}, {"'", "'"}, {"“", "”"}} {
		if inner, ok := strings.CutPrefix(word, pair[0]); ok {
			if end := strings.LastIndex(inner, pair[1]); end >= 0 {
				word = inner[:end]
			}
		}
	}
	return word
}

// withScheme completes "example.org/page" as a browser's address bar does.
func withScheme(word string) (string, bool) {
	address, _ := weburl.Normalize("http://" + word)
	parsed, err := url.Parse(address)
	if err != nil || strings.Contains(word, "@") {
		return "", false
	}
	host := parsed.Hostname()
	if _, err := netip.ParseAddr(host); err == nil || host == "localhost" {
		return address, strings.Contains(strings.ToLower(word), host) // "2024" would parse as an address too
	}
	return "https://" + word, strings.Contains(strings.Trim(host, "."), ".")
}

func isWebAddress(href string) bool {
	scheme, _, _ := strings.Cut(strings.TrimSpace(href), ":")
	return strings.EqualFold(scheme, "http") || strings.EqualFold(scheme, "https")
}
