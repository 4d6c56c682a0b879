package rank

import (
	"cmp"
	"slices"

	"websearch/internal/index"
)

// sectionsAbove returns the sections whose gain is at least a share of the best one's, the best first.
func (s *Scorer) sectionsAbove(v Verdict, share float32) (sections []int) {
	if v.bestSection < 0 {
		return nil
	}
	floor := share * slices.Max(s.gains)
	for i, gain := range s.gains {
		if gain > 0 && gain >= floor && i != v.bestSection {
			sections = append(sections, i)
		}
	}
	slices.SortStableFunc(sections, func(a, b int) int { return cmp.Compare(s.gains[b], s.gains[a]) })
	return slices.Insert(sections, 0, v.bestSection)
}

// OtherSections returns a verdict for each place of a page that answers nearly as well as its best.
func (s *Scorer) OtherSections(e *Evidence, v Verdict) (others []Verdict) {
	if !v.hasRival || v.TitleHasAll {
		return nil
	}
	s.Score(e)
	taken := []int{v.bestSection}
	for _, section := range s.sectionsAbove(v, nearlyAsGood) {
		if len(others) < MostOtherSections && !slices.ContainsFunc(taken, func(i int) bool { return s.areOnePlace(i, section) }) {
			taken = append(taken, section)
			other := v
			other.bestSection = section
			other.askedHeading = s.askedHeading(section)
			others = append(others, other)
		}
	}
	return others
}

// hasRival reports whether any section is nearly as good as the best, which spares most results a second scoring.
func (s *Scorer) hasRival(best int) bool {
	for i := 0; i < len(s.gains) && best >= 0; i++ {
		if i != best && s.gains[i] >= nearlyAsGood*s.gains[best] {
			return true
		}
	}
	return false
}

func (s *Scorer) areOnePlace(a, b int) bool {
	first, last := min(a, b), max(a, b)
	if last-first >= farSections {
		return false
	}
	for _, section := range s.outline.Sections[first+1 : last+1] {
		if section.HasHeading {
			return false
		}
	}
	return true
}

// Answers returns the blocks of each section of a page that answers the query, the best first.
func (s *Scorer) Answers(e *Evidence) (answers []Stretch) {
	for _, section := range s.sectionsAbove(s.Score(e), worthReading) {
		s.readSection(section)
		answers = append(answers, Stretch{int(s.runs[0].FromBlock), int(s.runs[len(s.runs)-1].ToBlock)})
	}
	return answers
}

// quotationReach is more positions than the words of a quotation take.
const quotationReach = 20

// MayRepeat returns the runs before a block where some clauses stand close together, and so where a
// quotation of that block which has them may stand too.
func (s *Scorer) MayRepeat(e *Evidence, clauses uint64, block int) (runs []Stretch) {
	var rarest []Mention
	for n, mentions := range e.Mentions {
		if clauses>>n&1 != 0 && (rarest == nil || len(mentions) < len(rarest)) {
			rarest = mentions
		}
	}
	s.outline.Read(e.Outline)
	sections, section, read, covered := s.outline.Sections, 0, -1, int32(0)
	for _, m := range rarest {
		at := m.Position()
		if at < covered || !hasAllNear(e, clauses, at) {
			continue
		}
		for section < len(sections) && sections[section].End <= at {
			section++
		}
		if section == len(sections) || at < sections[section].Start { // or it is in the page's names
			continue
		}
		if read != section {
			s.readSection(section)
			read = section
		}
		run := &s.runs[slices.IndexFunc(s.runs, func(run index.Run) bool { return at < run.End })]
		if int(run.FromBlock) >= block {
			break
		}
		runs = append(runs, Stretch{int(run.FromBlock), min(int(run.ToBlock), block)})
		covered = run.End
	}
	return runs
}

func hasAllNear(e *Evidence, clauses uint64, position int32) bool {
	for n := range e.Mentions {
		if bit := uint64(1) << n; clauses&bit != 0 && !hasMention(e, bit, max(0, position-quotationReach), position+quotationReach) {
			return false
		}
	}
	return true
}
