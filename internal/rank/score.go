package rank

import (
	"math"
	"math/bits"

	"websearch/internal/index"
)

// A Scorer scores pages for one query, reusing its memory from one to the next.
type Scorer struct {
	*Query
	evidence  *Evidence // whose outline has been read
	outline   index.OutlineReader
	runs      []index.Run   // of one section
	sections  []sectionRuns // for each, once it has been read
	allRuns   []index.Run
	positions positionSet

	// For the current page.
	verdict                    Verdict
	signals                    [signalCount]float32
	gains                      []float32 // for each section, over the page's names alone
	labels                     []label   // that have a word of the query, in order
	defining                   int       // the best section that defines what the query names, or -1
	inTitle, inFolder, asTyped uint64    // the clauses that it has so
	own                        uint64    // those that it has outside its frame and what it repeats or quotes
	aboutSource                float32   // how far it is about the name of a source, from 0 to 1
	topicNorm, textNorm        float32
	isIndexPage                bool
}

// Reset turns the scorer to another query.
func (s *Scorer) Reset(q *Query) { s.Query, s.evidence = q, nil }

// Score returns a page's full score.
func (s *Scorer) Score(e *Evidence) Verdict {
	s.read(e)
	v := &s.verdict
	ownSource := s.sourceNames[e.Source]
	for n, mentions := range e.Mentions {
		switch {
		case ownSource>>n&1 != 0:
			s.addSourceName(n)
		case len(mentions) > 0 && s.Clauses[n].Weight > 0:
			s.addClause(n, mentions, s.isWholeQuery(&s.Clauses[n]) || s.isRestOfQuery(n, e))
		}
	}
	s.addPairs(e.Mentions, s.inRow&^ownSource)
	s.addBestSection()
	s.addLabels(s.typed &^ ownSource)
	s.chooseSection()
	v.TitleHasAll = (s.inTitle|ownSource)&s.typed == s.typed
	v.titleHasAny = s.inTitle&s.typed != 0

	for i, value := range s.signals {
		v.Score += float32(s.weights[i] * value)
	}
	v.Score *= s.penalty(e)
	return *v
}

// penalty returns what a page's score is multiplied by.
func (s *Scorer) penalty(e *Evidence) float32 {
	factor := float32(1)
	if s.words <= shortQuery {
		has := s.verdict.Has
		if e.Lang == "vi" { // where words have no endings, and other accents make another word
			has = s.asTyped
		}
		for range bits.OnesCount64(s.typed &^ has) {
			factor *= 1 - lackingLoss/float32(max(s.words-1, 1))
		}
	}
	for range bits.OnesCount64(s.signed &^ s.verdict.Has) {
		factor *= lacksSign
	}
	if s.isIndexPage && !s.verdict.titleHasAny {
		factor *= indexPage
	}
	if e.Secondary {
		factor *= notCanonical
	}
	if s.isOtherSource(e.Source) {
		factor *= OtherSource + float32((1-OtherSource)*s.aboutSource)
	}
	return factor
}

// read turns the scorer to a page.
func (s *Scorer) read(e *Evidence) {
	s.readOutline(e)
	s.verdict = Verdict{bestSection: -1}
	clear(s.signals[:])
	s.gains = append(s.gains[:0], make([]float32, len(s.outline.Sections))...)
	s.labels = s.labels[:0]
	s.defining = -1
	s.inTitle, s.inFolder, s.asTyped, s.own = 0, 0, 0, 0
	s.aboutSource = 0
	length := float32(s.outline.Words)
	s.topicNorm = topicCurve.norm(length, s.usualLength)
	s.textNorm = textCurve.norm(length, s.usualLength)
	s.isIndexPage = 2*s.outline.Linked > s.outline.Words
}

func (s *Scorer) readOutline(e *Evidence) {
	if s.evidence != e {
		s.evidence = e
		s.outline.Read(e.Outline)
		s.sections = append(s.sections[:0], make([]sectionRuns, len(s.outline.Sections))...)
		s.allRuns = s.allRuns[:0]
	}
}

// sectionRuns are a place in allRuns, and their length in words.
type sectionRuns struct{ from, to, words int32 }

// readSection turns to a section's runs, and returns its length. Several clauses are often in one section.
func (s *Scorer) readSection(i int) (words int32) {
	own := &s.sections[i]
	if own.to == 0 {
		own.from = int32(len(s.allRuns))
		s.allRuns = s.outline.AppendRuns(s.allRuns, i)
		own.to = int32(len(s.allRuns))
		for r := own.from; r < own.to; r++ {
			if run := &s.allRuns[r]; run.Part != index.Frame {
				own.words += run.End - run.Start
			}
		}
	}
	s.runs = s.allRuns[own.from:own.to]
	return own.words
}

