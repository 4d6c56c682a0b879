package rank

import (
	"slices"

	"websearch/internal/index"
)

// A Stretch is some blocks of a page, from one number up to another.
type Stretch struct{ From, To int }

// An Excerpt is the part of a page that its snippet is chosen from.
type Excerpt struct {
	Heading int // the block of the heading above it, or -1
	Blocks  []Stretch
	IsLead  bool // no block matches, or the title says it all
}

// enoughWords is how many words of prose fill a snippet.
const enoughWords = 40

// Excerpt returns a page's best section, or else its first words. Its frame is shown only if the
// page has nothing else, and a table of contents only if the match is there.
func (s *Scorer) Excerpt(e *Evidence, v Verdict) Excerpt {
	s.outline.Read(e.Outline)
	runs := s.outline.Runs
	excerpt := Excerpt{Heading: -1, IsLead: v.bestSection < 0 || v.titleHasAll}
	first := v.bestSection
	if excerpt.IsLead {
		first = s.lead()
	}
	if first < 0 {
		return excerpt
	}
	if !excerpt.IsLead {
		for r := first; r > 0; r-- {
			if runs[r].IsHeading {
				excerpt.Heading = int(runs[r].Blocks - 1)
				break
			}
		}
	}
	var words int32
	for r := first; r < len(runs); r++ {
		run, before := &runs[r], &runs[r-1]
		if r > first && run.Opens && (words >= enoughWords || words > 0 && run.IsHeading) {
			break
		}
		if (run.Part == index.Frame || run.Part == index.LinkList && !hasMention(e, s.typed, before.End, run.End)) && (r > first || !excerpt.IsLead) {
			continue
		}
		if !run.IsHeading {
			words += run.End - before.End
		}
		if last := len(excerpt.Blocks) - 1; last >= 0 && excerpt.Blocks[last].To == int(before.Blocks) {
			excerpt.Blocks[last].To = int(run.Blocks)
		} else {
			excerpt.Blocks = append(excerpt.Blocks, Stretch{int(before.Blocks), int(run.Blocks)})
		}
	}
	return excerpt
}

// sentenceWords is the length from which prose reads as a sentence, not as a label.
const sentenceWords = 6

// lead returns the run that introduces a page, or -1 if it has no blocks.
func (s *Scorer) lead() int {
	runs := s.outline.Runs
	best, bestMerit := -1, -1
	for r := slices.IndexFunc(runs, func(run index.Run) bool { return run.Opens }); r > 0 && r < len(runs); r++ {
		merit := 0
		switch run := &runs[r]; {
		case run.Part == index.Prose && run.End-runs[r-1].End > sentenceWords:
			return r
		case run.Part == index.Frame:
			merit = 1
		case run.IsHeading:
		case run.Part == index.LinkList:
			merit = 2
		default:
			merit = 3
		}
		if merit > bestMerit {
			best, bestMerit = r, merit
		}
	}
	return best
}

func hasMention(e *Evidence, clauses uint64, start, end int32) bool {
	for n, mentions := range e.Mentions {
		i, _ := slices.BinarySearch(mentions, Mention(0).At(start))
		if clauses>>n&1 != 0 && i < len(mentions) && mentions[i].Position() < end {
			return true
		}
	}
	return false
}

// Frames returns the blocks before a page's own first block and after its last. Its source repeats
// them, so a view keeps them out of the way. What is repeated between those stays in place.
func Frames(outline []byte) (top, bottom int) {
	var o index.Outline
	o.Read(outline)
	top, bottom = -1, 0
	for r := 1; r < len(o.Runs); r++ {
		if run := &o.Runs[r]; run.Blocks > 0 && (run.Part != index.Frame || run.IsHeading) {
			if bottom = int(run.Blocks); top < 0 {
				top = int(o.Runs[r-1].Blocks)
			}
		}
	}
	if top < 0 && len(o.Runs) > 0 { // all of it is repeated
		return 0, int(o.Runs[len(o.Runs)-1].Blocks)
	}
	return max(top, 0), bottom
}
