package site

import "strings"

// A trap makes URLs without end. Its addresses look like those of a long list or a large wiki, so
// it is told by what it yields: its pages keep leading to new URLs, and say nothing new.
const (
	maxSegments = 40     // in a path, below the scope
	maxRepeats  = 4      // of one name in a path
	maxDebt     = 1000   // see traps.debt
	maxGrowth   = 5000   // see traps.growth
	maxChain    = 20_000 // see trail.chain
)

// Reasons for leaving out a trap's URL.
const (
	reasonTrap    = "a crawler trap: "
	reasonRepeats = reasonTrap + "the path repeats itself, or is more than 40 folders deep"
	reasonQueries = reasonTrap + "endless query strings, whose pages say nothing new"
	reasonPaths   = reasonTrap + "endless paths, whose pages say nothing new"
	reasonGrowth  = reasonTrap + "endless query strings or paths, whose pages lead only to more of them (--max-depth follows them further)"
	reasonChain   = reasonTrap + "an endless chain of pages, each leading only to the next (--max-depth follows it further)"
)

type traps struct {
	gists map[uint64]bool
	// debt rises for each URL that a suspect page adds, and falls for each page that proves
	// worth its fetch. So a crawl wastes no more than a fixed amount plus a multiple of its yield.
	debt int
	// growth finds the traps that have new words on every page. It rises for each URL that a
	// sprouting page adds, and falls for each other page. A real site's links soon lead to known pages.
	growth int
}

// A trail is what the trap rules know of the way to a page.
type trail struct {
	stale   bool // the page says nothing new
	suspect bool // and it has an address and a history such as traps have
	sprouts bool // it has such an address, and leads to more like it that are nearly all new
	// chain counts the pages in a row that each led to no more than two new URLs, by chainCost.
	chain int
}

// looming reports whether a trap may be under way, so that fetching ahead would be wasted.
func (t *traps) looming() bool { return t.debt > maxDebt/10 || t.growth > maxGrowth/2 }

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
		n.trail.chain = before.chain + chainCost(odd || isCopy, stale)
	}
	added := 0
	if odd {
		added = countTrapLike(sc, name, found)
	}
	if n.trail.sprouts = added >= 2 && !leadsBack(sc, n, added); !n.trail.sprouts {
		t.growth = max(t.growth-1, 0)
	} else if t.growth < maxGrowth {
		t.growth += min(added, 10)
	}

	// An item of a list is worth its fetch even if only its numbers are new; a calendar's day is not.
	isItem := len(found) == 0 && !isCopy && !isDated(name) && withoutQuery(name) != withoutQuery(from)
	if !stale || isItem {
		t.debt = max(t.debt-2, 0)
	}
	if !n.trail.suspect || t.debt >= maxDebt {
		return
	}
	if isCopy {
		added *= 10
	}
	t.debt += min(added, 10)
}

// chainCost lets a chain of plain addresses, as a book's or a comic's are, run longest.
func chainCost(odd, stale bool) int {
	switch {
	case odd && stale:
		return maxChain / 1000
	case odd:
		return maxChain / 5000
	case stale:
		return maxChain / 10_000
	}
	return 1
}

func countTrapLike(sc *scope, from string, found []*node) int {
	count := 0
	for _, target := range found {
		if trapKind(sc.below(target.url), from) != "" {
			count++
		}
	}
	return count
}

// leadsBack reports whether a page has more links of a trap's kind than the new ones, beyond
// one to itself and one to the page before.
func leadsBack(sc *scope, n *node, added int) bool {
	name, targets := sc.below(n.url), map[string]bool{}
	for link := range n.page.Links.All() {
		if address := string(link); sc.holds(address) && trapKind(sc.below(address), name) != "" {
			targets[address] = true
		}
	}
	return len(targets) > added+2
}

// refusal returns the trap that a link from a judged page belongs to, or "".
func (t *traps) refusal(sc *scope, from *node, address string, anyDepth bool) string {
	name := sc.below(address)
	switch {
	case repeats(name):
		return reasonRepeats
	case anyDepth && from.trail.chain >= maxChain:
		return reasonChain
	case from.trail.suspect && t.debt >= maxDebt:
		return trapKind(name, sc.below(from.url))
	case anyDepth && from.trail.sprouts && t.growth >= maxGrowth && trapKind(name, sc.below(from.url)) != "":
		return reasonGrowth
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

// pardon queues the URLs that were held back while a site grew as a trap does, if it then began to end.
func (w *walk) pardon() {
	if w.traps.growth > maxGrowth*9/10 || w.cutShort() {
		return
	}
	for _, n := range w.order {
		if n.state == held && n.reason == reasonGrowth {
			w.enqueue(n, &w.level, w.depth)
		}
	}
}
