package rank

import (
	"math"
	"math/bits"

	"websearch/internal/index"
)

// A Mention is a place where a page has a clause. Mentions sort by position, and there the best first.
type Mention uint32

const (
	otherForm = 1 << iota
	inName
	mentionShift = iota
)

// NewMention returns a mention that is, or is not, spelled as typed and a part of a longer name.
func NewMention(position int32, asTyped, part bool) Mention {
	m := Mention(position) << mentionShift
	if !asTyped {
		m |= otherForm
	}
	if part {
		m |= inName
	}
	return m
}

// At returns a mention of the same kind at another position.
func (m Mention) At(position int32) Mention {
	return Mention(position)<<mentionShift | m&(otherForm|inName)
}

// Position returns where the mention begins.
func (m Mention) Position() int32 { return int32(m >> mentionShift) }

// Evidence is all that a page is scored by.
type Evidence struct {
	Outline   []byte      // see index.Outline
	Mentions  [][]Mention // for each clause, in order, one for a position, up to MostMentions
	Secondary bool
}

// A Verdict is what a Scorer makes of a page.
type Verdict struct {
	Score float32
	Has   uint64 // a bit for each clause
	// Section is a digest of its best section, which another page that repeats it shares; or 0.
	Section       uint32
	InDescription bool // some clause is

	bestSection int  // the run that opens it, or -1 if only the page's names or frame match
	titleHasAll bool // of the typed words
	Signals     [signals]float32
}

// A Scorer scores pages for one query, reusing its memory from one to the next.
type Scorer struct {
	*Query
	outline  index.Outline
	runs     []runTally
	sections []sectionTally
	labels   []int32 // the runs whose tallies are in use
	leadEnd  int32
}

type runTally struct {
	section int32 // -1 before the page's blocks
	matched int32 // of a label's telling words
	has     uint64
}

type sectionTally struct {
	run   int32
	words int32
	gain  float32 // over the title alone
}

// Score returns a page's full score.
func (s *Scorer) Score(e *Evidence) Verdict {
	s.read(e.Outline)
	v := Verdict{bestSection: -1}
	var inTitles uint64
	for n, mentions := range e.Mentions {
		if len(mentions) > 0 && s.Clauses[n].Weight > 0 {
			if v.Has |= 1 << n; s.addClause(n, mentions, &v) {
				inTitles |= 1 << n
			}
		}
	}
	v.titleHasAll = inTitles&s.typed == s.typed
	var gain, gain2 float32
	for _, tally := range s.sections {
		gain2 = max(gain2, min(gain, tally.gain))
		if tally.gain > gain {
			gain, v.bestSection = tally.gain, int(tally.run)
			v.Section = uint32(tally.words)<<8 | uint32(s.outline.Runs[tally.run].Digest)
		}
	}
	v.Signals[section] += gain
	v.Signals[second] = gain2
	var links int32
	for i := range s.outline.Runs {
		if s.outline.Runs[i].Opens {
			break
		}
		links += s.outline.Runs[i].Times
	}
	v.Signals[cited] = v.Signals[topic] * float32(links) / (float32(links) + citedK)
	s.addLabels(&v.Signals)
	s.addNeighbours(e.Mentions, &v.Signals)

	for signal, value := range v.Signals {
		v.Score += float32(signalWeights[signal] * value)
	}
	for range bits.OnesCount64(s.typed &^ v.Has) {
		if s.words <= shortQuery {
			v.Score *= 1 - lacking/float32(max(s.words-1, 1))
		}
	}
	for range bits.OnesCount64(s.signed &^ v.Has) {
		v.Score *= unsigned
	}
	if e.Secondary {
		v.Score *= secondary
	}
	return v
}

// read turns the scorer to a page.
func (s *Scorer) read(outline []byte) {
	s.outline.Read(outline)
	s.runs, s.sections, s.labels, s.leadEnd = s.runs[:0], s.sections[:0], s.labels[:0], 0
	start, lead := int32(0), leadWords
	for i := range s.outline.Runs {
		run := &s.outline.Runs[i]
		if run.Opens {
			s.sections = append(s.sections, sectionTally{run: int32(i)})
		}
		if len(s.sections) > 0 && run.Part != index.Frame {
			s.sections[len(s.sections)-1].words += run.End - start
		}
		if lead > 0 && run.Part == index.Prose {
			s.leadEnd, lead = min(run.End, start+lead), lead-(run.End-start)
		}
		s.runs, start = append(s.runs, runTally{section: int32(len(s.sections) - 1)}), run.End
	}
}

// A frequency is a clause's weighted mentions in each of the ways of looking at a page.
type frequency struct{ topic, exact, text, title, section float32 }

