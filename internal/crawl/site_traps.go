package crawl

import (
	"strings"

	"websearch/internal/extract"
)

// A trap makes URLs without end. Its addresses look like those of a long list or a large wiki, so
// it is told by what it yields: its pages keep leading to new URLs, and say nothing new.
const (
	maxSegments = 40   // in a path, below the scope
	maxRepeats  = 4    // of one name in a path
	maxDebt     = 1000 // see traps.debt
	maxChain    = 5000 // see trail.chain
)

// Reasons for leaving out a trap's URL.
const (
	reasonTrap    = "a crawler trap: "
	reasonRepeats = reasonTrap + "the path repeats itself, or is more than 40 folders deep"
	reasonQueries = reasonTrap + "endless query strings, whose pages say nothing new"
	reasonPaths   = reasonTrap + "endless paths, whose pages say nothing new"
	reasonChain   = reasonTrap + "an endless chain of pages, each leading only to the next (--max-depth follows it further)"
)

type traps struct {
	gists map[uint64]bool
	// debt rises for each URL that a suspect page adds, and falls for each page that proves
	// worth its fetch. So a crawl wastes no more than a fixed amount plus a multiple of its yield.
	debt int
}

// A trail is what the trap rules know of the way to a page.
type trail struct {
	stale   bool // the page says nothing new
	suspect bool // and it has an address and a history such as traps have
	// chain counts the pages in a row that each led to no more than two new URLs. A stale one counts five.
	chain int
}

// looming reports whether a trap may be under way, so that fetching ahead would be wasted.
func (t *traps) looming() bool { return t.debt > maxDebt/10 }

// judge weighs a page that has been taken in, and the new URLs that it leads to.
func (t *traps) judge(sc *scope, n *node, isCopy bool, found []*node) {
	if n.page.Gist == 0 {
		return // nothing was read
	}
	name, from, before := sc.below(n.url), "", trail{}
	if n.parent != nil {
		from, before = sc.below(n.parent.url), n.parent.trail
	}
	deeper := folders(name) > folders(from)
	// Filters combine, and relative links pile up, into pages that all differ a little.
	piled := refines(name, from) || deeper && repeatedNames(name) >= 2
	stale := t.gists[n.page.Gist] || piled
	t.gists[n.page.Gist] = true

	odd := strings.Contains(name, "?") || isDated(name) || deeper && (isCopy || piled || folders(name) >= 4)
	n.trail = trail{stale: stale, suspect: stale && odd && (isCopy || before.stale)}
	if len(found) <= 2 {
		if n.trail.chain = before.chain + 1; stale {
			n.trail.chain += 4
		}
	}

	// An item of a list is worth its fetch even if only its numbers are new; a calendar's day is not.
	isItem := len(found) == 0 && !isCopy && !isDated(name) && withoutQuery(name) != withoutQuery(from)
	if !stale || isItem {
		t.debt = max(t.debt-2, 0)
	}
	if !n.trail.suspect || t.debt >= maxDebt {
		return
	}
	charge := 0
	for _, target := range found {
		if trapKind(sc.below(target.url), name) != "" {
			charge++
		}
	}
	if isCopy {
		charge *= 10
	}
	t.debt += min(charge, 10)
}

// refusal returns the trap that a link from a judged page belongs to, or "".
func (t *traps) refusal(sc *scope, from *node, address string, limitChains bool) string {
	name := sc.below(address)
	switch {
	case repeats(name):
		return reasonRepeats
	case limitChains && from.trail.chain >= maxChain:
		return reasonChain
	case from.trail.suspect && t.debt >= maxDebt:
		return trapKind(name, sc.below(from.url))
	}
	return ""
}

// trapKind returns the kind of trap that could have made one address from another, or "".
func trapKind(name, from string) string {
	switch {
	case strings.Contains(name, "?"):
		return reasonQueries
	case isDated(name) || folders(name) > folders(from):
		return reasonPaths
	}
	return ""
}

func folders(name string) int { return strings.Count(withoutQuery(name), "/") }

// refines reports whether an address is another with more in its query.
func refines(name, from string) bool {
	path, query, _ := strings.Cut(name, "?")
	fromPath, fromQuery, _ := strings.Cut(from, "?")
	terms := func(query string) int {
		return strings.Count(query, "&") + strings.Count(query, ",") + strings.Count(query, "%2C")
	}
	return path == fromPath && fromQuery != "" && terms(query) > terms(fromQuery)
}

// repeats reports whether a path is one that only a loop of relative links makes. Numbers may
// repeat, as in the chapter 1/1/1/1/1.
func repeats(name string) bool {
	if depth := folders(name); depth < maxRepeats || depth > maxSegments {
		return depth > maxSegments
	}
	counts := map[string]int{}
	for segment := range strings.SplitSeq(withoutQuery(name), "/") {
		if counts[segment]++; counts[segment] > maxRepeats && !isNumber(segment) {
			return true
		}
	}
	return false
}

// repeatedNames counts the segments of a path that came earlier in it too.
func repeatedNames(name string) int {
	repeated, seen := 0, map[string]bool{}
	for segment := range strings.SplitSeq(withoutQuery(name), "/") {
		if seen[segment] && !isNumber(segment) {
			repeated++
		}
		seen[segment] = true
	}
	return repeated
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// isDated reports whether an address holds a year and what may be a month, as a calendar's do.
func isDated(name string) bool {
	var year, month bool
	for number := range strings.FieldsFuncSeq(name, func(r rune) bool { return r < '0' || r > '9' }) {
		isYear := len(number) >= 4 && "1800" <= number[:4] && number[:4] < "2300"
		year = year || isYear && (len(number) == 4 || len(number) == 8)
		month = month || len(number) <= 2 || isYear && len(number) == 8
	}
	return year && month
}

// gist digests the words of a page in any order, without numbers and without the words of its
// address, which are all that the pages of a trap differ in. It is never zero.
func gist(address string, doc *extract.Document) uint64 {
	var own []uint64
	var filter uint64 // spares most words the search of own
	eachWord(unescape(address[len(originOf(address)):]), func(word uint64) {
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
	eachWord(doc.Title, add)
	for i := range doc.Blocks {
		if block := &doc.Blocks[i]; block.Kind != extract.Nav && block.Kind != extract.Footer {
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
