package search

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"websearch/internal/query"
)

const (
	// Shorter words are one slip away from too many others.
	shortestTypo = 3
	// From this length a word may have two slips in it.
	shortestDoubleTypo = 7
	// mostCorrections bounds the work: a query with more unknown words than this has no typo to blame.
	mostCorrections = 4
)

// suggest returns the query with each word that no page has replaced by a likely one, or "".
func (p *plan) suggest(ctx context.Context) (string, error) {
	var missing []query.Clause
	for _, c := range p.missing {
		missing = append(missing, c.Clause)
	}
	return Suggest(p.query, missing, func(typo string) (string, error) { return p.nearest(ctx, typo) })
}

// Suggest corrects the missing clauses of a query with nearest, which returns a word or "".
func Suggest(q *query.Query, missing []query.Clause, nearest func(typo string) (string, error)) (string, error) {
	text := q.Text
	for _, c := range slices.Backward(missing[:min(len(missing), mostCorrections)]) {
		if c.Prefix || utf8.RuneCountInString(c.Term) < shortestTypo || !strings.ContainsFunc(c.Term, unicode.IsLetter) {
			continue
		}
		word, err := nearest(c.Term)
		if err != nil {
			return "", err
		}
		if word != "" && word != c.Term {
			text = text[:c.Start] + word + text[c.End:]
		}
	}
	if text == q.Text {
		return "", nil
	}
	return text, nil
}

type candidate struct {
	word         string
	slips, pages int
}

// nearest returns the word that is fewest slips from typo, and of those the commonest.
func (s *snapshot) nearest(ctx context.Context, typo string) (string, error) {
	found := make([][]candidate, len(s.segments))
	if err := s.eachSegment(ctx, func(i int) { found[i] = nearWords(s.segments[i], typo) }); err != nil {
		return "", err
	}
	totals := map[string]int{}
	all := slices.Concat(found...)
	for _, c := range all {
		totals[c.word] += c.pages
	}
	if len(all) == 0 {
		return "", nil
	}
	return slices.MinFunc(all, func(a, b candidate) int {
		return cmp.Or(a.slips-b.slips, totals[b.word]-totals[a.word], cmp.Compare(a.word, b.word))
	}).word, nil
}

// nearWords scans the words that begin like typo, and tries the single slips in its first letter.
func nearWords(seg segment, typo string) []candidate {
	runes := []rune(typo)
	d := distance{typo: runes, limit: 1}
	if len(runes) >= shortestDoubleTypo {
		d.limit = 2
	}
	var near []candidate
	for word, term := range seg.Terms(string(runes[0])) {
		if slips := d.to(word); slips <= d.limit {
			near = append(near, candidate{string(word), slips, seg.Count(term).All})
		}
	}
	rest := string(runes[1:])
	others := []string{rest, string(runes[1]) + string(runes[0]) + string(runes[2:])}
	for letter := 'a'; letter <= 'z'; letter++ {
		others = append(others, string(letter)+rest, string(letter)+typo)
	}
	slices.Sort(others)
	for _, word := range slices.Compact(others) {
		if term, ok := seg.Lookup(word); ok && !strings.HasPrefix(word, string(runes[0])) {
			near = append(near, candidate{word, 1, seg.Count(term).All})
		}
	}
	return slices.DeleteFunc(near, func(c candidate) bool { return c.pages == 0 })
}

// Slips returns how far a word is from a typo, and whether that is near enough to suggest it.
func Slips(typo, word string) (slips int, near bool) {
	d := distance{typo: []rune(typo), limit: 1}
	if len(d.typo) >= shortestDoubleTypo && strings.HasPrefix(word, string(d.typo[0])) {
		d.limit = 2
	}
	slips = d.to([]byte(word))
	return slips, slips <= d.limit
}

// distance counts slips: a letter added, dropped or changed, or two swapped.
type distance struct {
	typo  []rune
	limit int

	// Words come in order, so the rows for the letters that one shares with the last are kept.
	word []rune
	rows [][]int
}

// to returns the slips between the typo and word, or more than the limit.
func (d *distance) to(word []byte) int {
	if length := utf8.RuneCount(word); length > len(d.typo)+d.limit || length < len(d.typo)-d.limit {
		return d.limit + 1
	}
	if d.rows == nil {
		d.rows = make([][]int, len(d.typo)+d.limit+1)
		for i := range d.rows {
			d.rows[i] = make([]int, len(d.typo)+1)
			d.rows[i][0] = i
		}
		for j := range d.rows[0] {
			d.rows[0][j] = j
		}
	}
	i := 0
	for _, r := range string(word) {
		if i++; i > len(d.word) || d.word[i-1] != r {
			d.word = append(d.word[:i-1], r)
			d.fillRow(i)
		}
		if slices.Min(d.rows[i]) > d.limit {
			return d.limit + 1
		}
	}
	return d.rows[i][len(d.typo)]
}

func (d *distance) fillRow(i int) {
	row, above := d.rows[i], d.rows[i-1]
	for j := 1; j <= len(d.typo); j++ {
		change := 1
		if d.word[i-1] == d.typo[j-1] {
			change = 0
		}
		row[j] = min(above[j]+1, row[j-1]+1, above[j-1]+change)
		if i > 1 && j > 1 && d.word[i-1] == d.typo[j-2] && d.word[i-2] == d.typo[j-1] {
			row[j] = min(row[j], d.rows[i-2][j-2]+1)
		}
	}
}
