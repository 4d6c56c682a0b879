package site

import (
	"cmp"
	"slices"

	"websearch/internal/source"
	"websearch/internal/weburl"
)

// A trap makes URLs without end. They look like those of a large archive, so a trap is told by
// what it yields. The links of a fruitless page, one that says nothing new, are paid for from an
// account. It is paid back when they lead to a page that does. So an archive, whose bare lists lead
// to posts, pays its way to the end, while a calendar runs out.
const (
	allowance = 500 // the requests that an account starts with, and the most that it holds
	reward    = 50  // the requests that a new page earns
	copyPrice = 5   // of a link from a page that is the same as the one before it

	// Each section of a site has an account for each step in a row of fruitless pages. Otherwise an
	// archive would spend it all on its lists of months and days, before it came to a post.
	mostSteps    = 5
	mostSections = 8

	// A trap with new words on every page is told only by never coming to a page that leads no further.
	maxGrowth = 20_000
)

var (
	trapLoop   = omission{source.Trap, "a crawler trap: a path or a query that keeps growing (--ignore-traps follows it)"}
	trapEmpty  = omission{source.Trap, "a crawler trap: a calendar, filters or other endless pages that say nothing new (--ignore-traps follows them)"}
	trapGrowth = omission{source.Trap, "a crawler trap: pages that only ever lead to more of their kind (--ignore-traps follows them)"}
)

type traps struct {
	site     *site
	gists    map[uint64]bool
	terms    map[string]bool // of the queries so far
	sections map[string]*[mostSteps]account
	accounts []*account // all that have held a link back
	free     account    // for pages that say something new: only growth holds their links back
	growth   int        // links let in since a new page last led no further
	looming  bool       // a trap may be under way, so fetching ahead would be wasted
}

type account struct {
	spent   int
	waiting []*node
}

// A verdict says how the links of a page are paid for.
type verdict struct {
	account *account // nil if they do not look like a trap's
	price   int
	path    string // if set, the links to other paths are free
}

func newTraps(s *site) *traps {
	return &traps{site: s, gists: map[uint64]bool{}, terms: map[string]bool{}, sections: map[string]*[mostSteps]account{}}
}

// judge weighs a page that has been taken in, and the new URLs that it leads to.
func (t *traps) judge(n *node, isCopy bool, found []*node) verdict {
	if n.page.Gist == 0 { // nothing was read
		return verdict{}
	}
	scope := &t.site.scope
	name, isFilter := scope.below(n.url), isFilter(n.page, t.terms)
	isNew := !t.gists[n.page.Gist] && !isFilter && !doublesBack(name)
	t.gists[n.page.Gist] = true
	if isNew && len(found) == 0 {
		t.growth = 0
	}
	if n.fruitless = !isNew && (isCopy || len(found) > 0 || !isItem(n)); !n.fruitless {
		payBack(n)
	}
	switch {
	case isFilter:
		return verdict{&t.section(name)[mostSteps-1], 1, weburl.WithoutQuery(n.url)}
	case isCopy && n.parent != nil && n.parent.page.Text.Text() == n.page.Text.Text():
		return verdict{account: &t.section(name)[steps(n)-1], price: copyPrice}
	case !mayBeEndless(scope, n, found):
		return verdict{}
	case n.fruitless:
		return verdict{account: &t.section(name)[steps(n)-1], price: 1}
	}
	return verdict{account: &t.free}
}

// payBack rewards the accounts that paid for a new page, and for the fruitless ones that led to it.
func payBack(n *node) {
	for first := n; n != nil && (n == first || n.fruitless); n = n.parent {
		if n.fruitless = false; n.account != nil {
			n.account.spent = max(n.account.spent-reward, 0)
		}
	}
}

// steps counts the fruitless pages in a row that end with this one.
func steps(n *node) int {
	count := 0
	for ; n != nil && n.fruitless && count < mostSteps; n = n.parent {
		count++
	}
	return count
}

func (t *traps) section(name string) *[mostSteps]account {
	key := sectionOf(name)
	if t.sections[key] == nil && len(t.sections) >= mostSections {
		key = "" // the rest share one
	}
	if t.sections[key] == nil {
		t.sections[key] = new([mostSteps]account)
	}
	return t.sections[key]
}

// admit pays for a link of a judged page, or returns why it has to wait.
func (t *traps) admit(v verdict, n *node) *omission {
	switch {
	case t.site.options.IgnoreTraps:
		return nil
	case loops(t.site.scope.below(n.url)):
		return &trapLoop
	case v.account == nil || v.path != "" && v.path != weburl.WithoutQuery(n.url):
		n.account = nil
		return nil
	}
	why := t.pay(v.account, v.price)
	if why != nil && n.account != v.account {
		if !slices.Contains(t.accounts, v.account) {
			t.accounts = append(t.accounts, v.account)
		}
		v.account.waiting = append(v.account.waiting, n)
	}
	n.account = v.account
	return why
}

func (t *traps) pay(a *account, price int) *omission {
	if a.spent >= allowance {
		return &trapEmpty
	}
	if t.growth >= t.site.tuning.growth && t.site.options.MaxDepth == nil {
		return &trapGrowth
	}
	a.spent += price
	t.growth++
	t.looming = a.spent > allowance/10 || t.growth > maxGrowth/2
	return nil
}

// release returns the waiting links that can now be paid for. The shortest go first, so that the
// next page of a list comes before its filters.
func (t *traps) release() (released []*node) {
	for _, a := range t.accounts {
		a.waiting = slices.DeleteFunc(a.waiting, func(n *node) bool { return n.state != held || n.account != a })
		slices.SortStableFunc(a.waiting, func(x, y *node) int { return cmp.Compare(len(x.url), len(y.url)) })
		price := 1
		if a == &t.free {
			price = 0
		}
		for len(a.waiting) > 0 && t.pay(a, price) == nil {
			released, a.waiting = append(released, a.waiting[0]), a.waiting[1:]
		}
	}
	return released
}
