package check

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"websearch/internal/classroom/classic"
	"websearch/internal/weburl"
)

const randomPrefix = "random-"

// The most that a random walk has of each.
const (
	randomStarts  = 4
	randomHops    = 15
	randomPages   = 30
	randomQueries = 5
	randomTerms   = 3
)

// AddRandom adds the random walks numbered first to last. A number always gives the same walk
// on the same web, so that a failure can be replayed.
func (s *Suite) AddRandom(first, last int) error {
	if first > last {
		return nil
	}
	urls, terms, err := s.web.survey()
	if err != nil {
		return err
	}
	for number := range last - first + 1 {
		random := rand.New(rand.NewPCG(uint64(first+number), 0))
		upTo := func(most int) int { return 1 + random.IntN(most) }
		c := Case{Name: randomPrefix + strconv.Itoa(first+number), maxPages: upTo(randomPages), seed: fmt.Sprint(random.Int32())}
		for range upTo(randomStarts) {
			c.starts = append(c.starts, classic.Start{URL: urls[random.IntN(len(urls))], Hops: upTo(randomHops)})
		}
		for range randomQueries {
			query := make([]string, upTo(randomTerms))
			for i := range query {
				query[i] = terms[random.IntN(len(terms))]
			}
			c.queries = fmt.Appendln(c.queries, strings.Join(query, " "))
		}
		c.queries = append(c.queries, '\n')
		s.Cases = append(s.Cases, c)
	}
	return nil
}

// Keep leaves only the cases of these names, which may be those of random walks.
func (s *Suite) Keep(names []string) error {
	all := s.Cases
	s.Cases = nil
	for _, name := range names {
		digits, isRandom := strings.CutPrefix(name, randomPrefix)
		if i := slices.IndexFunc(all, func(c Case) bool { return c.Name == name }); i >= 0 {
			s.Cases = append(s.Cases, all[i])
		} else if number, err := strconv.Atoi(digits); !isRandom || err != nil || number < 1 {
			return fmt.Errorf("there is no case %q; --list names them", name)
		} else if err := s.AddRandom(number, number); err != nil {
			return err
		}
	}
	return nil
}

// survey returns the pages that have links, and their terms: what a walk may start from and ask for.
func (w *web) survey() (urls, terms []string, err error) {
	const longestTerm = 40 // the original splits a long query
	found := map[string]bool{}
	for _, name := range w.pages {
		body, err := fs.ReadFile(w.files, name)
		if err != nil {
			return nil, nil, err
		}
		page := classic.Python2.Page(body)
		if len(page.Links) == 0 {
			continue
		}
		urls = append(urls, "http://"+weburl.EscapePath(strings.TrimPrefix(name, "web/")))
		for term := range page.Terms {
			if len(term) <= longestTerm {
				found[string(term)] = true
			}
		}
	}
	if len(found) == 0 {
		return nil, nil, errors.New("a random walk needs a page with words and a link that begins http://, and the web has none")
	}
	return urls, slices.Sorted(maps.Keys(found)), nil
}