// earn gives a word of some weight its share of a signal.
func (s *Scorer) earn(to signal, weight, share float32) { s.signals[to] += float32(weight * share) }

// A tally is what one clause's mentions in a page come to.
type tally struct {
	clause    int
	section   int // that is being read, or -1 before the first
	frequency worth
	early     float32
	isDefined bool
}

// addClause adds what a clause earns alone, and what it adds to each section and label. If it is the
// name that the query looks up, the section that defines it is noted.
func (s *Scorer) addClause(n int, mentions []Mention, isLookedUp bool) {
	c := &s.Clauses[n]
	t := tally{clause: n, section: -1}
	mentions = s.addRuns(&t, s.outline.Names, mentions)
	inNames := t.frequency.section
	namesAlone := sectionCurve.saturate(inNames)
	for i := 0; i < len(s.gains) && len(mentions) > 0; i++ {
		if mentions[0].Position() >= s.outline.Sections[i].End {
			continue
		}
		words := s.readSection(i)
		isDefinition := isLookedUp && defines(s.runs, mentions)
		t.section, t.frequency.section = i, 0
		mentions = s.addRuns(&t, s.runs, mentions)
		own := float32(t.frequency.section * sectionCurve.norm(float32(words), usualSection))
		s.gains[i] += float32(c.FindWeight() * (sectionCurve.saturate(own+inNames) - namesAlone))
		if isDefinition && (s.defining < 0 || s.gains[i] > s.gains[s.defining]) {
			s.defining = i
		}
	}

	s.verdict.Has |= 1 << n
	s.earn(sectionSignal, c.FindWeight(), namesAlone)
	s.earn(textSignal, c.FindWeight(), textCurve.saturate(float32(t.frequency.text*s.textNorm)+frameFrequency))
	s.earn(earlySignal, c.FindWeight(), t.early)
	// A word that the query repeats counts again for the text, but says no more about the topic.
	topic := topicCurve.saturate(t.frequency.topic)
	if !c.Small {
		s.earn(topicSignal, c.Weight, topic)
	}
	if t.isDefined {
		s.earn(definedSignal, c.Weight, c.Weight/s.rarest)
	}
	if c.Prefix {
		s.asTyped |= 1 << n
	}
	if s.naming>>n&1 != 0 {
		s.aboutSource = max(s.aboutSource, topic)
	}
}

// addSourceName gives a page the clause that names its source. All of the source is about that, however
// often a page says so.
func (s *Scorer) addSourceName(n int) {
	s.verdict.Has |= 1 << n
	s.asTyped |= 1 << n
	for _, to := range [...]signal{sectionSignal, textSignal, topicSignal, earlySignal} {
		s.earn(to, s.Clauses[n].Weight, 1)
	}
}

// isWholeQuery reports whether a clause is all of the query: its one word, or a flag and its words.
func (s *Scorer) isWholeQuery(c *Clause) bool {
	if c.Signed {
		return c.Start == s.Clauses[0].Start && c.End >= s.Clauses[len(s.Clauses)-1].End
	}
	return s.words == 1 && s.signed == 0 && s.naming == 0
}

// isRestOfQuery reports whether a short query's other words are all in the page's title, as in "open O_APPEND".
func (s *Scorer) isRestOfQuery(n int, e *Evidence) bool {
	inTitle := func(i int) bool { return len(e.Mentions[i]) > 0 && e.Mentions[i][0].Position() < s.outline.TitleEnd }
	if s.words > shortQuery || s.typed>>n&1 == 0 || inTitle(n) {
		return false
	}
	own, others := &s.Clauses[n], s.typed&^s.sourceNames[e.Source]
	for i := range s.Clauses {
		isApart := s.Clauses[i].Start < own.Start || s.Clauses[i].End > own.End // a flag's words are not
		if others>>i&1 != 0 && isApart && !inTitle(i) {
			return false
		}
	}
	return true
}

// defines reports whether some runs have a term that is a mention as typed, perhaps after a word such
// as "class" or "-n".
func defines(runs []index.Run, mentions []Mention) bool {
	for r := range runs {
		run := &runs[r]
		for len(mentions) > 0 && mentions[0].Position() < run.Start {
			mentions = mentions[1:]
		}
		if run.Part == index.Term && len(mentions) > 0 && (mentions[0].isExactlyAt(run.Start) || mentions[0].isExactlyAt(run.Start+1)) {
			return true
		}
	}
	return false
}

