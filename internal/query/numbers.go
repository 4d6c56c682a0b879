package query

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// From this many digits a number is a phone's or an account's, which people group as they like.
	longNumber = 7
	// mostDecimals tells 7,45 from a list such as 2019,2020.
	mostDecimals = 3
	thousand     = 3
)

// A number is an amount as it was typed, such as 12,480.00 or 7,45.
type number struct {
	whole, decimals string // digits alone
	size            int    // in bytes, as typed
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func countDigits(text string) (digits int) {
	for i := range len(text) {
		if isDigit(text[i]) {
			digits++
		}
	}
	return digits
}

// readNumber reads the digits and separators that a text begins with, and reports whether they make
// one amount. A lone separator before three digits is taken to part thousands.
func readNumber(text string) (n number, ok bool) {
	var groups []string
	var separators []rune // before each group but the first
	for rest := text; ; {
		after := strings.TrimLeft(rest, "0123456789")
		groups = append(groups, rest[:len(rest)-len(after)])
		n.size = len(text) - len(after)
		r, size := utf8.DecodeRuneInString(after)
		isSeparator := strings.ContainsRune(",.'’", r) || unicode.IsSpace(r)
		if !isSeparator || size == len(after) || !isDigit(after[size]) {
			break
		}
		separators, rest = append(separators, r), after[size:]
	}
	if last := len(separators) - 1; last >= 0 && strings.ContainsRune(",.", separators[last]) {
		size := len(groups[last+1])
		isAlone := last == 0 && (size != thousand || !isGrouped(groups))
		if isAlone && (separators[0] == '.' || size <= mostDecimals) || separators[last] != separators[0] {
			n.decimals, groups, separators = groups[last+1], groups[:last+1], separators[:last]
		}
	}
	for _, r := range separators {
		if r != separators[0] {
			return n, false
		}
	}
	n.whole = strings.Join(groups, "")
	return n, groups[0] != "" && (len(groups) == 1 || isGrouped(groups))
}

// isGrouped reports whether digits are in thousands, or in India's lakhs and crores.
func isGrouped(groups []string) bool {
	last := len(groups) - 1
	for _, group := range groups[1:last] {
		if len(group) != len(groups[1]) || len(group) != thousand && len(group) != thousand-1 {
			return false
		}
	}
	return groups[0] != "" && groups[0][0] != '0' && len(groups[0]) <= thousand && len(groups[last]) == thousand
}

// variants returns the ways to write an amount: with its thousands apart or not, and without ".00".
func (n number) variants() (variants []Clause) {
	wholes := [][]string{{n.whole}}
	if len(n.whole) > thousand && n.whole[0] != '0' {
		wholes = append(wholes, n.groups(thousand))
	}
	if len(n.whole) > 2*thousand-1 && n.whole[0] != '0' {
		wholes = append(wholes, n.groups(thousand-1))
	}
	for _, words := range wholes {
		if n.decimals == "" || n.decimals == "00" {
			variants = append(variants, inRow(words...))
		}
		if n.decimals != "" {
			variants = append(variants, inRow(append(words, n.decimals)...))
		}
	}
	return variants
}

// groups parts the last three digits from the rest, and the rest into groups of some size.
func (n number) groups(size int) (groups []string) {
	head := n.whole[:len(n.whole)-thousand]
	for take := (len(head)-1)%size + 1; head != ""; take = size {
		groups, head = append(groups, head[:take]), head[take:]
	}
	return append(groups, n.whole[len(n.whole)-thousand:])
}

// isLongNumber also takes an account's number with a few letters in it.
func isLongNumber(term string) bool {
	digits := countDigits(term)
	return digits >= longNumber && 2*digits >= len(term) && len(term) <= longestSplit && !strings.ContainsAny(term, "._:")
}

// varyNumbers finds each run of words that may be one number, such as 12 480 or (020) 7946-0958, and
// gives all of its words the ways to write the whole.
func (p *parser) varyNumbers() {
	hasDigit := func(i int) bool { return i < len(p.Words) && countDigits(p.Words[i]) > 0 }
	continues := func(i int) bool {
		const bankCode = 4 // letters, as in GB29 NWBK 6016
		isGroup := hasDigit(i) || len(p.Words[i]) == bankCode && len(p.Words[i-1]) == bankCode && hasDigit(i+1)
		return isGroup && strings.TrimFunc(p.gapBefore(i), isGroupSeparator) == ""
	}
	for from, to := 0, 1; from < len(p.Words); from, to = to, to+1 {
		if !hasDigit(from) {
			continue
		}
		for to < len(p.Words) && continues(to) {
			to++
		}
		if to == from+1 {
			continue
		}
		text, joined := p.Text[p.wordStarts[from]:p.wordEnds[to-1]], strings.Join(p.Words[from:to], "")
		n, ok := readNumber(text)
		isAmount := ok && n.size == len(text)
		if isAmount {
			p.varyWords(from, to, n.variants()...)
		}
		if isLongNumber(joined) && (!isAmount || n.decimals == "") {
			p.varyWords(from, to, Clause{Term: joined, Split: true})
		}
	}
}

func isGroupSeparator(r rune) bool {
	return unicode.IsSpace(r) || strings.ContainsRune("-‐‑–.,'’/()", r)
}
