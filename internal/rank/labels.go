package rank

import (
	"math/bits"
	"slices"

	"websearch/internal/index"
)

// A label is a name, a folder, a link's text or a heading that has words of the query.
type label struct {
	start   int32
	part    index.Part
	section int
	block   int32
	words   int32  // that are neither small nor numbers
	matched int32  // of those
	has     uint64 // clauses
}

// addToLabel notes that a run has a clause some times as a whole word.
func (s *Scorer) addToLabel(t *tally, run *index.Run, times int32) {
	if times == 0 || s.typed>>t.clause&1 == 0 {
		return
	}
	i, found := slices.BinarySearchFunc(s.labels, run.Start, func(l label, start int32) int { return int(l.start - start) })
	if !found {
		s.labels = slices.Insert(s.labels, i, label{start: run.Start, part: run.Part, section: t.section, block: run.FromBlock, words: max(run.ContentWords, 1)})
	}
	s.labels[i].has |= 1 << t.clause
	if s.content>>t.clause&1 != 0 {
		s.labels[i].matched += times * s.Clauses[t.clause].Width()
	}
}

// addLabels scores each label by the weight of the clauses in it, times the share of it that they fill.
// So `commit` prefers "git-commit" to "git-commit-tree". The best label of each kind counts.
func (s *Scorer) addLabels(wanted uint64) {
	whole := s.weightOf(wanted)
	for _, l := range s.labels {
		filled := min(1, float32(l.matched)/float32(l.words))
		match := float32(s.weightOf(l.has&wanted) * filled)
		if match == 0 {
			continue
		}
		share := match / whole
		exact := float32(match * share * share) // next to nothing unless the label is nearly the query
		switch l.part {
		case index.LinkText, index.Folder:
			s.signals[linkSignal] = max(s.signals[linkSignal], match)
		case index.Heading: // a long page has one for most words
			s.signals[headingSignal] = max(s.signals[headingSignal], exact)
			s.gains[l.section] += float32(ownHeading * exact)
		default:
			s.signals[titleSignal] = max(s.signals[titleSignal], match)
			s.signals[nameSignal] = max(s.signals[nameSignal], exact)
		}
	}
}

// askedHeading returns the block of a section's heading that is the query and no more, or -1.
func (s *Scorer) askedHeading(section int) int {
	wanted := s.typed &^ s.naming
	for _, l := range s.labels {
		if l.section == section && l.part == index.Heading && l.has&wanted == wanted && l.matched >= l.words {
			return int(l.block)
		}
	}
	return -1
}

func (q *Query) weightOf(clauses uint64) (weight float32) {
	for ; clauses != 0; clauses &= clauses - 1 {
		weight += q.Clauses[bits.TrailingZeros64(clauses)].Weight
	}
	return weight
}
