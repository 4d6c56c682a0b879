package site

import (
	"websearch/internal/doc"
	"websearch/internal/weburl"
)

// gist digests the words of a page in any order, without numbers and without the words of its
// address, which are all that the pages of a trap differ in. It is never zero.
func gist(address string, d *doc.Document) uint64 {
	var own []uint64
	var filter uint64 // spares most words the search of own
	eachWord(weburl.Unescape(address[len(weburl.Origin(address)):]), func(word uint64) {
		own, filter = append(own, word), filter|1<<(word>>58)
	})
	var sum uint64
	add := func(word uint64) {
		if filter&(1<<(word>>58)) != 0 {
			for _, other := range own {
				if word == other {
					return
				}
			}
		}
		sum += word
	}
	eachWord(d.Title, add)
	for i := range d.Blocks {
		if block := &d.Blocks[i]; block.Role == doc.Content {
			eachWord(block.Text, add)
		}
	}
	return sum | 1
}

// eachWord passes on a hash of each run of letters and digits that is not all digits.
func eachWord(text string, use func(uint64)) {
	const seed, prime = 14695981039346656037, 1099511628211 // FNV-1a, since gists are saved
	hash, hasLetter := uint64(seed), false
	for i := 0; i <= len(text); i++ {
		var c byte
		if i < len(text) {
			c = text[i]
		}
		if letter := c >= 0x80 || (c|0x20)-'a' < 26; letter || c-'0' < 10 {
			hash, hasLetter = (hash^uint64(c|0x20))*prime, hasLetter || letter
			continue
		}
		if hasLetter {
			use((hash ^ hash>>32) * 0x9E3779B97F4A7C15) // mixed, or the sums of similar words would agree
		}
		hash, hasLetter = seed, false
	}
}
