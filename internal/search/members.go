package search

import (
	"cmp"
	"math/bits"
	"os"
	"slices"

	"websearch/internal/doc"
	"websearch/internal/index"
	"websearch/internal/query"
	"websearch/internal/rank"
	"websearch/internal/search/duplicate"
)

// mostScored is how many members of a group are scored, to find the one to show. The rest are only named.
const mostScored = 32

// chooseEntries gives each hit the entry of its group that fits the query best, and the names of all the others.
func (r *ranking) chooseEntries(hits []*hit) error {
	if err := r.addDistantMembers(hits); err != nil {
		return err
	}
	var scored []*Candidate
	for _, h := range hits {
		scored = append(scored, h.Candidate)
		if members := r.members[h.group]; len(members) > 1 {
			scored = append(scored, members[:min(len(members), mostScored)]...)
			scored = append(scored, slices.MinFunc(members, comparePreference))
		}
	}
	slices.SortFunc(scored, func(a, b *Candidate) int { return a.Ref - b.Ref })
	if err := r.examine(scored); err != nil {
		return err
	}
	scorer := rank.Scorer{Query: r.Query()}
	shown := scored[:0]
	for _, h := range hits {
		r.chooseEntry(h, &scorer)
		shown = append(shown, h.Candidate)
	}
	return r.Fetch(shown)
}

// addDistantMembers completes the hits' groups with the duplicates that rank too low to have been fetched.
// Each is folded into its group wherever it ranks, so it must be named there.
func (r *ranking) addDistantMembers(hits []*hit) error {
	if r.all || len(hits) == 0 {
		return nil
	}
	wanted := map[int]bool{}
	firsts := make([]*Candidate, len(hits))
	for i, h := range hits {
		wanted[h.group] = true
		firsts[i] = r.members[h.group][0]
	}
	found, err := r.Duplicates(firsts, func(p *duplicate.Profile) bool { return wanted[r.groups.Find(p)] })
	fetched := map[Place]bool{}
	for _, h := range hits {
		for i := 0; i < len(r.members[h.group]) && len(found) > 0; i++ {
			fetched[r.members[h.group][i].Place()] = true
		}
	}
	for _, c := range found {
		if !fetched[c.Place()] {
			n := r.groups.Find(&c.Profile)
			r.members[n] = append(r.members[n], c)
		}
	}
	return err
}

// A choice is an entry that a hit might show.
type choice struct {
	*Candidate
	entry   *doc.Entry
	verdict rank.Verdict
	lacks   int // of the query's words
	named   int // how many of those its address has
}

func (r *ranking) chooseEntry(h *hit, scorer *rank.Scorer) {
	members := r.members[h.group]
	var choices []choice
	for _, c := range members {
		option := choice{Candidate: c, lacks: query.MaxClauses + 1}
		switch {
		case len(members) == 1 && h.judged:
			option.Candidate, option.verdict = h.Candidate, h.verdict
		case len(members) == 1:
			option.Candidate, option.verdict = h.Candidate, scorer.Score(h.Evidence)
		case c.Evidence != nil:
			option.verdict = scorer.Score(c.Evidence)
			option.lacks = bits.OnesCount64(scorer.Lacks(option.verdict))
		}
		entries := r.Entries(c)
		for i := range entries {
			option.entry = &entries[i]
			choices = append(choices, option)
		}
	}
	for i := 0; i < len(choices) && len(choices) > 1; i++ {
		choices[i].named = countNamed(r.Query(), &choices[i])
	}
	best := slices.MinFunc(choices, r.compareChoices)
	h.Candidate, h.verdict, h.entry = best.Candidate, best.verdict, best.entry
	for _, other := range choices {
		if other.entry.URL != best.entry.URL {
			h.copies = append(h.copies, other.entry.URL)
		}
	}
	slices.Sort(h.copies)
	h.copies = slices.Compact(h.copies)
}

func countNamed(q *rank.Query, c *choice) (count int) {
	names := query.NamesOf(c.entry, c.Lang)
	for n := range q.Clauses {
		if names.Have(&q.Clauses[n].Clause) {
			count++
		}
	}
	return count
}

// compareChoices puts first the entry that fits the query best. Among equals that is one whose file is
// still there, since a folder that was moved is in the index twice.
func (r *ranking) compareChoices(a, b choice) int {
	order := cmp.Or(a.lacks-b.lacks, b.named-a.named)
	if r.byDate {
		order = cmp.Or(a.lacks-b.lacks, cmp.Compare(b.entry.Date, a.entry.Date), order)
	}
	if order == 0 && a.Source != b.Source {
		order = falseFirst(isGone(a), isGone(b))
	}
	if order != 0 {
		return order
	}
	if a.Candidate == b.Candidate { // its own first entry is the canonical one, or else the shortest
		return duplicate.CompareVersions(b.entry.URL, a.entry.URL)
	}
	return comparePreference(a.Candidate, b.Candidate)
}

func isGone(c choice) bool {
	path := Source{}.File(cmp.Or(c.entry.Inside, c.entry.URL))
	if path == "" && !isSite(c.Source) {
		path = c.Source
	}
	return path != "" && !exists(path)
}

// compareMoved puts a file whose source is still there before one whose source is not. It is for those that
// have no text, which are never grouped with their old selves.
func compareMoved(a, b *Candidate) int {
	if a.Tier != index.NameOnly || a.Source == b.Source {
		return 0
	}
	return falseFirst(!exists(a.Source), !exists(b.Source))
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// comparePreference orders duplicates without regard to the query: the canonical page, then a web page
// before what it was made from or into, then the later version. Of two with the very same words, the
// shorter address comes first.
func comparePreference(a, b *Candidate) int {
	order := cmp.Or(falseFirst(a.Secondary, b.Secondary), falseFirst(a.Type != doc.HTML, b.Type != doc.HTML), duplicate.CompareVersions(b.URL, a.URL))
	if order == 0 && a.ID.Text() == b.ID.Text() {
		return len(a.URL) - len(b.URL)
	}
	return order
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}
