package rank

import (
	"math"
	"slices"

	"websearch/internal/index"
)

// A Stretch is some blocks of a page, from one number up to another.
type Stretch struct{ From, To int }

// An Excerpt is the part of a page that its snippet is chosen from.
type Excerpt struct {
	Heading int // the block of the heading above it, or -1
	// IsAsked is set if that heading is what the query asks for, so that no heading below it takes its place.
	IsAsked bool
	Blocks  []Stretch
	IsLead  bool // no block matches, or the title says it all
}

const (
	// enoughWords is how many words of prose fill a snippet.
	enoughWords = 40
	// leadSections is how many sections they are looked for in.
	leadSections = 16
)

// Excerpt returns a page's best section, or else its first words. Its frame is shown only if the
// page has nothing else, and a table of contents only if the match is there.
func (s *Scorer) Excerpt(e *Evidence, v Verdict) Excerpt {
	s.readOutline(e)
	sections := s.outline.Sections
	excerpt := Excerpt{Heading: -1, IsLead: v.bestSection < 0 || v.TitleHasAll}
	first, lead := v.bestSection, int32(-1)
	switch {
	case excerpt.IsLead:
		first, lead = s.lead()
	case v.askedHeading >= 0:
		excerpt.Heading, excerpt.IsAsked = v.askedHeading, true
	default:
		excerpt.Heading = s.headingOf(first)
	}
	var words int32
	for i := first; i < min(len(sections), first+leadSections) && words < enoughWords; i++ {
		s.readSection(i)
		if words > 0 && s.runs[0].IsHeading {
			break
		}
		for _, run := range s.runs {
			unwanted := run.Part == index.Frame || run.Part == index.LinkList && !hasMention(e, s.typed, run.Start, run.End)
			isBefore := run.Start < lead || excerpt.IsAsked && int(run.FromBlock) < excerpt.Heading
			if isBefore || unwanted && run.Start != lead {
				continue
			}
			if !run.IsHeading {
				words += run.End - run.Start
			}
			excerpt.add(Stretch{int(run.FromBlock), int(run.ToBlock)})
		}
	}
	return excerpt
}

func (e *Excerpt) add(blocks Stretch) {
	last := len(e.Blocks) - 1
	if last >= 0 && e.Blocks[last].To == blocks.From {
		e.Blocks[last].To = blocks.To
	} else {
		e.Blocks = append(e.Blocks, blocks)
	}
}

// headingOf returns the block of a section's first heading, or else of the last one before it, or -1.
func (s *Scorer) headingOf(section int) (block int) {
	i := section
	for i > 0 && !s.outline.Sections[i].HasHeading {
		i--
	}
	s.readSection(i)
	block = -1
	for _, run := range s.runs {
		if run.IsHeading && (block < 0 || i < section) {
			block = int(run.FromBlock)
		}
	}
	return block
}

// sentenceWords is the length from which prose reads as a sentence, not as a label.
const sentenceWords = 6

// lead returns the section and the position of the run that introduces a page.
func (s *Scorer) lead() (section int, start int32) {
	bestMerit := -1
	for i := range min(len(s.outline.Sections), leadSections) {
		s.readSection(i)
		for _, run := range s.runs {
			merit := 0
			switch {
			case run.IsHeading:
			case run.Part == index.Frame:
				merit = 1
			case run.Part == index.LinkList:
				merit = 2
			case run.IsRepeated:
				merit = 3
			case run.Part == index.Prose && run.End-run.Start > sentenceWords:
				return i, run.Start
			default:
				merit = 4
			}
			if merit > bestMerit {
				section, start, bestMerit = i, run.Start, merit
			}
		}
	}
	return section, start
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

// Frames returns the blocks before a page's own first block and after its last. They are its site's
// header and footer, which a view keeps out of the way.
func Frames(outline []byte) (top, bottom int) {
	var o index.Outline
	o.Read(outline)
	isOwn := func(run index.Run) bool { return run.ToBlock > 0 && run.Part != index.Frame }
	first := slices.IndexFunc(o.Runs, isOwn)
	if first < 0 { // it has nothing else to show
		return 0, math.MaxInt
	}
	last := len(o.Runs) - 1
	for !isOwn(o.Runs[last]) {
		last--
	}
	if first > 0 && o.Runs[first].FromBlock > 0 && o.Runs[first-1].ToBlock == 0 { // only empty blocks come before it
		return 0, int(o.Runs[last].ToBlock)
	}
	return int(o.Runs[first].FromBlock), int(o.Runs[last].ToBlock)
}
