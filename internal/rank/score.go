package rank

import (
	"math"
	"math/bits"

	"websearch/internal/index"
)

// A Scorer scores pages for one query, reusing its memory from one to the next.
type Scorer struct {
	*Query
	outline index.OutlineReader
	runs    []index.Run // of one section

	// For the current page.
	verdict             Verdict
	names               []nameTally // for each run before its blocks
	gains               []float32   // for each section, over the names alone
	defining            int         // the best section that defines what the query names, or -1
	leadEnd             int32       // the position after its first words of prose
	inTitle, asTyped    uint64      // the clauses that it has so
	unquoted            uint64      // the clauses that it has outside what it quotes
	topicNorm, textNorm float32
	topicWeight         float32
	bodyWeight          float32
}

type nameTally struct {
	matched int32 // of its telling words
	has     uint64
}

// Score returns a page's full score.
func (s *Scorer) Score(e *Evidence) Verdict {
	s.read(e.Outline)
	v := &s.verdict
	for n, mentions := range e.Mentions {
		if len(mentions) > 0 && s.Clauses[n].Weight > 0 {
			v.Has |= 1 << n
			v.Score += s.scoreClause(n, mentions)
		}
	}
	v.TitleHasAll, v.titleHasAny = s.inTitle&s.typed == s.typed, s.inTitle&s.typed != 0
	var gain float32
	for i, own := range s.gains {
		if own > gain {
			gain, v.bestSection = own, i
		}
	}
	if v.bestSection >= 0 {
		words := s.readSection(v.bestSection)
		v.Section = uint32(words)<<16 | uint32(s.runs[0].Digest)
	}
	v.hasRival = s.hasRival(v.bestSection)
	if s.defining >= 0 { // others may mention a name more often, but its reader wants its definition
		v.bestSection = s.defining
	}
	v.Score += float32(sectionSignal*gain) + float32(titleSignal*s.bestName()) + s.scorePairs(e.Mentions)

	if s.words <= shortQuery {
		has := v.Has
		if e.Lang == "vi" { // where words have no endings, and other accents make another word
			has = s.asTyped
		}
		for range bits.OnesCount64(s.typed &^ has) {
			v.Score *= 1 - lacking/float32(max(s.words-1, 1))
		}
	}
	for range bits.OnesCount64(s.signed &^ v.Has) {
		v.Score *= unsigned
	}
	if s.bodyWeight != 1 && !v.titleHasAny {
		v.Score *= pointing
	}
	if e.Secondary {
		v.Score *= secondary
	}
	return *v
}

// read turns the scorer to a page.
func (s *Scorer) read(outline []byte) {
	s.outline.Read(outline)
	s.verdict, s.names, s.leadEnd = Verdict{bestSection: -1}, s.names[:0], 0
	s.inTitle, s.asTyped, s.defining = 0, 0, -1
	s.unquoted = 0
	s.gains = append(s.gains[:0], make([]float32, len(s.outline.Sections))...)
	var links int32
	for r := range s.outline.Names {
		s.names, links = append(s.names, nameTally{}), links+s.outline.Names[r].Times
	}
	for i, lead := 0, int32(leadWords); i < min(len(s.outline.Sections), leadSections) && lead > 0; i++ {
		s.readSection(i)
		for _, run := range s.runs {
			if lead > 0 && run.Part == index.Prose && !run.IsRepeated {
				s.leadEnd, lead = min(run.End, run.Start+lead), lead-(run.End-run.Start)
			}
		}
	}
	length := float32(s.outline.Words)
	s.topicNorm, s.textNorm = topicCurve.norm(length, s.usualLength), textCurve.norm(length, s.usualLength)
	s.topicWeight = topicSignal + citedSignal*float32(links)/(float32(links)+wellCited)
	if s.bodyWeight = 1; 2*s.outline.Linked > s.outline.Words {
		s.bodyWeight = indexPage
	}
}

// readSection reads a section's runs, and returns its length.
func (s *Scorer) readSection(i int) (words int32) {
	s.runs = s.outline.AppendRuns(s.runs[:0], i)
	for r := range s.runs {
		if run := &s.runs[r]; run.Part != index.Frame {
			words += run.End - run.Start
		}
	}
	return words
}

// A frequency is a clause's weighted mentions in each of the ways of looking at a page.
type frequency struct {
	topic, exact, text float32
	names, section     float32 // the first is added to every section
	inLead, isDefined  bool
}

// scoreClause returns what a clause earns alone, and adds to the tallies of names and sections.
func (s *Scorer) scoreClause(n int, mentions []Mention) float32 {
	c := &s.Clauses[n]
	var f frequency
	for r := 0; r < len(s.names) && len(mentions) > 0; r++ {
		if run := &s.outline.Names[r]; mentions[0].Position() < run.End {
			mentions = s.addRun(&f, n, run, &s.names[r], mentions)
		}
	}
	f.names, f.section = f.section, 0
	namesAlone := sectionCurve.saturate(f.names)
	for i := 0; i < len(s.gains) && len(mentions) > 0; i++ {
		if mentions[0].Position() >= s.outline.Sections[i].End {
			continue
		}
		words, defined := s.readSection(i), false
		for r := 0; r < len(s.runs) && len(mentions) > 0; r++ {
			if run := &s.runs[r]; mentions[0].Position() < run.End {
				defined = defined || defines(run, mentions[0])
				mentions = s.addRun(&f, n, run, nil, mentions)
			}
		}
		own := float32(f.section * sectionCurve.norm(float32(words), usualSection))
		s.gains[i] += float32(c.FindWeight() * (sectionCurve.saturate(own+f.names) - namesAlone))
		f.section = 0
		if defined && s.isName(c) && (s.defining < 0 || s.gains[i] > s.gains[s.defining]) {
			s.defining = i
		}
	}

	// A word that the query repeats counts again for the text, but says no more about the topic.
	score := float32(s.topicWeight*topicCurve.saturate(f.topic+faint)) +
		float32(float32(c.Count)*(float32(textSignal*textCurve.saturate(f.text*s.textNorm))+float32(sectionSignal*namesAlone)))
	if !c.Small {
		score += float32(exactSignal * topicCurve.saturate(f.exact))
	}
	if f.exact > 0 || c.Prefix {
		s.asTyped |= 1 << n
	}
	if f.inLead || s.inTitle>>n&1 != 0 {
		score += leadSignal
	}
	if f.isDefined {
		score += definedSignal * c.Weight / s.rarest
	}
	return float32(c.Weight * score)
}

