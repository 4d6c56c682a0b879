package search

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// From this length a word may have two slips in it, though not in its first letter.
const shortestDoubleTypo = 7

// Slips counts how far words are from a typo: a letter added, dropped or changed, or two swapped.
type Slips struct {
	typo  []rune
	first string
	limit int

	// Words often come in order, so the rows for the letters that one shares with the last are kept.
	word []rune
	rows [][]int
}

// NewSlips takes a folded word.
func NewSlips(typo string) *Slips {
	d := &Slips{typo: []rune(typo), limit: 1}
	if d.first = string(d.typo[0]); len(d.typo) >= shortestDoubleTypo {
		d.limit = 2
	}
	d.rows = make([][]int, len(d.typo)+d.limit+1)
	for i := range d.rows {
		d.rows[i] = make([]int, len(d.typo)+1)
		d.rows[i][0] = i
	}
	for j := range d.rows[0] {
		d.rows[0][j] = j
	}
	return d
}

// To returns the slips between the typo and a folded word, and whether it is near enough to suggest.
func (d *Slips) To(word []byte) (slips int, near bool) {
	if length := utf8.RuneCount(word); length > len(d.typo)+d.limit || length < len(d.typo)-d.limit {
		return 0, false
	}
	i := 0
	for _, r := range string(word) {
		if i++; i > len(d.word) || d.word[i-1] != r {
			d.word = append(d.word[:i-1], r)
			d.fillRow(i)
		}
		if slices.Min(d.rows[i]) > d.limit {
			return 0, false
		}
	}
	slips = d.rows[i][len(d.typo)]
	return slips, slips <= 1 || slips <= d.limit && strings.HasPrefix(string(word), d.first)
}

func (d *Slips) fillRow(i int) {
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
