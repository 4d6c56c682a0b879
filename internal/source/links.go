package source

import (
	"encoding/binary"
	"iter"
)

// A Link leads from a page to a normalized URL.
type Link struct {
	URL  string
	Text string
}

// Links is a packed list of links. A large source has tens of millions, and as pairs of strings
// they would fill the memory. Each is three counts (the bytes that its URL shares with the one
// before, the bytes that follow those, and the bytes of text), then that rest of the URL and the text.
type Links []byte

// PackLinks packs links in order.
func PackLinks(links []Link) Links {
	var scratch [4096]byte
	packed, previous := scratch[:0], ""
	for _, link := range links {
		shared := 0
		for shared < min(len(previous), len(link.URL)) && previous[shared] == link.URL[shared] {
			shared++
		}
		packed = binary.AppendUvarint(packed, uint64(shared))
		packed = binary.AppendUvarint(packed, uint64(len(link.URL)-shared))
		packed = binary.AppendUvarint(packed, uint64(len(link.Text)))
		packed = append(append(packed, link.URL[shared:]...), link.Text...)
		previous = link.URL
	}
	return append(Links(nil), packed...)
}

// Has reports whether one of the links leads to an address.
func (l Links) Has(address string) bool {
	for url := range l.All() {
		if string(url) == address {
			return true
		}
	}
	return false
}

// All yields each link's URL and text. The URL's bytes are reused for the next one.
func (l Links) All() iter.Seq2[[]byte, []byte] {
	return func(yield func(url, text []byte) bool) {
		url := make([]byte, 0, 128)
		for rest := []byte(l); len(rest) > 0; {
			var counts [3]uint64
			for i := range counts {
				value, size := binary.Uvarint(rest)
				if size <= 0 || value > uint64(len(l)) {
					return
				}
				counts[i], rest = value, rest[size:]
			}
			shared, added, end := counts[0], counts[1], counts[1]+counts[2]
			if shared > uint64(len(url)) || end > uint64(len(rest)) {
				return
			}
			url = append(url[:shared], rest[:added]...)
			if !yield(url, rest[added:end]) {
				return
			}
			rest = rest[end:]
		}
	}
}
