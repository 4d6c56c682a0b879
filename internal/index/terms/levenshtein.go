package terms

import (
	"slices"
	"unicode/utf8"
)

const (
	// MaxEdits is the greatest distance that a Levenshtein automaton allows.
	MaxEdits = 2
	// longestPattern is the most characters that a state has bits for.
	longestPattern = 62
)

// A Levenshtein automaton accepts the words within some edits of a pattern. An edit adds, drops or
// changes a character, or swaps two neighbours. It is not safe for concurrent use.
type Levenshtein struct {
	edits   int
	letters []rune   // of the pattern, in order, each once
	masks   []uint64 // for each of those, bit i+1 for each place i that it has in the pattern
	ascii   [utf8.RuneSelf]uint64
	whole   uint64 // the bit of the whole pattern

	// Words come in order, so the states for the characters that one shares with the last are kept.
	word   []byte
	states []state // before the first character of word, and after each
}

// A state has, for each number of edits, bit i set if what has been read is that near to the
// pattern's first i characters.
type state struct {
	within [MaxEdits + 1]uint64
	mask   uint64 // of the last character
	end    int    // the bytes that have been read
}

// NewLevenshtein returns the automaton of a pattern. One of over 62 characters accepts nothing.
func NewLevenshtein(pattern string, edits int) *Levenshtein {
	runes := []rune(pattern)
	a := &Levenshtein{edits: edits, states: make([]state, 1, len(runes)+edits+2)}
	if len(runes) > longestPattern {
		return a
	}
	a.letters = slices.Compact(slices.Sorted(slices.Values(runes)))
	a.masks = make([]uint64, len(a.letters))
	for i, r := range runes {
		a.masks[slices.Index(a.letters, r)] |= 2 << i
		if r < utf8.RuneSelf {
			a.ascii[r] |= 2 << i
		}
	}
	a.whole = 1 << len(runes)
	for e := range a.states[0].within {
		a.states[0].within[e] = (2<<e - 1) & (2*a.whole - 1)
	}
	return a
}

// Distance returns the edits between the pattern and a word, and whether that is few enough.
func (a *Levenshtein) Distance(word []byte) (edits int, ok bool) {
	if !a.read(word) {
		return 0, false
	}
	return a.distance()
}

func (a *Levenshtein) distance() (edits int, ok bool) {
	last := &a.states[len(a.states)-1]
	for e := range a.edits + 1 {
		if last.within[e]&a.whole != 0 {
			return e, true
		}
	}
	return 0, false
}

// read reads a word for as long as an accepted one may begin so, and reports whether that is all of it.
func (a *Levenshtein) read(word []byte) bool {
	shared := 0
	for shared < len(word) && shared < len(a.word) && word[shared] == a.word[shared] {
		shared++
	}
	a.word = append(a.word[:shared], word[shared:]...)
	depth := len(a.states) - 1
	for a.states[depth].end > shared {
		depth--
	}
	for at := a.states[depth].end; at < len(word); depth++ {
		mask, size := a.ascii[word[at]%utf8.RuneSelf], 1
		if word[at] >= utf8.RuneSelf {
			mask, size = a.wideMask(word[at:])
		}
		at += size
		a.states = a.states[:depth+2]
		next := &a.states[depth+1]
		a.step(next, depth, mask)
		next.end = at
		if next.within[a.edits] == 0 {
			a.states = a.states[:depth+1]
			return false
		}
	}
	a.states = a.states[:depth+1]
	return true
}

func (a *Levenshtein) wideMask(text []byte) (mask uint64, size int) {
	r, size := utf8.DecodeRune(text)
	if i := slices.Index(a.letters, r); i >= 0 {
		return a.masks[i], size
	}
	return 0, size
}

// step works out the state that follows one, for a character with a mask.
func (a *Levenshtein) step(next *state, depth int, mask uint64) {
	last, before := &a.states[depth], &a.states[max(depth-1, 0)]
	swap := mask << 1 & last.mask
	next.within[0], next.mask = last.within[0]<<1&mask, mask
	for e := 1; e <= MaxEdits; e++ {
		same := last.within[e] << 1 & mask
		added, changed, dropped := last.within[e-1], last.within[e-1]<<1, next.within[e-1]<<1
		swapped := before.within[e-1] << 2 & swap
		next.within[e] = (same | added | changed | dropped | swapped) & (2*a.whole - 1)
	}
}

// appendNext is for after read has failed. It appends a key above that word, with no accepted word
// between the two, and reports whether any is above at all.
func (a *Levenshtein) appendNext(key []byte) ([]byte, bool) {
	for depth := len(a.states) - 1; depth >= 0; depth-- {
		last := &a.states[depth]
		passed, _ := utf8.DecodeRune(a.word[last.end:])
		if a.edits > 0 && last.within[a.edits-1] != 0 { // any character will do
			return utf8.AppendRune(append(key, a.word[:last.end]...), passed+1), true
		}
		// With no edit to spare, a character must go on with the pattern, or finish a swap.
		useful := last.within[a.edits] << 1
		if a.edits > 0 && depth > 0 {
			useful |= a.states[depth-1].within[a.edits-1] << 1 & (last.mask >> 1)
		}
		for i, r := range a.letters {
			if r > passed && a.masks[i]&useful != 0 {
				return utf8.AppendRune(append(key, a.word[:last.end]...), r), true
			}
		}
	}
	return key, false
}
