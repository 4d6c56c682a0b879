package classic

import (
	"strconv"
	"strings"
)

// random is glibc's rand: each word is the sum of those 3 and 31 places back.
type random struct {
	words [31]uint32
	at    int // the oldest word
}

// newRandom is srand.
func newRandom(seed uint32) *random {
	r := &random{at: 3}
	word := int64(int32(max(seed, 1))) // glibc does this part in signed arithmetic
	for i := range r.words {
		r.words[i] = uint32(word)
		if word = word * 16807 % (1<<31 - 1); word < 0 {
			word += 1<<31 - 1
		}
	}
	for range 10 * len(r.words) {
		r.next()
	}
	return r
}

// next returns a number below 2^31.
func (r *random) next() uint32 {
	const n = len(r.words)
	r.words[r.at] += r.words[(r.at+n-3)%n]
	word := r.words[r.at]
	r.at = (r.at + 1) % n
	return word >> 1
}

// Pick returns the link that a random number picks: floor(number / 2^31 * count).
func Pick(number uint32, count int) int { return int(uint64(number) * uint64(count) >> 31) }

// ParseSeed reads text as C's atol does, and keeps the low 32 bits.
// whole reports whether all of the text was a number.
func ParseSeed(text string) (seed uint32, whole bool) {
	text = strings.TrimLeft(text, asciiSpace)
	digits := text
	if strings.HasPrefix(text, "+") || strings.HasPrefix(text, "-") {
		digits = text[1:]
	}
	rest := strings.TrimLeft(digits, "0123456789")
	// Out of range, ParseInt returns the nearest int64, and with no digits zero. So does atol.
	value, _ := strconv.ParseInt(text[:len(text)-len(rest)], 10, 64)
	return uint32(value), rest == "" && digits != ""
}
