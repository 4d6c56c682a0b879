package lab

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"websearch/internal/classroom/listfile"
	"websearch/internal/classroom/trie"
)

const pageMarker = "_WEBPAGE_"

// dumpReader builds a Cows from the tokens of a dump.
type dumpReader struct {
	pages   []dumpedPage
	builder trie.Builder

	// A page may be linked to before it appears, so every URL gets a number when first met.
	numbers     map[string]uint32
	pageNumbers []uint32
	links       []uint64 // the target's number above the source's

	markerLine  int // of a page marker that awaits its URL, or 0
	strayLine   int // of the first text outside any page, or 0
	plain, word []byte
}

// LoadCows reads a dump, in which each page is the token _WEBPAGE_, a URL, and the output of
// lynx -dump. name is for messages.
func LoadCows(name string, r io.Reader, warn func(string)) (*Cows, error) {
	d := &dumpReader{numbers: map[string]uint32{}}
	if err := eachLine(name, r, d.readLine); err != nil {
		return nil, err
	}
	switch {
	case d.markerLine != 0:
		return nil, fmt.Errorf("%s:%d: %s has no URL after it", name, d.markerLine, pageMarker)
	case len(d.pages) == 0:
		return nil, fmt.Errorf("%s: no pages; each must start with %s and its URL", name, pageMarker)
	case d.strayLine != 0:
		warn(fmt.Sprintf("%s:%d: the text before the first %s is left out", name, d.strayLine, pageMarker))
	}
	d.endPage()

	slices.Sort(d.links)
	linkedFrom := make([]int, len(d.numbers))
	for _, link := range slices.Compact(d.links) {
		linkedFrom[link>>32]++
	}
	for i, number := range d.pageNumbers {
		d.pages[i].linkedFrom = linkedFrom[number]
	}
	return &Cows{d.pages, warn}, nil
}

func (d *dumpReader) readLine(text []byte, line int) error {
	if len(d.pages) == 0 && bytes.IndexByte(text, 0) >= 0 {
		return listfile.ErrNotText
	}
	// A mark in mid-file comes from joining two files.
	for token := range bytes.FieldsSeq(bytes.TrimPrefix(text, []byte("\uFEFF"))) {
		switch {
		case string(token) == pageMarker:
			if d.markerLine != 0 {
				return errors.New(pageMarker + " comes again where a URL should be")
			}
			d.markerLine = line
		case d.markerLine != 0:
			d.endPage()
			d.pages = append(d.pages, dumpedPage{url: string(token)})
			d.pageNumbers = append(d.pageNumbers, d.number(token))
			d.markerLine = 0
		case len(d.pages) > 0:
			d.readToken(token)
		case d.strayLine == 0:
			d.strayLine = line
		}
	}
	return nil
}

func (d *dumpReader) readToken(token []byte) {
	if !isLink(token) && slices.Contains(token, '[') {
		d.plain = dropMarkers(d.plain[:0], token)
		token = d.plain
	}
	if isLink(token) {
		if source, target := d.pageNumbers[len(d.pages)-1], d.number(token); source != target {
			d.links = append(d.links, uint64(target)<<32|uint64(source))
		}
	} else if d.word = appendWord(d.word[:0], token); len(d.word) > 0 {
		d.builder.Add(d.word)
	}
}

func (d *dumpReader) endPage() {
	if len(d.pages) > 0 {
		d.pages[len(d.pages)-1].words = d.builder.Build()
	}
}

// number returns the number of the page that url names. The fragment does not count, nor does
// what lynx tidies in the links it lists: the case of the host, and a slash right after it.
func (d *dumpReader) number(url []byte) uint32 {
	url, _, _ = bytes.Cut(url, []byte("#"))
	key := d.word[:0]
	scheme, rest, ok := bytes.Cut(url, []byte("://"))
	if !ok {
		scheme, rest = []byte("http"), url
	}
	hostEnd := bytes.IndexAny(rest, "/?")
	if hostEnd < 0 {
		hostEnd = len(rest)
	}
	key = append(append(append(key, scheme...), ':'), rest[:hostEnd]...)
	for i, c := range key {
		key[i] = lowerASCII(c)
	}
	key = append(append(key, '/'), bytes.TrimPrefix(rest[hostEnd:], []byte("/"))...)
	d.word = key

	number, ok := d.numbers[string(key)]
	if !ok {
		number = uint32(len(d.numbers))
		d.numbers[string(key)] = number
	}
	return number
}

func isLink(token []byte) bool {
	return len(token) >= 7 && token[6] == '/' &&
		(bytes.EqualFold(token[:7], []byte("http://")) || len(token) >= 8 && bytes.EqualFold(token[:8], []byte("https://")))
}

// dropMarkers appends token without lynx's link markers. A marker can stand anywhere in a
// token, as in ([2]Hopper) and un[4]tie.
func dropMarkers(plain, token []byte) []byte {
	for i := 0; i < len(token); i++ {
		if token[i] == '[' {
			rest := bytes.TrimLeft(token[i+1:], "0123456789")
			if end := len(token) - len(rest); end > i+1 && len(rest) > 0 && rest[0] == ']' {
				i = end
				continue
			}
		}
		plain = append(plain, token[i])
	}
	return plain
}
