package rank

import (
	"cmp"
	"slices"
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

// RunsAt returns the blocks, before one, of each run that has any of some positions, which are in order.
func (s *Scorer) RunsAt(e *Evidence, positions []int32, block int) (runs []Stretch) {
	s.readOutline(e)
	for i := 0; i < len(s.outline.Sections) && len(positions) > 0; i++ {
		if positions[0] >= s.outline.Sections[i].End {
			continue
		}
		s.readSection(i)
		for _, run := range s.runs {
			if int(run.FromBlock) >= block {
				return runs
			}
			first, _ := slices.BinarySearch(positions, run.Start)
			positions = positions[first:]
			if len(positions) > 0 && positions[0] < run.End {
				runs = append(runs, Stretch{int(run.FromBlock), min(int(run.ToBlock), block)})
			}
		}
	}
	return runs
}
