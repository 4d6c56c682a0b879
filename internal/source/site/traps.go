package site

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"websearch/internal/source"
	"websearch/internal/weburl"
)

// A trap makes URLs without end. They look like those of a large archive, so a trap is told by what
// it yields. A dry page is one that says nothing new. Its links are paid for from an account, which
// is paid back when they lead to a page that does. So an archive, whose bare lists lead to posts,
// pays its way to the end, while a calendar runs out.
const (
	allowance    = 1000   // the requests that an account starts with, and the most that it holds
	reward       = 50     // the requests that a new page earns
	echoPrice    = 10     // of a link from a page that echoes others, or to a path that repeats a name
	endlessPrice = 2      // of a link from a series that is known to have no end
	mostSteps    = 5      // see accountKey
	mostAccounts = 25     // beyond which new sections share theirs
	maxGrowth    = 20_000 // requests without an end in sight, which is all that tells a trap with new words on every page
)

var (
	trapLoop   = omission{source.Trap, "a crawler trap: a path or a query that keeps growing (--ignore-traps follows it)"}
	trapEmpty  = omission{source.Trap, "a crawler trap: a calendar, filters or other endless pages that say nothing new (--ignore-traps follows them)"}
	trapGrowth = omission{source.Trap, "a crawler trap: pages that only ever lead to more of their kind (--ignore-traps follows them)"}
)

// Each section of a site has an account for each step in a row of dry pages. Otherwise an archive
// would spend it all on its lists of months and days, before it came to a post.
type accountKey struct {
	section string
	step    int
}

type traps struct {
	*site
	*novelty
	series    *series
	terms     map[string]bool // of the queries so far
	spent     map[accountKey]int
	waiting   []*node
	growth    int  // links let in since a new page last led no further
	suspected bool // a trap may be under way, so fetching ahead would be wasted
}

func newTraps(ctx context.Context, s *site) *traps {
	digestNow := func(address string) source.Digest { return s.readAgain(ctx, address).Page.Details().Digest }
	read := func(address string) *source.Page {
		if !s.scope.holds(address) || s.refusal(address) != nil {
			return nil
		}
		return s.readAgain(ctx, address).Page
	}
	return &traps{site: s, novelty: newNovelty(digestNow), series: newSeries(read), terms: map[string]bool{}, spent: map[accountKey]int{}}
}

// judge weighs a page whose text has come so many times before. An end leads to no new URL.
func (t *traps) judge(n *node, copies int, isEnd bool) {
	if t.options.IgnoreTraps {
		return
	}
	n.isNew = t.isNew(n.page)
	if n.page.Details().Digest.IsZero() || n.parent == nil { // nothing was read, or no link led to it
		return
	}
	n.isFilter = t.isFilter(n.page)
	n.isEcho = copies >= many || copies > 0 && n.parent.page.Text.Text() == n.page.Text.Text()
	n.isNew = n.isNew && !n.isFilter
	extent := unknown
	if !n.isNew && !n.isFilter && copies == 0 {
		extent = t.series.extentOf(n)
	}
	n.isEndless = extent == endless
	// An item of a list is worth its request if only its numbers are new. A calendar's day is not.
	isItem := isEnd && copies == 0 && !isDated(t.scope.below(n.url)) && !samePath(n.url, n.parent.url)
	if n.isNew && isEnd || isItem && extent == finite {
		t.growth = 0
	}
	n.dry = min(n.parent.dry+1, mostSteps)
	if n.isFilter {
		n.dry = mostSteps
	}
	if n.isNew || isItem || extent == finite {
		t.repay(n)
	}
}

// repay rewards the accounts that paid for the dry pages on the way to a useful one, once for each page.
func (t *traps) repay(n *node) {
	for ; n.dry > 0; n = n.parent {
		n.dry = 0
		t.spent[n.account] = max(t.spent[n.account]-reward, 0)
	}
}

// admit pays for a link of a judged page, or returns why it is held back.
func (t *traps) admit(n *node) *omission {
	switch {
	case t.options.IgnoreTraps:
		return nil
	case loops(t.scope.below(n.url)):
		return &trapLoop
	case !t.mayBeMadeUp(n):
		return nil
	}
	n.account = accountKey{}
	if n.parent.dry > 0 {
		n.account = accountKey{sectionOf(t.scope.below(n.url)), n.parent.dry}
	}
	if _, isOpen := t.spent[n.account]; !isOpen && len(t.spent) >= mostAccounts {
		n.account.section = ""
	}
	why := t.pay(n)
	if why != nil && !n.waits {
		n.waits, t.waiting = true, append(t.waiting, n)
	}
	return why
}

