package bookmarks

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"websearch/internal/decode"
	"websearch/internal/doc"
	"websearch/internal/weburl"
)

// maxSize has room for tens of thousands of bookmarks with their icons.
const maxSize = 256 << 20

// A bookmark is an address as the file has it.
type bookmark struct {
	href, title string
}

// parse reads a browser's HTML export, Firefox's or Chrome's JSON, or a list of URLs.
func parse(file io.Reader) ([]bookmark, error) {
	text, err := io.ReadAll(io.LimitReader(decode.Text(file), maxSize+1))
	if err != nil {
		return nil, err
	}
	start := bytes.TrimSpace(text)
	switch {
	case len(text) > maxSize:
		return nil, fmt.Errorf("it is larger than the limit of %d MB", maxSize>>20)
	case bytes.IndexByte(text, 0) >= 0:
		return nil, fmt.Errorf("it %w; export the bookmarks from the browser as HTML", doc.ErrBinary)
	case bytes.HasPrefix(start, []byte("<")) && !isWebAddress(string(start[1:min(len(start), len("<https://"))])):
		return parseExport(text), nil
	case bytes.HasPrefix(start, []byte("{")) || bytes.HasPrefix(start, []byte("[")) && json.Valid(start):
		var tree any
		if err := json.Unmarshal(start, &tree); err != nil {
			return nil, fmt.Errorf("its JSON is broken: %w", err)
		}
		return appendTree(nil, tree), nil
	}
	return parseList(string(text))
}

func parseExport(text []byte) (marks []bookmark) {
	var title []byte
	inLink := false
	for tokens := html.NewTokenizer(bytes.NewReader(text)); ; {
		kind := tokens.Next()
		if kind == html.TextToken {
			title = append(title, tokens.Text()...)
			continue
		}
		token := tokens.Token()
		if inLink && (kind == html.ErrorToken || slices.Contains([]string{"a", "dt", "dd", "dl"}, token.Data)) {
			marks[len(marks)-1].title, inLink = string(title), false
		}
		if kind == html.ErrorToken {
			return marks
		}
		at := slices.IndexFunc(token.Attr, func(a html.Attribute) bool { return a.Key == "href" })
		if kind == html.StartTagToken && token.Data == "a" && at >= 0 {
			marks, title, inLink = append(marks, bookmark{href: token.Attr[at].Val}), title[:0], true
		}
	}
}

// appendTree finds Chrome's objects, which have "url" and "name", and Firefox's, with "uri" and "title".
func appendTree(marks []bookmark, tree any) []bookmark {
	switch tree := tree.(type) {
	case []any:
		for _, child := range tree {
			if href, isText := child.(string); isText && isWebAddress(href) {
				marks = append(marks, bookmark{href: href})
			}
			marks = appendTree(marks, child)
		}
	case map[string]any:
		field := func(key string) string {
			text, _ := tree[key].(string)
			return text
		}
		if href := cmp.Or(field("url"), field("uri")); href != "" {
			marks = append(marks, bookmark{href, cmp.Or(field("title"), field("name"))})
		}
		for _, key := range slices.Sorted(maps.Keys(tree)) {
			marks = appendTree(marks, tree[key])
		}
	}
	return marks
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