// addRuns adds the mentions that are in some runs, and returns the rest.
func (s *Scorer) addRuns(t *tally, runs []index.Run, mentions []Mention) []Mention {
	for r := 0; r < len(runs) && len(mentions) > 0; r++ {
		if run := &runs[r]; mentions[0].Position() < run.End {
			mentions = s.addRun(t, run, mentions)
		}
	}
	return mentions
}

// addRun adds the first mentions, which are in a run, and returns the rest.
func (s *Scorer) addRun(t *tally, run *index.Run, mentions []Mention) []Mention {
	first := mentions[0]
	var count [(otherForm | inName) + 1]int32
	for len(mentions) > 0 && mentions[0].Position() < run.End {
		count[mentions[0]&(otherForm|inName)]++
		mentions = mentions[1:]
	}
	asTyped := float32(count[0]) + float32(partOfName*float32(count[inName]))
	others := float32(count[otherForm]) + float32(partOfName*float32(count[otherForm|inName]))
	if asTyped > 0 {
		s.asTyped |= 1 << t.clause
	}
	if s.isIndexPage && t.section >= 0 {
		asTyped *= inIndexPage
		others *= inIndexPage
	}
	w := s.worthOf(run)
	t.frequency.topic += float32(w.topic * (asTyped + float32(otherFormInTopic*others)))
	t.frequency.text += float32(w.text * (asTyped + others))
	t.frequency.section += float32(w.section * (asTyped + others))
	if run.IsRepeated || run.Part == index.Frame || run.Part == index.Quoted {
		return mentions
	}

	s.own |= 1 << t.clause
	wholeWords := count[0] + count[otherForm]
	switch run.Part {
	case index.Title, index.Alias, index.FileName:
		s.inTitle |= 1 << t.clause
		t.early = 1
		s.addToLabel(t, run, wholeWords)
	case index.LinkText, index.Heading:
		s.addToLabel(t, run, wholeWords)
	case index.Folder:
		s.inFolder |= 1 << t.clause
		t.early = 1
		s.addToLabel(t, run, wholeWords)
	case index.Description:
		s.verdict.InDescription = true
		t.early = 1
	case index.Term, index.RowLabel:
		t.isDefined = t.isDefined || first.isExactlyAt(run.Start) && !s.isIndexPage
	case index.Prose:
		if t.early == 0 {
			t.early = earlyWords / (earlyWords + float32(first.Position()-s.outline.Sections[0].Start))
		}
	}
	return mentions
}

// worthOf returns what a mention in a run is worth.
func (s *Scorer) worthOf(run *index.Run) worth {
	if run.IsRepeated {
		return worthIfRepeated
	}
	w := worthIn[run.Part]
	if !run.Part.IsLabel() {
		w.topic *= s.topicNorm
		return w
	}
	w.topic *= labelCurve.norm(float32(max(run.End-run.Start-1, 1)), usualLabel)
	if run.Times > 1 { // many pages that link with the same words count for less than their number
		w.topic *= float32(math.Sqrt(float64(run.Times)))
	}
	return w
}

// addBestSection adds what the best section gains over the page's names.
func (s *Scorer) addBestSection() {
	var best float32
	for _, gain := range s.gains {
		best = max(best, gain)
	}
	s.signals[sectionSignal] += best
}

// chooseSection finds the section to show, once the headings have added to the gains.
func (s *Scorer) chooseSection() {
	v := &s.verdict
	var best float32
	for i, gain := range s.gains {
		if gain > best {
			best, v.bestSection = gain, i
		}
	}
	isFoundByName := s.signals[nameSignal] > 0 && s.signals[nameSignal] >= s.weightOf(s.typed&^s.naming)
	if v.bestSection >= 0 && !isFoundByName {
		words := s.readSection(v.bestSection)
		v.Section = uint32(words)<<16 | uint32(s.runs[0].Digest)
	}
	v.hasRival = s.hasRival(v.bestSection)
	isHeading := s.words > 1 && s.askedHeading(v.bestSection) >= 0
	if s.defining >= 0 && !isHeading { // others may mention a name more often, but its reader wants its definition
		v.bestSection = s.defining
	}
	v.askedHeading = s.askedHeading(v.bestSection)
}