// addClause adds the signals that each clause has alone, and reports whether the title has it.
func (s *Scorer) addClause(n int, mentions []Mention, v *Verdict) (isInTitle bool) {
	c, runs, sum := &s.Clauses[n], s.outline.Runs, &v.Signals
	weight, repeated := c.Weight, c.FindWeight()
	topicNorm := topicCurve.norm(float32(s.outline.Words), s.usualLength)
	var f frequency
	isInLead, current := false, int32(-1)
	endSection := func() {
		if f.section > 0 {
			tally := &s.sections[current]
			own := float32(f.section * sectionCurve.norm(float32(tally.words), usualSection))
			tally.gain += float32(repeated * (sectionCurve.saturate(own+f.title) - sectionCurve.saturate(f.title)))
			f.section = 0
		}
	}
	for r := 0; len(mentions) > 0 && r < len(runs); r++ {
		run := &runs[r]
		if mentions[0].Position() >= run.End {
			continue
		}
		isInLead = isInLead || run.Part == index.Description || run.Part == index.Prose && mentions[0].Position() < s.leadEnd
		v.InDescription = v.InDescription || run.Part == index.Description
		var count [(otherForm | inName) + 1]int32
		for ; len(mentions) > 0 && mentions[0].Position() < run.End; mentions = mentions[1:] {
			count[mentions[0]&(otherForm|inName)]++
		}
		asTyped := float32(count[0]) + float32(partOfName*float32(count[inName]))
		all := asTyped + float32(count[otherForm]) + float32(partOfName*float32(count[otherForm|inName]))

		w, tally := worth[run.Part], &s.runs[r]
		if run.Part.IsLabel() {
			w.topic = s.labelWorth(r)
			if whole := count[0] + count[otherForm]; whole > 0 && s.telling>>n&1 != 0 {
				if tally.has == 0 {
					s.labels = append(s.labels, int32(r))
				}
				tally.has, tally.matched = tally.has|1<<n, tally.matched+whole*c.Width()
			}
		} else {
			w.topic *= topicNorm
		}
		if tally.section < 0 {
			f.title += float32(all * w.section)
			isInTitle = isInTitle || run.Part == index.Title || run.Part == index.Alias
		} else {
			if s.isIndexPage() {
				all, asTyped = all*indexPage, asTyped*indexPage
			}
			if tally.section != current {
				endSection()
			}
			current, f.section = tally.section, f.section+float32(all*w.section)
		}
		f.topic, f.exact, f.text = f.topic+float32(all*w.topic), f.exact+float32(asTyped*w.topic), f.text+float32(all*w.text)
	}
	endSection()

	sum[topic] += float32(weight * topicCurve.saturate(f.topic+faint))
	sum[text] += float32(repeated * textCurve.saturate(f.text*textCurve.norm(float32(s.outline.Words), s.usualLength)))
	sum[section] += float32(repeated * sectionCurve.saturate(f.title))
	if !c.Small {
		sum[exact] += float32(weight * topicCurve.saturate(f.exact))
	}
	if isInTitle {
		sum[inTitle] += weight
	}
	if isInTitle || isInLead {
		sum[inLead] += weight
	}
	return isInTitle
}

func (s *Scorer) isIndexPage() bool { return 2*s.outline.Linked > s.outline.Words }

// labelWorth returns what a word of a label is worth to the topic. Many pages that link with the
// same words count for less than their number.
func (s *Scorer) labelWorth(r int) float32 {
	run, start := &s.outline.Runs[r], int32(-1) // the title has no gap after it
	if r > 0 {
		start = s.outline.Runs[r-1].End
	}
	const usualLabel = 2
	w := worth[run.Part].topic * curve{b: labelB}.norm(float32(max(run.End-start-1, 1)), usualLabel)
	if run.Times > 1 {
		w *= float32(math.Sqrt(float64(run.Times)))
	}
	return w
}

func (s *Scorer) weightOf(clauses uint64) (sum float32) {
	for ; clauses != 0; clauses &= clauses - 1 {
		sum += s.Clauses[bits.TrailingZeros64(clauses)].Weight
	}
	return sum
}

// addLabels rewards the labels that say the query and little else.
func (s *Scorer) addLabels(sum *[signals]float32) {
	var names float32
	for _, r := range s.labels {
		run, tally := &s.outline.Runs[r], &s.runs[r]
		filled := min(1, float32(tally.matched)/float32(max(run.Telling, 1)))
		if run.Part == index.Title || run.Part == index.Alias || run.Part == index.FileName {
			sum[titled] = max(sum[titled], s.weightOf(tally.has)*filled)
		}
		if filled == 1 && tally.has == s.telling && (tally.section < 0 || !s.isIndexPage()) {
			names += worth[run.Part].topic * float32(math.Sqrt(float64(max(run.Times, 1))))
		}
	}
	sum[named] = s.weightOf(s.telling) * topicCurve.saturate(names)
}

// addNeighbours rewards each two typed words that follow each other as closely as in the query.
func (s *Scorer) addNeighbours(mentions [][]Mention, sum *[signals]float32) {
	for rest := s.inRow; rest&(rest-1) != 0; rest &= rest - 1 {
		a, b := bits.TrailingZeros64(rest), bits.TrailingZeros64(rest&(rest-1))
		first, second := &s.Clauses[a], &s.Clauses[b]
		reach := max(int32(second.Position-first.Position), first.Width())
		const nearReach = 8
		pairs, close, next := 0, 0, mentions[b]
		for _, m := range mentions[a] {
			for len(next) > 0 && next[0].Position() < m.Position()-nearReach {
				next = next[1:]
			}
			if len(next) == 0 {
				break
			}
			if next[0].Position() <= m.Position()+nearReach {
				close++
			}
			for _, o := range next {
				if d := o.Position() - m.Position(); d > 0 {
					if d <= reach {
						pairs++
					}
					break
				}
			}
		}
		weight := (first.Weight + second.Weight) / 2
		sum[neighbours] += float32(weight * float32(pairs) / float32(pairs+1))
		sum[near] += float32(weight * textCurve.saturate(float32(close)*textCurve.norm(float32(s.outline.Words), s.usualLength)))
	}
}

// Lacks marks the typed clauses that a page does not have, those that no page has among them.
func (q *Query) Lacks(v Verdict) uint64 { return q.asked &^ v.Has }