func (t *traps) pay(n *node) *omission {
	switch {
	case t.spent[n.account] >= allowance:
		return &trapEmpty
	case t.growth >= t.tuning.growth && t.options.MaxDepth == nil:
		return &trapGrowth
	case n.account.step > 0 && (n.parent.isEcho || repeats(t.scope.below(n.url)) > 0):
		t.spent[n.account] += echoPrice
	case n.account.step > 0 && n.parent.isEndless:
		t.spent[n.account] += endlessPrice
	case n.account.step > 0:
		t.spent[n.account]++
	}
	t.growth++
	t.suspected = t.spent[n.account] > allowance/10 || t.growth > maxGrowth/2
	return nil
}

// release returns the waiting links that can now be paid for. The shortest go first, so that the
// next page of a list comes before its filters.
func (t *traps) release() (released []*node) {
	slices.SortStableFunc(t.waiting, func(a, b *node) int { return cmp.Compare(len(a.url), len(b.url)) })
	t.waiting = slices.DeleteFunc(t.waiting, func(n *node) bool {
		isPaid := n.state == held && t.pay(n) == nil
		if isPaid {
			released = append(released, n)
		}
		return isPaid || n.state != held
	})
	return released
}

// mayBeMadeUp reports whether a link is of a kind that a server can make up without end.
func (t *traps) mayBeMadeUp(n *node) bool {
	const deepFolders, farDepth = 4, 10_000
	from, name := n.parent, t.scope.below(n.url)
	if from.isFilter {
		return samePath(n.url, from.url) // the others are the things that it lists
	}
	goesDeeper := folders(name) >= deepFolders && folders(name) > folders(t.scope.below(from.url))
	if from.isEndless && samePattern(n.url, from.url) {
		return true
	}
	return strings.Contains(name, "?") || isDated(name) || goesDeeper || from.isEcho || n.depth >= farDepth
}

// isFilter reports whether a page's query only combines terms that have been seen, and the page
// offers several ways to change it. Such pages all differ a little, as views of the same things.
func (t *traps) isFilter(page *source.Page) bool {
	const several = 3
	own, ways := queryTerms(page.URL), map[string]bool{}
	combines := len(own) > 1
	for _, term := range own {
		combines, t.terms[term] = combines && t.terms[term], true
	}
	for link := range page.Links.All() {
		if !combines || len(ways) >= several {
			break
		}
		terms := queryTerms(string(link))
		for _, term := range terms {
			if len(terms) < len(own) || slices.Contains(own, term) || !samePath(string(link), page.URL) {
				continue
			}
			// The values of one key are one way, as a month's days are, unless they pile up as tags do.
			if key, _, _ := strings.Cut(term, "="); len(terms) == len(own) || !strings.Contains(page.URL, key+"=") {
				term = key
			}
			ways[term] = true
		}
	}
	return len(ways) >= several
}

// queryTerms splits the query of an address: "a=1&b=2,3" has three terms.
func queryTerms(address string) []string {
	_, query, _ := strings.Cut(strings.ReplaceAll(address, "%2C", ","), "?")
	return strings.FieldsFunc(query, func(r rune) bool { return strings.ContainsRune("&;,|", r) })
}

// loops reports whether a name, which is an address below the scope, is one that only links which
// pile up would make.
func loops(name string) bool {
	const longest, mostFolders, mostRepeats = 2048, 40, 3
	return len(name) > longest || folders(name) > mostFolders || repeats(name) > mostRepeats
}

// repeats counts the folders that came earlier in a name too. Numbers may, as in the chapter 1/1/1/1.
func repeats(name string) int {
	parts := strings.Split(weburl.WithoutQuery(name), "/")
	words := slices.DeleteFunc(parts, func(part string) bool { return strings.TrimFunc(part, isDigit) == "" })
	slices.Sort(words)
	return len(words) - len(slices.Compact(words))
}

// isDated reports whether a name holds a year and what may be a month, as a calendar's do.
func isDated(name string) bool {
	var year, month bool
	for number := range strings.FieldsFuncSeq(name, func(r rune) bool { return !isDigit(r) }) {
		isWhole := len(number) > len("2026") && startsWithYear(number)
		year = year || isWhole || len(number) == len("2026")
		month = month || isWhole || len(number) <= len("12")
	}
	return year && month
}

// sectionOf returns the first folder or the file of a name, without its digits.
func sectionOf(name string) string {
	first, _, _ := strings.Cut(weburl.WithoutQuery(name), "/")
	return strings.Join(strings.FieldsFunc(first, isDigit), "")
}

func samePath(a, b string) bool { return weburl.WithoutQuery(a) == weburl.WithoutQuery(b) }
func folders(name string) int   { return strings.Count(weburl.WithoutQuery(name), "/") }
func isDigit(r rune) bool       { return '0' <= r && r <= '9' }