// isName reports whether a clause is all of the query: its one word, or a flag and its words.
func (s *Scorer) isName(c *Clause) bool {
	if c.Signed {
		return c.Start == s.Clauses[0].Start && c.End >= s.Clauses[len(s.Clauses)-1].End
	}
	return s.words == 1 && s.signed == 0
}

// defines reports whether a term is a mention as typed, perhaps after a word such as "class" or "-n".
func defines(run *index.Run, first Mention) bool {
	return run.Part == index.Term && (first == Mention(0).At(run.Start) || first == Mention(0).At(run.Start+1))
}

// addRun adds the first mentions of clause n, which are in a run, and returns the rest. Only a run
// before the page's blocks has a tally.
func (s *Scorer) addRun(f *frequency, n int, run *index.Run, name *nameTally, mentions []Mention) []Mention {
	first := mentions[0]
	var count [(otherForm | inName) + 1]int32
	for ; len(mentions) > 0 && mentions[0].Position() < run.End; mentions = mentions[1:] {
		count[mentions[0]&(otherForm|inName)]++
	}
	asTyped := float32(count[0]) + float32(partOfName*float32(count[inName]))
	all := asTyped + float32(count[otherForm]) + float32(partOfName*float32(count[otherForm|inName]))

	part := run.Part
	if run.IsRepeated { // it names nothing, and introduces nothing
		part = index.Code
		all, asTyped = all*repeatedText, asTyped*repeatedText
	}
	switch part {
	case index.Prose:
		f.inLead = f.inLead || first.Position() < s.leadEnd
	case index.Description:
		f.inLead, s.verdict.InDescription = true, true
	case index.Term, index.RowLabel:
		f.isDefined = f.isDefined || first == Mention(0).At(run.Start) && s.bodyWeight == 1
	case index.Title, index.Alias, index.FileName:
		s.inTitle |= 1 << n
		if whole := count[0] + count[otherForm]; whole > 0 && name != nil && s.telling>>n&1 != 0 {
			name.has |= 1 << n
			name.matched += whole * s.Clauses[n].Width()
		}
	}
	if part != index.Quoted {
		s.unquoted |= 1 << n
	}
	w := worth[part]
	if part.IsLabel() {
		const usualLabel = 2
		w.topic *= curve{b: labelB}.norm(float32(max(run.End-run.Start-1, 1)), usualLabel)
		if run.Times > 1 { // many pages that link with the same words count for less than their number
			w.topic *= float32(math.Sqrt(float64(run.Times)))
		}
	} else {
		w.topic *= s.topicNorm
	}
	if name == nil {
		all, asTyped = all*s.bodyWeight, asTyped*s.bodyWeight
	}
	f.topic, f.exact = f.topic+float32(all*w.topic), f.exact+float32(asTyped*w.topic)
	f.text, f.section = f.text+float32(all*w.text), f.section+float32(all*w.section)
	return mentions
}

// bestName returns the weight of the query's words in one of the page's names, times the share of
// that name which they fill. So `commit` prefers "git-commit" to "git-commit-tree".
func (s *Scorer) bestName() (best float32) {
	for r, name := range s.names {
		var weight float32
		for has := name.has; has != 0; has &= has - 1 {
			weight += s.Clauses[bits.TrailingZeros64(has)].Weight
		}
		best = max(best, weight*min(1, float32(name.matched)/float32(max(s.outline.Names[r].ContentWords, 1))))
	}
	return best
}

// scorePairs rewards each two neighbours in the query for standing together in the page.
func (s *Scorer) scorePairs(mentions [][]Mention) (score float32) {
	for rest := s.inRow; rest&(rest-1) != 0; rest &= rest - 1 {
		a, b := bits.TrailingZeros64(rest), bits.TrailingZeros64(rest&(rest-1))
		first, second := &s.Clauses[a], &s.Clauses[b]
		next, near := together(mentions[a], mentions[b], max(int32(second.Position-first.Position), first.Width()))
		earned := nextSignal*next/(next+1) + float32(nearSignal*textCurve.saturate(near*s.textNorm))
		if s.unquoted>>a&1 == 0 || s.unquoted>>b&1 == 0 {
			earned *= worth[index.Quoted].text
		}
		score += float32(earned * (first.Weight + second.Weight) / 2)
	}
	return score
}

// together counts the first mentions that a second one follows within reach, and those that have one near.
func together(first, second []Mention, reach int32) (next, near float32) {
	after := 0 // the first of second that is past the mention
	for i := 0; i < len(first) && len(second) > 0; i++ {
		at := first[i].Position()
		for after < len(second) && second[after].Position() <= at {
			after++
		}
		ahead := int32(math.MaxInt32)
		if after < len(second) {
			ahead = second[after].Position() - at
		}
		if ahead <= reach {
			next++
		}
		if ahead <= nearWords || after > 0 && at-second[after-1].Position() <= nearWords {
			near++
		}
	}
	return next, near
}
